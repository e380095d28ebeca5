"""The search for the learnt recipes' rules, over all the development sets together."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import product

import numpy as np
import pandas as pd

from wsi_lib.clustering.agglomerative import tree
from wsi_lib.clustering.evidence import Labels, Rule
from wsi_lib.datasets import load
from wsi_lib.experiments import results
from wsi_lib.experiments.harness import Run, Tagged
from wsi_lib.experiments.learnt import FREQUENT, PLAIN, ambiguous_part, gold_of, sampled
from wsi_lib.methods.auto import Auto
from wsi_lib.methods.auto.space import Space
from wsi_lib.metrics import Scores, hard
from wsi_lib.uses import Dataset, Uses

CENTRES, CONTEXTS = (0.0, 0.3, 0.6), (0.0, 0.4, 0.7)
DROPS, DOUBTS = (0.06, 0.12, 0.18), (0.1, 0.2, 0.35)
OFFSETS = np.arange(-3, 6) * 0.025  # of the cut from a typical word's mean distance

#: What `auto` must keep in English: the share of frequent one-sense words that stay whole, and
#: B-Cubed's lead over one cluster. Sets made of ambiguous words cannot see the harm of splitting.
FLOORS = {"one sense": 0.75, "B-Cubed lead": 0.02}


def search() -> Iterator[Run]:
    """Every rule on the grid, in a line whose rows are the criteria."""
    english = partial(_grid, sets=(("twsi", None), ("semcor-dev", None)))
    yield Run("twsi", "auto", tags={"english": True}, evaluate=english)
    parts = ("twsi", ambiguous_part), ("semcor-dev", ambiguous_part)
    # Its plain view has much of the topic already. A context on top of that is untried.
    height_alone = partial(_grid, sets=parts, contexts=[0.0])
    yield Run("twsi", "best", tags={"english": True}, evaluate=height_alone)
    for method, part in ("auto", None), ("best", ambiguous_part):
        sets = [("bts-rnc-dev", part), ("active-dict-dev", None)]
        others = partial(_grid, sets=[*sets, ("dwug-de", part or sampled), ("nordiachange", None)])
        yield Run("bts-rnc-dev", method, tags={"english": False}, evaluate=others)


def table() -> pd.DataFrame:
    """The recorded grid: a row for each rule, with its criteria and the `mean` of their ARIs."""
    rows = [
        {"method": run.method, **run.tags, **run.scores.by_word["value"]}
        for run in results.read("auto-rule")
    ]
    found = pd.DataFrame(rows)
    allowed = np.logical_and.reduce([~(found[name] < floor) for name, floor in FLOORS.items()])
    return found.assign(mean=found.filter(like="ARI").mean(axis=1), allowed=allowed)


def chosen() -> pd.DataFrame:
    """Each recipe's best allowed height and context. `auto` has one shape for all languages."""
    shape, grid = ["centre", "drop", "doubt"], table().query("allowed")
    tops = grid.loc[grid.groupby([*shape, "method", "english"])["mean"].idxmax()]
    auto = tops.query("method == 'auto'").groupby(shape)
    return pd.concat([auto.get_group(auto["mean"].sum().idxmax()), tops.query("method == 'best'")])


class _Word:
    """A word's tree, and the scores of the clusterings that have been tried on it."""

    def __init__(self, uses: Uses, estimator: Auto, centre: float, context: float) -> None:
        recipe = estimator.recipe_of(uses)
        blend = replace(recipe.blend, centre=centre, context=context)
        self.distances = Space(blend, uses).distances()
        self.merges, self.rule = tree(self.distances), recipe.rule
        self.gold = np.array(gold_of(uses))
        self._scored: dict[bytes, tuple[float, ...]] = {}

    def scores(self, rule: Rule) -> tuple[float, ...]:
        labels = rule.senses(self.distances, self.merges)
        if (key := labels.tobytes()) not in self._scored:
            self._scored[key] = self._score(labels)
        return self._scored[key]

    def _score(self, labels: Labels) -> tuple[float, ...]:
        table = hard.contingency(self.gold[self.gold != ""], labels[self.gold != ""])
        lead = hard.bcubed(table) - hard.bcubed(table.sum(axis=1, keepdims=True))
        return int(table.sum()), *table.shape, hard.ari(table), lead


def _grid(
    named: Dataset,
    estimator: Auto,
    sets: Sequence[tuple[str, Callable[[Dataset], Dataset] | None]],
    contexts: Sequence[float] = CONTEXTS,
) -> Tagged:
    estimator.prepare(named)
    datasets = [part(load(name)) if part else load(name) for name, part in sets]
    own = estimator.recipe_of(named.words[0])
    given = [own.blend.centre], [own.rule.drop], [own.rule.doubt]
    centres, drops, doubts = (CENTRES, DROPS, DOUBTS) if estimator.recipe == "auto" else given
    for centre, context in product(centres, contexts):
        words = {d.name: [_Word(uses, estimator, centre, context) for uses in d] for d in datasets}
        large = [w for some in words.values() for w in some if len(w.gold) >= FREQUENT]
        typical = np.median([Rule(0, 1, 0, 0).height(word.distances) for word in large])
        for drop, doubt, offset in product(drops, doubts, OFFSETS):
            base = round(float(typical + offset), 2)
            rule = replace(large[0].rule, base=base, drop=drop, doubt=doubt)
            criteria: dict[str, float] = {}
            for name, some in words.items():
                criteria |= _criteria(name, np.array([word.scores(rule) for word in some]))
            rows = {name: {"uses": 1, "value": value} for name, value in criteria.items()}
            tags = {"centre": centre, "context": context, "base": base}
            yield tags | {"drop": drop, "doubt": doubt}, Scores.from_rows(rows, PLAIN)


def _criteria(name: str, scores: np.ndarray) -> dict[str, float]:
    """ARI on a set's words or, where most are rare and have one sense, on the frequent others."""
    uses, senses, clusters, ari, lead = scores.T
    if np.median(senses) > 1 or np.median(uses) >= 10:
        return {f"ARI {name}": ari.mean()}
    frequent = uses >= FREQUENT
    return {
        f"ARI {name}": ari[frequent & (senses > 1)].mean(),
        "one sense": (clusters[frequent & (senses == 1)] == 1).mean(),
        "B-Cubed lead": float(np.average(lead, weights=uses)),
    }
