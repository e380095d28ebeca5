"""The learnt distance: how well it orders pairs, and the search for its rule and for its reach."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.stats import spearmanr
from sklearn.metrics import roc_auc_score

from wsi_lib.clustering.joining import fair_sample
from wsi_lib.datasets import COMEDI_LANGUAGES, judged_pairs
from wsi_lib.experiments.harness import Run, Tagged
from wsi_lib.methods.auto import Auto
from wsi_lib.methods.auto.space import Space
from wsi_lib.metrics import CONVENTIONS, Scores
from wsi_lib.models.adapter import MULTILINGUAL
from wsi_lib.uses import Dataset, Uses

ENGLISH_SETS = ("twsi", "semcor-dev")
OTHER_SETS = ("bts-rnc-dev", "active-dict-dev", "dwug-de", "nordiachange")
MOST_USES = 70  # of a word, where the large model would be too slow for all of them
FREQUENT = 20  # uses
PAIRS = 200  # of CoMeDi's in each language
REACHES = (0, 0.25, 0.5, 0.75, 1, 1.25, 1.5, 2)

PLAIN = CONVENTIONS["textbook"]


def sampled(dataset: Dataset) -> Dataset:
    """The same words with at most `MOST_USES` uses each."""

    def part(uses: Uses) -> Uses:
        return uses.take(sorted(fair_sample([(use.text, use.span) for use in uses], MOST_USES)))

    return replace(dataset, words=tuple(map(part, dataset)))


def ambiguous_part(dataset: Dataset) -> Dataset:
    """`sampled` words that have several senses and enough uses. Of many, a few score as well."""
    least = FREQUENT if len(dataset) > 1000 else 10
    words = [u for u in sampled(dataset) if len(u) >= least and len(set(gold_of(u)) - {""}) > 1]
    return replace(dataset, words=tuple(words[:: len(words) // 120 + 1]))


def pair_auc(vectors: NDArray[Any], gold: Sequence[str]) -> float:
    """How often a pair of uses with one sense is nearer than a pair with two."""
    pairs = np.triu_indices(len(gold), 1)
    return roc_auc_score(np.equal.outer(gold, gold)[pairs], (vectors @ vectors.T)[pairs])


def distance() -> Iterator[Run]:
    """Pair AUC on the development sets, which needs no cut."""
    for data in ENGLISH_SETS:
        for method in ("auto", "best", "unsupervised"):
            yield Run(data, method, evaluate=_pair_aucs)
        # Would the large model have anything to teach the English one?
        yield Run(data, "auto", {"model": MULTILINGUAL}, tags={"large": True}, evaluate=_pair_aucs)
    for data in OTHER_SETS:
        for method in ("auto", "best"):
            yield Run(data, method, evaluate=_pair_aucs)


def pairs() -> Iterator[Run]:
    """How nearness ranks the pairs that people judged, in a row for each of CoMeDi's languages."""
    yield Run("nordiachange", "auto", tags={"judged": "comedi-dev"}, evaluate=_judged)


def reach() -> Iterator[Run]:
    """Senses are found in one part of a word's uses, and the other part is assigned to them."""
    for data in ("dwug-de", "nordiachange", "twsi", "semcor-dev"):
        yield Run(data, "auto", evaluate=_rejections)


def unlabelled(estimator: Auto, uses: Uses) -> Auto:
    """The same method without the substitutes for its labels, which no score reads."""
    estimator.prepare(Dataset("", (uses,)))
    return replace(estimator, recipe=replace(estimator.recipe_of(uses), labels=None))


def _as_learnt(estimator: Auto, uses: Uses) -> NDArray[np.float32]:
    """The vectors without the centre and the context, which were chosen on the development sets."""
    return Space(replace(estimator.recipe_of(uses).blend, centre=0, context=0), uses).vectors


def _pair_aucs(dataset: Dataset, estimator: Auto) -> Scores:
    return pair_aucs(ambiguous_part(dataset).words, estimator.prepare(dataset))


def pair_aucs(words: Sequence[Uses], estimator: Auto) -> Scores:
    """The pair AUC of each word that has two uses of some sense."""
    rows = {}
    for uses in words:
        uses = uses.take(i for i, use in enumerate(uses) if use.gold)
        if len(set(gold_of(uses))) < len(uses):
            vectors = _as_learnt(estimator, uses)
            rows[uses.word] = {"uses": len(uses), "pair_auc": pair_auc(vectors, gold_of(uses))}
    return Scores.from_rows(rows, PLAIN)


def _judged(named: Dataset, estimator: Auto) -> Scores:
    estimator.prepare(named)  # any set outside English names the model
    rows = {}
    for language in COMEDI_LANGUAGES:
        dataset, judged = judged_pairs(language)
        judged = [judged[i] for i in np.random.default_rng(0).permutation(len(judged))[:PAIRS]]
        wanted, vectors = {(p.word, id_) for p in judged for id_ in (p.first, p.second)}, {}
        for uses in dataset:
            if len(uses := uses.take(i for i, u in enumerate(uses) if (uses.word, u.id) in wanted)):
                vectors[uses.word] = dict(zip(uses.ids, _as_learnt(estimator, uses), strict=True))
        nearness = [vectors[p.word][p.first] @ vectors[p.word][p.second] for p in judged]
        rho = spearmanr(nearness, [pair.judgment for pair in judged]).statistic
        rows[language] = {"uses": len(wanted), "pairs": len(judged), "spearman": rho}
    return Scores.from_rows(rows, PLAIN)


def _rejections(dataset: Dataset, estimator: Auto) -> Tagged:
    """For each reach, how many uses of senses that the first part has, or lacks, get none."""
    rows: dict[float, dict[str, dict[str, float]]] = {value: {} for value in REACHES}
    for uses in sampled(dataset):
        first = _first_part(uses, dataset)
        if first.sum() < 5 or first.all():
            continue
        old, new = uses.take(np.flatnonzero(first)), uses.take(np.flatnonzero(~first))
        fitted = unlabelled(estimator, old).fit(old)
        nearest = (1 - fitted.space_.embed(new) @ fitted.centres_.T).min(axis=1)
        labelled = np.array([bool(use.gold) for use in new])
        known = np.isin(gold_of(new), gold_of(old))
        for value, found in rows.items():
            none = nearest > fitted.height_ + value * fitted.recipe_.rule.scale
            found[uses.word] = {
                "uses": int(labelled.sum()),
                "known": int((labelled & known).sum()),
                "rejected": (labelled & known & none).sum(),
                "new": int((labelled & ~known).sum()),
                "caught": (labelled & ~known & none).sum(),
            }
    for value, found in rows.items():
        yield {"reach": value}, Scores.from_rows(found, PLAIN)


def _first_part(uses: Uses, dataset: Dataset) -> NDArray[np.bool_]:
    """The earlier period or, in a set without periods, the first half of the rows."""
    if dataset.extra is None or "grouping" not in dataset.extra:
        return np.arange(len(uses)) < len(uses) / 2
    periods = dataset.extra["grouping"]
    return np.array([periods[use.row] == periods.min() for use in uses])


def gold_of(uses: Uses) -> list[str]:
    """Each use's heaviest gold sense."""
    return [use.main_gold for use in uses]
