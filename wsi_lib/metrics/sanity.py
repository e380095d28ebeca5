"""Testing the measures themselves, with answers whose worth is known (after Pedersen 2013).

Beyond the paper: many draws in place of one, singletons, and an answer that is half right.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from wsi_lib.errors import WsiError
from wsi_lib.metrics import MEASURES
from wsi_lib.metrics.conventions import find_convention
from wsi_lib.metrics.fuzzy import Graded
from wsi_lib.metrics.scores import Scores
from wsi_lib.metrics.scoring import fuzzy_measures, hard_measures, one_label, score
from wsi_lib.senses import Key

Labels = NDArray[np.intp]
#: Makes one word's answer from its gold labels.
Probe = Callable[[Labels, np.random.Generator], Labels]

#: The paper's random answers, with the number of clusters that each draws from.
RANDOM = {f"Rand{k}": k for k in (2, 5, 10, 25, 50)}


def at_random(gold: Labels, rng: np.random.Generator, k: int) -> Labels:
    """Each use in one of `k` clusters, whatever its sense."""
    return rng.integers(k, size=len(gold))


def half_right(gold: Labels, rng: np.random.Generator) -> Labels:
    """The gold labels, with those of a random half of the uses shuffled among that half."""
    half = rng.permutation(len(gold))[: len(gold) // 2]
    labels = gold.copy()
    labels[half] = gold[rng.permutation(half)]
    return labels


def gold_from_sizes(sizes: Mapping[str, Sequence[int]]) -> Key:
    """A gold key with senses of these sizes: all that an answer blind to the text depends on.

    >>> gold_from_sizes({"bank": [2, 1]})
    {'bank': {'0': {'0': 1.0}, '1': {'0': 1.0}, '2': {'1': 1.0}}}
    """
    labels = {word: np.repeat(np.arange(len(counts)), counts) for word, counts in sizes.items()}
    return {w: {str(i): {str(s): 1.0} for i, s in enumerate(x)} for w, x in labels.items()}


def draw_scores(
    gold: Key, probe: Probe, convention: str, draws: int, seed: int, fuzzy: bool = True
) -> list[Scores]:
    """The scores of `draws` answers made by `probe`, each from a seed of its own.

    The `fuzzy` measures take most of the time, and can be left out.
    """
    if draws < 1:
        raise WsiError(f"The number of draws must be at least 1, not {draws}.")
    rules, rngs = find_convention(convention), np.random.default_rng(seed).spawn(draws)
    tables: list[dict[str, dict[str, float]]] = [{} for _ in rngs]
    for word, uses in gold.items():
        graded = Graded.from_dicts(list(uses.values()))
        truth = one_label(graded, rules)
        for rows, rng in zip(tables, rngs, strict=True):
            labels = probe(truth, rng)
            rows[word] = {"uses": len(truth), **hard_measures(truth, labels, rules)}
            if fuzzy:
                rows[word] |= fuzzy_measures(graded, Graded.from_labels(labels), rules)
    return [Scores.from_rows(rows, rules) for rows in tables]


def probe_scores(
    gold: Key, convention: str = "textbook", draws: int = 20, seed: int = 0, fuzzy: bool = True
) -> dict[str, list[Scores]]:
    """Each known answer's scores, one for each draw, under the names of Pedersen's Table 1."""
    perfect = score(gold, gold, convention)
    scored = partial(draw_scores, gold, convention=convention, seed=seed, fuzzy=fuzzy)
    lumped = scored(lambda truth, _: np.zeros_like(truth), draws=1)
    return {
        "MFS": lumped,
        **{name: scored(partial(at_random, k=k), draws=draws) for name, k in RANDOM.items()},
        "Singletons": scored(lambda truth, _: np.arange(len(truth)), draws=1),
        "Half right": scored(half_right, draws=draws),
        "Gold": [perfect.keep(lumped[0].columns)],
    }


def totals(scores: Mapping[str, Sequence[Scores]]) -> pd.DataFrame:
    """A row for each answer and draw, and a column for each measure."""
    frames = {name: pd.DataFrame([s.totals for s in draws]) for name, draws in scores.items()}
    return pd.concat(frames, names=["answer", "draw"])


def leads(table: pd.DataFrame, first: str, others: Iterable[str]) -> pd.DataFrame:
    """(measures, others): whether `first` leads by over a point and three standard errors."""
    by_answer, point = table.groupby(level="answer"), 1 / 100
    mean, error = by_answer.mean().T, by_answer.sem().fillna(0).T
    margins = {o: np.maximum(point, 3 * np.hypot(error[first], error[o])) for o in others}
    return pd.DataFrame({o: mean[first] - mean[o] > margin for o, margin in margins.items()})


def verdicts(table: pd.DataFrame) -> pd.DataFrame:
    """What each measure does with the known answers, from their `totals`."""
    table = table.filter(items=MEASURES).dropna(axis="columns")
    split = [*RANDOM, "Singletons"]  # the last is a random answer with labels to spare
    gains = pd.concat([leads(table, answer, ["MFS"]) for answer in split], axis=1)
    tests = {
        "exposes random": leads(table, "Half right", split).all(axis=1),
        "rewards splitting": gains.any(axis=1),
        "rewards lumping": leads(table, "MFS", split).all(axis=1),
    }
    return pd.DataFrame(tests)
