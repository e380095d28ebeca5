"""Scoring a whole answer: match it to the gold senses by word and id, and take every measure."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike

from wsi_lib.errors import WsiError
from wsi_lib.metrics import hard
from wsi_lib.metrics.conventions import CONVENTIONS, SUBSTITUTES, Convention, find_convention
from wsi_lib.metrics.fuzzy import Graded, fast_fuzzy_nmi, fuzzy_bcubed
from wsi_lib.metrics.ranked import flatten, precision_recall_at, s_precision, s_recall
from wsi_lib.metrics.scores import Scores
from wsi_lib.senses import Key, Senses
from wsi_lib.uses import Dataset

#: One word of a key: use id -> sense -> weight.
Labels = Mapping[str, Mapping[str, float]]


def score(
    gold: Dataset | Key,
    answer: Mapping[str, Senses] | Key,
    convention: str | None = None,
    *,
    keep_extra: bool = False,
) -> Scores:
    """Score `answer` with every measure, by the data set's own convention unless one is named.

    Answered uses without a gold sense are dropped and counted. With `keep_extra` they lower the
    fuzzy scores, as in the program that gave SemEval-2013's published figures.

    >>> gold = {"bank": {"1": {"money": 1}, "2": {"money": 1}, "3": {"river": 1}}}
    >>> score(gold, {"bank": Senses.from_labels("bank", "123", [0, 0, 1])})["ari"]
    1.0
    """
    own = gold.convention if isinstance(gold, Dataset) else "textbook"
    rules = find_convention(convention or own)
    truth = _labelled(gold_key(gold) if isinstance(gold, Dataset) else gold, "gold")
    given = _labelled({w: _as_labels(senses, rules) for w, senses in answer.items()}, "answer")
    _require_overlap(truth, given)
    rows = {w: _score_word(truth[w], given.get(w, {}), rules, keep_extra) for w in truth}
    kept = {word: given[word] if keep_extra else truth[word] for word in truth if word in given}
    dropped = sum(id_ not in kept.get(word, ()) for word in given for id_ in given[word])
    scores = replace(Scores.from_rows(rows, rules), dropped=dropped)
    return replace(scores, notes=_notes(scores))


def gold_key(dataset: Dataset) -> Key:
    """The gold senses of the uses that have any."""
    return {
        u.word: {use.id: dict(use.gold) for use in u if use.gold} for u in dataset if u.has_gold
    }


def hard_measures(
    gold: ArrayLike, labels: ArrayLike, convention: Convention = CONVENTIONS["textbook"]
) -> dict[str, float]:
    """The measures of one word that take one label per use. A label of -1 is no answer.

    The unanswered uses form one more cluster, which F-SC counts as not attempted.
    """
    table, unanswered = hard.contingency(gold, labels), int(np.sum(np.asarray(labels) == -1))
    answered = table[:, 1:] if unanswered else table
    return {
        "ari": hard.ari(table, convention.undefined_ari),
        "rand": hard.rand(table),
        "jaccard": hard.jaccard(table),
        "paired_f": hard.paired_f(table, convention.self_pairs),
        "f_sc": hard.f_sc(answered, unanswered),
        "f1_13": hard.purity(table),
        "v_measure": hard.v_measure(table),
        "bcubed": hard.bcubed(table),
        "clusters": answered.shape[1],
        "cluster_size": answered.sum() / max(answered.shape[1], 1),
    }


def fuzzy_measures(
    gold: Graded, answer: Graded, convention: Convention = CONVENTIONS["textbook"]
) -> dict[str, float]:
    """Fuzzy NMI and the two halves of Fuzzy B-Cubed, for one word."""
    precision, recall = fuzzy_bcubed(gold, answer)
    nmi = fast_fuzzy_nmi(gold, answer, convention.undefined_nmi)
    return {"fuzzy_nmi": nmi, "fuzzy_precision": precision, "fuzzy_recall": recall}


def score_substitutes(
    lists: Mapping[str, Sequence[tuple[Collection[str], Sequence[str]]]],
) -> Scores:
    """Precision and recall at 10, from each word's pairs of people's and ranked substitutes.

    A sentence for which people gave no substitute is dropped and counted.
    """
    rows, dropped = {}, 0
    for word, pairs in lists.items():
        values = [precision_recall_at(gold, ranked) for gold, ranked in pairs if gold]
        dropped += len(pairs) - len(values)
        if values:
            precision, recall = np.mean(values, axis=0)
            rows[word] = {"uses": len(values), "precision_at_10": precision, "recall_at_10": recall}
    if not rows:
        raise WsiError("No sentence has gold substitutes, so there is nothing to score against.")
    return replace(Scores.from_rows(rows, SUBSTITUTES), dropped=dropped)


def _score_word(
    gold: Labels, answer: Labels, rules: Convention, keep_extra: bool
) -> dict[str, float]:
    ids = list({**gold, **answer} if keep_extra else gold)
    graded = [Graded.from_dicts([side.get(id_, {}) for id_ in ids]) for side in (gold, answer)]
    truth, given = (one_label(side, rules)[: len(gold)] for side in graded)
    row = fuzzy_measures(graded[0], graded[1], rules) | hard_measures(truth, given, rules)
    if rules.ranked:
        row |= _diversity(gold, answer)
    unanswered = int(np.sum(given < 0))
    if unanswered == len(gold) and not rules.lump_absent_words:
        row = dict.fromkeys(row, 0.0)
    return {"uses": len(gold), "unanswered": unanswered, "gold_senses": len(set(truth))} | row


def one_label(graded: Graded, rules: Convention) -> np.ndarray:
    """Each use's heaviest label (the first of equals) or its first, and -1 if it has none."""
    entries = np.flatnonzero(rules.first_label | (graded.weight == 1))
    uses, first = np.unique(graded.use[entries], return_index=True)
    labels = np.full(graded.n, -1)
    labels[uses] = graded.sense[entries[first]]
    return labels


def _diversity(gold: Labels, answer: Labels) -> dict[str, float]:
    """S-recall and S-precision. Clusters, and uses within them, rank in the answer's order."""
    clusters: dict[str, list[str]] = {}
    for id_, labels in answer.items():
        clusters.setdefault(max(labels, key=labels.__getitem__), []).append(id_)
    ranking = [gold.get(id_, {}) for id_ in flatten(clusters.values())]
    n = len({sense for senses in gold.values() for sense in senses})
    recalls = {f"s_recall_{k}": s_recall(ranking, n, k) for k in (5, 10, 20, 40)}
    return recalls | {
        f"s_precision_{r}": s_precision(ranking, n, r / 100) for r in (50, 60, 70, 80)
    }


def _as_labels(senses: Senses | Labels, rules: Convention) -> Labels:
    if not isinstance(senses, Senses):
        return senses
    key = senses.as_key()
    if not rules.ranked:
        return key
    typical_first = [i for examples in senses.examples for i in examples]
    order = typical_first + np.argsort(senses.labels, kind="stable").tolist()
    return {senses.ids[i]: key[senses.ids[i]] for i in order}


def _labelled(key: Mapping[str, Labels], side: str) -> dict[str, Labels]:
    """`key` without uses and words that have no label."""
    kept: dict[str, Labels] = {}
    for word, uses in key.items():
        weights = np.array([w for labels in uses.values() for w in labels.values()], float)
        if not (np.isfinite(weights) & (weights >= 0)).all():
            raise WsiError(f"The {side} gives {word!r} a weight that is negative or not a number.")
        if weights.size:
            kept[word] = {id_: labels for id_, labels in uses.items() if any(labels.values())}
    return {word: uses for word, uses in kept.items() if uses}


def _require_overlap(gold: Mapping[str, Labels], answer: Mapping[str, Labels]) -> None:
    if not gold:
        raise WsiError("No use has a gold sense, so there is nothing to score against.")
    if not answer:
        raise WsiError("The answer gives no use a sense, so there is nothing to score.")
    shared = [word for word in gold if word in answer]
    if not any(gold[word].keys() & answer[word].keys() for word in shared):
        ours, theirs = (shared[0],) * 2 if shared else (next(iter(gold)), next(iter(answer)))
        raise WsiError(
            f"No id matches: the gold has {next(iter(gold[ours]))!r} of the word {ours!r}, "
            f"and the answer has {next(iter(answer[theirs]))!r} of {theirs!r}."
        )


def _notes(scores: Scores) -> tuple[str, ...]:
    uses, unanswered = scores.columns["uses"], scores.columns["unanswered"]
    absent = np.flatnonzero(unanswered == uses)
    undefined = np.flatnonzero(np.isnan(scores.columns["fuzzy_nmi"]))
    notes = []
    if scores.dropped:
        notes.append(f"Answered uses left out for lack of a gold sense: {scores.dropped}.")
    if unanswered.any():
        notes.append(f"Uses with no answer: {unanswered.sum()} of {uses.sum()}.")
    if absent.size:
        fate = "counts as one cluster" if scores.convention.lump_absent_words else "scores 0"
        example = scores.words[absent[0]]
        notes.append(f"Words with no answer: {absent.size}, such as {example!r}. Each {fate}.")
    if undefined.size:
        notes.append(
            f"Fuzzy NMI is 0/0 for {scores.words[undefined[0]]!r}, so its total is undefined, "
            "as in the official scorer. The textbook convention counts it as 1."
        )
    return tuple(notes)
