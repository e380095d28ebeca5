"""Recording experiments, resuming them, reading them back, and the files that are committed."""

import json
import signal
import subprocess
import sys
import types
from dataclasses import replace

import numpy as np
import pytest

import wsi_lib
from wsi_lib import WsiError, experiments
from wsi_lib.experiments import reproduce, results
from wsi_lib.experiments.harness import Run
from wsi_lib.experiments.records import FOLDER, read_results
from wsi_lib.formats.writers.keys import read_key, write_key
from wsi_lib.methods import METHODS
from wsi_lib.methods.baselines import OneSense
from wsi_lib.metrics import MEASURES
from wsi_lib.models.device import precision
from wsi_lib.models.encoder import load_encoder


@pytest.fixture
def define(monkeypatch, tmp_path):
    """Registers runs as the only experiment, `toy`, and returns a function that reproduces it."""
    monkeypatch.setenv("WSI_CACHE", str(tmp_path / "cache"))
    monkeypatch.setattr(experiments, "EXPERIMENTS", {"toy": ("toy", "runs")})

    def define(*runs):
        module = types.SimpleNamespace(runs=lambda: runs)
        monkeypatch.setitem(sys.modules, "wsi_lib.experiments.toy", module)
        return lambda **options: read_results(*reproduce("toy", out=tmp_path, **options))

    return define


@pytest.fixture
def table(tmp_path):
    path = tmp_path / "uses.csv"
    rows = [f"{w},The [{w}] was number {i}.,{i % 2}" for w in ("bank", "bat") for i in range(8)]
    path.write_text("\n".join(["word,text,gold", *rows]), encoding="utf-8")
    return path


def counting(calls, name, stop=()):
    def evaluate(dataset, estimator):
        if name in stop:
            raise KeyboardInterrupt
        calls.append(name)
        yield {"name": name}, wsi_lib.score(dataset, wsi_lib.induce(dataset, estimator))

    return evaluate


def test_a_record_gives_back_the_scores_and_what_made_them(define):
    (run,) = define(Run("sample", "random", {"n_senses": 4}, seed=3, tags={"note": "ü"}))()
    dataset = wsi_lib.load("sample")
    live = wsi_lib.score(dataset, wsi_lib.induce(dataset, "random", n_senses=4, random_state=3))
    assert run.scores.words == live.words
    assert run.scores.totals == pytest.approx(live.totals, abs=1e-4)
    assert run.scores.interval("avg") == pytest.approx(live.interval("avg"), abs=1e-4)
    assert (run.seed, run.tags, run.checksum) == (3, {"note": "ü"}, dataset.checksum)
    assert run.checksum and run.settings == {"n_senses": 4, "random_state": 3}


def test_a_line_names_the_revision_and_precision_and_an_older_line_still_reads(define, table):
    modelled, plain = define(Run(str(table), "avg"), Run(str(table), "random"))()
    assert modelled.revision == load_encoder(modelled.model).revision and modelled.revision
    assert (modelled.precision, plain.precision, plain.revision) == (precision(), "", "")
    path = table.with_name("toy.jsonl")
    line = json.loads(path.read_bytes().splitlines()[0])
    del line["revision"], line["precision"]
    path.write_text(json.dumps(line), encoding="utf-8")
    assert read_results(path)[0].scores.totals == modelled.scores.totals


def test_runs_keep_their_own_words_and_measures(define):
    some = Run("sample", "singletons", keep=["avg"], words=["bat", "bank"])
    whole, part, again = define(Run("sample", "one-sense"), some, Run("sample", "random"))()
    assert set(part.scores.words) == {"bank", "bat"}
    assert len(whole.scores.words) > 2 and again.scores.words == whole.scores.words
    assert {"avg", "clusters"} <= part.scores.totals.keys() and "ari" not in part.scores.totals


def test_an_interrupted_command_resumes_and_a_finished_one_starts_afresh(define, table, tmp_path):
    calls, stop, lines = [], ["b"], []
    rerun = define(*(Run(str(table), "random", evaluate=counting(calls, n, stop)) for n in "abc"))
    (tmp_path / "toy.jsonl").write_text("before")
    with pytest.raises(KeyboardInterrupt):
        rerun()
    assert (tmp_path / "toy.jsonl").read_text() == "before"
    stop.clear()
    assert [run.tags["name"] for run in rerun(tell=lines.append)] == calls == ["a", "b", "c"]
    assert ["kept" in line for line in lines] == [True, False, False]
    rerun()
    assert "".join(calls) == "abcabc"


@pytest.mark.parametrize("change", ["restart", "data", "setting", "damage"])
def test_a_finished_run_is_not_reused_after_a_change(define, table, tmp_path, change):
    calls, stop = [], ["b"]
    first, second = (Run(str(table), "random", evaluate=counting(calls, n, stop)) for n in "ab")
    with pytest.raises(KeyboardInterrupt):
        define(first, second)()
    stop.clear()
    if change == "data":
        table.write_text(table.read_text().replace("number", "no."))
    elif change == "setting":
        first = replace(first, settings={"n_senses": 2})
    elif change == "damage":
        (entry,) = (tmp_path / "cache").rglob("*.jsonl")
        entry.write_bytes(entry.read_bytes()[:50])
    assert len(define(first, second)(restart=change == "restart")) == 2
    assert calls == ["a", "a", "b"]


KILLED = """
import os, signal, sys, types
from wsi_lib import experiments
from wsi_lib.experiments.harness import Run

def tell(line):
    print(line, flush=True)
    if sys.argv[3] in line:
        os.kill(os.getpid(), signal.SIGKILL)

runs = [Run(sys.argv[1], method) for method in ("one-sense", "singletons")]
sys.modules["wsi_lib.experiments.toy"] = types.SimpleNamespace(runs=lambda: runs)
experiments.EXPERIMENTS["toy"] = "toy", "runs"
experiments.reproduce("toy", out=sys.argv[2], tell=tell)
"""


@pytest.mark.skipif(sys.platform == "win32", reason="needs SIGKILL")
def test_another_process_resumes_a_killed_one(define, table, tmp_path):
    killed = subprocess.run([sys.executable, "-c", KILLED, table, tmp_path, "2/2"])
    assert killed.returncode == -signal.SIGKILL
    lines = []
    runs = define(Run(str(table), "one-sense"), Run(str(table), "singletons"))(tell=lines.append)
    assert ["kept" in line for line in lines] == [True, False]
    assert [run.scores["clusters"] for run in runs] == [1, 8]


class WithModel(OneSense):
    def __init__(self, model=None, n_senses=None, random_state=0):
        super().__init__(n_senses, random_state)
        self.model = model


def test_another_model_replaces_only_the_default_one(define, table, monkeypatch):
    monkeypatch.setattr("wsi_lib.methods.baselines.WithModel", WithModel, raising=False)
    monkeypatch.setitem(METHODS, "modelled", ("baselines", "WithModel", {}))
    plain, default = Run(str(table), "random"), Run(str(table), "modelled")
    rerun = define(plain, default, replace(default, settings={"model": "large"}))
    assert [run.model for run in rerun(model="elmo")] == ["", "elmo", "large"]
    with pytest.raises(WsiError, match="no default model"):
        define(plain)(model="elmo")
    with pytest.raises(WsiError, match="name those to rerun"):
        reproduce(model="elmo")


def test_mistakes_are_named(tmp_path):
    with pytest.raises(WsiError, match="no experiment 'baseline'.*baselines"):
        reproduce(["baseline"])
    with pytest.raises(WsiError, match="No recorded run.*'two-senses'"):
        results.read("baselines", method="two-senses")
    with pytest.raises(WsiError, match="3 recorded systems"):
        results.recorded("baselines", data="task11")
    with pytest.raises(WsiError, match="No published figure"):
        results.published(system="two-senses")
    (tmp_path / "cut.jsonl").write_bytes((FOLDER / "baselines.jsonl").read_bytes()[:999])
    for name in ("cut", "absent"):
        with pytest.raises(WsiError, match="missing or damaged"):
            results.read(name, folder=tmp_path)


def test_seeds_are_pooled_and_settings_are_not(define):
    plan = [Run("sample", "random", {"n_senses": k}, seed) for k in (2, 5) for seed in (0, 1)]
    runs = define(*plan)()
    tidy = results.tidy(runs, ["rand"])
    means = np.mean(np.reshape([run.scores["rand"] for run in runs], (2, 2)), axis=1)
    assert tidy["value"].tolist() == pytest.approx(means) and set(tidy["seeds"]) == {2}
    assert ((tidy["low"] < tidy["value"]) & (tidy["value"] < tidy["high"])).all()
    names = results.side_by_side(runs, ["rand"]).index.get_level_values(1)
    assert list(names) == ["random, n_senses 2", "random, n_senses 5"]


def test_published_figures_stand_apart_with_their_own_digits():
    ours = results.read("baselines", data="semeval2013", method="one-sense")
    theirs = results.published(data="semeval2013", system=["one-sense", "XLNet+embs"])
    table = results.side_by_side(ours, ["fuzzy_bcubed", "avg"], theirs, intervals=False)
    assert table.loc["published: arefyev2019", "one-sense"].tolist() == ["62.3", "0.0"]
    assert table.loc["published: Samsung/LexSubGen", "XLNet+embs"].tolist() == ["", "37.35"]
    assert table.loc["ours", "one-sense"]["AVG"] == "0.0"


def test_published_figures_are_well_formed():
    table = results.published()
    assert not table.duplicated(["source", "data", "system", "variant", "measure"]).any()
    assert set(table["data"]) <= set(wsi_lib.datasets.BENCHMARKS)
    assert table[table["measure"].isin(MEASURES)]["value"].between(-0.01, 1).all()


@pytest.mark.parametrize("path", sorted(FOLDER.glob("*")), ids=lambda path: path.name)
def test_a_committed_file_is_an_experiments_own_output(path):
    assert path.stem in experiments.EXPERIMENTS
    runs = read_results(path)
    for run, line in zip(runs, path.read_bytes().splitlines(), strict=True):
        totals = {m: np.nan if x is None else x for m, x in json.loads(line)["totals"].items()}
        assert run.checksum and run.scores.totals == pytest.approx(totals, abs=2e-4, nan_ok=True)


def test_a_written_key_scores_as_recorded(benchmarks, tmp_path):
    dataset = wsi_lib.load("semeval2013")
    answer = {word: s.as_key() for word, s in wsi_lib.induce(dataset, "random").items()}
    write_key(answer, tmp_path / "a.key")
    (recorded,) = results.read("baselines", data="semeval2013", method="random")
    live = wsi_lib.score(dataset, read_key(tmp_path / "a.key"))
    assert recorded.checksum == dataset.checksum
    assert recorded.scores.totals == pytest.approx(live.totals, abs=5e-5)


def test_the_public_russe_words_score_the_same_alone_and_within_the_test_set():
    (whole,), (public,) = (
        results.read("baselines", data=data, method="random")
        for data in ("bts-rnc-test", "bts-rnc-test-public")
    )
    assert (len(public.scores.words), public.scores.as_dict()["uses"]) == (17, 2221)
    selected = whole.scores.select(wsi_lib.datasets.PUBLIC_WORDS)
    assert selected.totals == pytest.approx(public.scores.totals)
