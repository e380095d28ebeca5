"""Surveys and change: the choice of their measures, and whether the p-values keep their promise."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
from scipy.spatial.distance import jensenshannon

from wsi_lib.answers.inducing import induce
from wsi_lib.corpora.change import change
from wsi_lib.corpora.difference import mean_distances
from wsi_lib.corpora.survey import survey
from wsi_lib.datasets import graded_change
from wsi_lib.datasets.groups import group_codes, grouping, shares
from wsi_lib.experiments.harness import Run, Tagged
from wsi_lib.experiments.learnt import PLAIN, sampled, unlabelled
from wsi_lib.methods.auto import Auto
from wsi_lib.metrics import Scores, score
from wsi_lib.uses import Dataset

SPLITS = 40  # random divisions of a corpus's documents
LEVEL = 0.05


def surveys() -> Iterator[Run]:
    """`survey` beside `induce` on the same words, with each word's ambiguity."""
    yield Run("semcor-dev", "auto", evaluate=_surveyed)


def change_measures() -> Iterator[Run]:
    """Each candidate for the change score, beside the gold, on the development sets."""
    for data in ("dwug-de", "nordiachange"):
        yield Run(data, "auto", evaluate=_candidates)


def change_test() -> Iterator[Run]:
    """`wsi change` on the test set, and on text whose documents are divided at random."""
    yield Run("dwug-en", "auto", evaluate=_ranked)
    yield Run("sample-sotu", "auto", evaluate=_by_chance)


def _surveyed(dataset: Dataset, estimator: Auto) -> Tagged:
    found = survey(dataset, model=estimator.prepare(dataset).model)
    scores = score(dataset, found.senses).keep(["ari", "bcubed", "clusters", "gold_senses"])
    ambiguity = found.table.set_index("word")["ambiguity"][list(scores.words)].to_numpy()
    yield {"by": "survey"}, replace(scores, columns={**scores.columns, "ambiguity": ambiguity})
    alone = score(dataset, induce(dataset, estimator))
    yield {"by": "induce"}, alone.keep(["ari", "bcubed", "clusters"])


def _candidates(dataset: Dataset, estimator: Auto) -> Scores:
    gold, groups, rows = graded_change(dataset.name), grouping(dataset, "grouping"), {}
    for uses in sampled(dataset):
        senses = unlabelled(estimator, uses).fit(uses).senses_
        between, within = mean_distances(senses.vectors, group_codes(uses, groups))
        by_sense = shares(uses, senses.labels, senses.n_senses, groups).share
        rows[uses.word] = {
            "uses": len(uses),
            "gold": gold[uses.word],
            "senses": jensenshannon(*by_sense, base=2),
            "between": between,
            "within": within,
        }
    return Scores.from_rows(rows, PLAIN)


def _ranked(dataset: Dataset, estimator: Auto) -> Scores:
    table = change(dataset, "grouping", model=estimator.prepare(dataset).model).table
    table = table.assign(gold=table["word"].map(graded_change(dataset.name))).set_index("word")
    return Scores.from_rows(table[["uses", "gold", "change", "p_value"]].to_dict("index"), PLAIN)


def _by_chance(dataset: Dataset, estimator: Auto) -> Tagged:
    """A row for each split: whether any word was flagged, which should happen once in twenty."""
    assert dataset.extra is not None
    documents, model = dataset.extra["document"], estimator.prepare(dataset).model
    for shuffled in ("documents", "uses"):
        rows = {}
        for split in range(SPLITS):
            half = np.random.default_rng(split).permutation(documents.unique())[::2]
            extra = dataset.extra.assign(half=documents.isin(half).map({True: "a", False: "b"}))
            extra = extra if shuffled == "documents" else extra.drop(columns="document")
            table = change(replace(dataset, extra=extra), "half", model=model).table
            flagged = table["p_value"] <= LEVEL
            rows[f"split {split}"] = {
                "uses": table["uses"].sum(),
                "any_flagged": float(flagged.any()),
                "share_flagged": flagged.mean(),
            }
        yield {"shuffled": shuffled}, Scores.from_rows(rows, PLAIN)
