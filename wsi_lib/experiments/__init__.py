"""The recorded experiments. A new one is a function that yields runs, and one line here."""

import hashlib
import shutil
from collections.abc import Callable, Iterable
from importlib import import_module
from pathlib import Path

from wsi_lib.errors import WsiError
from wsi_lib.paths import cache_dir

#: name of the file in data/results/ -> (module in this package, function that yields the runs)
EXPERIMENTS: dict[str, tuple[str, str]] = {
    "baselines": ("baselines", "trivial_answers"),
    "duluth": ("duluth", "systems"),
    "duluth-variants": ("duluth", "variants"),
    "duluth-corpora": ("duluth", "corpora"),
    "duluth-extra": ("duluth", "extra_snippets"),
    "sanity": ("sanity", "known_answers"),
    "auto": ("auto", "headline"),
    "auto-search": ("auto", "search_results"),
    "auto-distance": ("learnt", "distance"),
    "auto-training": ("trials", "further_training"),
    "auto-pairs": ("learnt", "pairs"),
    "auto-rule": ("rules", "search"),
    "auto-reach": ("learnt", "reach"),
    "auto-ablation": ("auto", "ablation"),
    "auto-counting": ("auto", "counting"),
    "auto-rivals": ("auto", "rivals"),
    "survey": ("corpora", "surveys"),
    "change-measures": ("corpora", "change_measures"),
    "change": ("corpora", "change_test"),
    "labels": ("labels", "against_people"),
    "collecting": ("collecting", "from_raw_text"),
    "timing": ("timing", "from_cold"),
    "fusion": ("fusion", "task_13"),
    "joint": ("fusion", "both_sides"),
    "fusion-large": ("fusion", "larger_model"),
    "substitution": ("substitution", "table_4"),
    "sensitivity": ("sensitivity", "one_at_a_time"),
    "one-sided": ("sensitivity", "hidden_sides"),
    "russian-dev": ("russian", "figure_2"),
    "russian": ("russian", "table_3"),
    "russian-vocabulary": ("russian", "vocabularies"),
}


def reproduce(
    names: Iterable[str] = (),
    *,
    model: str | None = None,
    out: str | Path | None = None,
    restart: bool = False,
    tell: Callable[[str], object] = lambda line: None,
) -> list[Path]:
    """Rerun the named experiments, or all, and rewrite their files in `out` or `data/results/`.

    The same call after an interruption skips the runs that had finished, unless `restart`.
    `model` takes the place of the default model, and the results name it. `tell` is given a
    line of progress before each run.
    """
    from wsi_lib.experiments.harness import carry_out
    from wsi_lib.experiments.records import FOLDER, write_results

    names = list(dict.fromkeys([names] if isinstance(names, str) else names))
    if unknown := [name for name in names if name not in EXPERIMENTS]:
        known = ", ".join(EXPERIMENTS)
        raise WsiError(f"There is no experiment {unknown[0]!r}. Choose from: {known}.")
    if model and not names:
        raise WsiError(f"No one model suits every experiment: name those to rerun with {model}.")
    plans = {}
    for name in names or EXPERIMENTS:
        module, function = EXPERIMENTS[name]
        runs = list(getattr(import_module(f"{__name__}.{module}"), function)())
        plans[name] = [run.with_model(model) for run in runs] if model else runs
        if model and plans[name] == runs:
            raise WsiError(f"The experiment {name!r} has no default model for {model} to replace.")

    folder = Path(out or FOLDER).resolve()
    command = hashlib.sha256(repr((sorted(plans), model, folder)).encode()).hexdigest()
    journal = cache_dir() / "unfinished-experiments" / command[:16]
    if restart:
        shutil.rmtree(journal, ignore_errors=True)
    paths = [folder / f"{name}.jsonl" for name in plans]
    for path, runs in zip(paths, plans.values(), strict=True):
        write_results(carry_out(runs, journal / path.stem, tell), path)
    shutil.rmtree(journal, ignore_errors=True)  # so that the next call really runs
    return paths
