# Each target installs what it needs into .venv first. Without make: book/manual/install.md.
PYTHON ?= python$(shell cat .python-version)
DATA ?= sample
export WSI_ALLENNLP ?= .venv-allennlp
BIN := .venv/bin
INSTALLED := .venv/.installed
BIOME := npx --yes @biomejs/biome@2.6.13

.PHONY: book refresh test lint bench test-slow elmo-reference install

book: $(INSTALLED)
	$(BIN)/wsi book "$(DATA)"

# Rewrites book/chapters/, after a change to a notebook or to what it shows.
refresh: $(INSTALLED)
	$(BIN)/wsi book --refresh

# Each worker holds the models in memory, so there are two however many cores there are.
test: $(INSTALLED)
	$(BIN)/python -m pytest -n 2

# Biome checks the report's script, and needs Node.js.
lint: $(INSTALLED)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIOME) check --error-on-warnings

bench: $(INSTALLED)
	$(BIN)/python tests/benchmarks/run.py

# Installs from a wheel, a git URL and environment.yml; runs the chapters on more kinds of data.
test-slow: $(INSTALLED)
	$(BIN)/python -m pytest -m slow

# Runs AllenNLP's ELMo beside ours, for agreement and then speed. Needs micromamba.
elmo-reference: $(INSTALLED) $(WSI_ALLENNLP)/.installed
	$(BIN)/python tests/elmo_reference/compare.py
	$(BIN)/python tests/benchmarks/bench_elmo.py

$(WSI_ALLENNLP)/.installed: tests/elmo_reference/environment.yml
	micromamba create --yes --prefix "$(abspath $(WSI_ALLENNLP))" --file $<
	touch $@

install: $(INSTALLED)

# Python compiles the modules that it imports; compiling all of them would add a minute. It must
# keep what it compiles, which container images often forbid, or every process starts again.
unexport PYTHONDONTWRITEBYTECODE
$(INSTALLED): pyproject.toml constraints.txt
	test -x $(BIN)/python || $(PYTHON) -m venv .venv
	$(BIN)/python .ci/platform_check.py
	$(BIN)/python -m pip install --no-compile -c constraints.txt -e ".[dev]"
	touch $@
