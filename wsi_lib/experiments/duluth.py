"""The Duluth systems: Table 1 of Pedersen (2013), its open details and its claims."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from itertools import product
from typing import Any

import numpy as np
import pandas as pd

from wsi_lib.answers.inducing import induce
from wsi_lib.experiments import results
from wsi_lib.experiments.harness import Run, Tagged
from wsi_lib.methods.duluth import Duluth, stop_list
from wsi_lib.metrics import Scores, score
from wsi_lib.text.tokens import tokenise
from wsi_lib.uses import Dataset

#: Gigaword is not free, so sys9 counts in the news text of SemEval-2010.
SYSTEMS: dict[str, dict[str, Any]] = {
    "duluth-sys1": {},
    "duluth-sys7": {},
    "duluth-sys9": {"corpus": "semeval2010"},
}
_OWN_TEXT = ("duluth-sys1", "duluth-sys7")  # they need no corpus
_KEPT = ("paired_f", "jaccard", "ari")
_SIZES = ("rows", "columns", "pairs")
_SEEDS = range(3)
#: The paper's examples stop *to*, *the* and *for*, which takes about ten of the commonest words.
STOP_LISTS = (10, 25, 50, 100, "standard")
PAPER_SIZES = pd.Series(
    [771, 952, 1558, 102, 113, 242, 221, 222, 602],
    pd.MultiIndex.from_product([("sys1", "smallest sys7", "largest sys7"), _SIZES]),
)

_VARIANTS: dict[str, dict[str, Any]] = {
    "default": {},
    "no titles": {"titles": False},
    "standard stop list": {"stop_words": "standard"},
    "rare pairs out of the totals": {"count_rare": False},
    "unknown uses apart": {"unknown": "apart"},
    "a fresh run for each k": {"fresh_runs": True},
    "PK2, high side only": {"low_side": False},
    "PK1": {"rule": "pk1"},
    "PK3": {"rule": "pk3"},
    "Gap": {"rule": "gap"},
}


def systems() -> Iterator[Run]:
    """The three systems on Task 11 with five seeds, and once on the other benchmarks."""
    for method, settings in SYSTEMS.items():
        for seed in range(5):
            yield Run("task11", method, settings, seed)
        others = ["ambient", "semeval2013"]
        if not settings:  # sys9's corpus is the first of these, and English unlike the others
            others += ["semeval2010", "bts-rnc-test", "active-dict-test"]
        for data in others:
            yield Run(data, method, settings)


def variants() -> Iterator[Run]:
    """One setting changed at a time, on Task 11."""
    changes = [(method, *variant) for method in _OWN_TEXT for variant in _VARIANTS.items()]
    changes += [
        ("duluth-sys1", "no SVD", {"svd": False}),
        ("duluth-sys1", "rounding noise kept", {"noise": 0.0}),
        ("duluth-sys7", "first order", {"order": 1}),
        ("duluth-sys9", "default", {}),
        ("duluth-sys9", "no SVD", {"svd": False}),
    ]
    for method, name, change in changes:
        for seed in _SEEDS:
            yield Run("task11", method, SYSTEMS[method] | change, seed, {"variant": name}, _KEPT)


def corpora() -> Iterator[Run]:
    """The sizes that chose the stop list, each system's matrix, and four sources of counts."""
    for stop, titles, method in product(STOP_LISTS, (True, False), _OWN_TEXT):
        reading = {"stop_words": stop, "titles": titles}
        unclustered, tags = reading | {"n_senses": 1, "svd": False}, reading | {"design": "sizes"}
        yield Run("task11", method, unclustered, 0, tags, _SIZES, evaluate=_with_matrix)
    for method, settings in SYSTEMS.items():
        yield Run("task11", method, settings, tags={"design": "paper"}, evaluate=_with_matrix)
    sources: dict[str, dict[str, Any]] = {
        "the query's results": {"source": "word"},
        "all queries' results": {"source": "dataset"},
        "other queries' results": {"source": "corpus", "corpus": "ambient"},
        "news": {"source": "corpus", "corpus": "semeval2010"},
    }
    for name, source in sources.items():
        for seed in _SEEDS:
            settings, tags = source | {"n_senses": 3}, {"design": "equal", "counted_in": name}
            yield Run("task11", "duluth-sys7", settings, seed, tags, evaluate=_with_matrix)


def matrix_sizes() -> pd.DataFrame:
    """The recorded counterparts of `PAPER_SIZES`, for each stop list, with and without titles.

    `misfit` is the mean absolute log ratio to the paper's nine figures.
    """
    rows: dict[tuple[Any, bool], list[float]] = {}
    for run in results.read("duluth-corpora", design="sizes"):
        sizes = run.scores.by_word.sort_values(["pairs", "rows"])[list(_SIZES)]
        ends = [0] if run.method == "duluth-sys1" else [0, -1]
        key = run.tags["stop_words"], run.tags["titles"]
        rows.setdefault(key, []).extend(sizes.to_numpy()[ends].flat)
    table = pd.DataFrame(rows, PAPER_SIZES.index).T
    table["misfit", ""] = np.log(table / PAPER_SIZES).abs().mean(axis=1)
    return table


def extra_snippets() -> Iterator[Run]:
    """The paper's proposal: a query's top results, clustered alone and with the rest as extras."""
    for data, top in (("ambient", 64), ("task11", 32)):
        for method in _OWN_TEXT:
            for seed in _SEEDS:
                both = partial(_alone_and_with_extras, top)
                yield Run(data, method, {}, seed, {"top": top}, _KEPT, evaluate=both)


def _with_matrix(dataset: Dataset, method: Duluth) -> Scores:
    """Scores, the matrix's size, and the shares of uses and of content tokens that it knows."""
    method.prepare(dataset)
    answer, facts = {}, {}
    for uses in dataset:
        answer[uses.word] = method.fit(uses).senses_
        matrix, stop = method.matrix_, stop_list(uses.language)
        assert matrix is not None
        rows = set(matrix.rows)
        facts[uses.word] = {
            "rows": len(rows),
            "columns": len(matrix.columns),
            "pairs": matrix.scores.nnz,
            "known_uses": method.known_.mean(),
            "known_tokens": np.mean(
                [token in rows for use in uses for token in tokenise(use.text) if token not in stop]
            ),
        }
    scores = score(dataset, answer).keep([*_KEPT, "clusters"])
    more = {name: np.array([facts[w][name] for w in scores.words]) for name in facts[uses.word]}
    return replace(scores, columns={**scores.columns, **more})


def _alone_and_with_extras(top: int, dataset: Dataset, method: Duluth) -> Tagged:
    core = replace(dataset, words=tuple(uses.take(range(top)) for uses in dataset))
    rest = replace(dataset, words=tuple(uses.take(range(top, len(uses))) for uses in dataset))
    yield {"extras": 0}, score(core, induce(core, method))
    yield {"extras": len(rest.words[0])}, score(core, induce(core, method, extra=lambda _: rest))
