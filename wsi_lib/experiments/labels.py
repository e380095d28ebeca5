"""How often a sense's label holds a substitute that people gave for that sense, on TWSI."""

from collections.abc import Iterator, Mapping

import numpy as np

from wsi_lib import datasets
from wsi_lib.answers.inducing import induce
from wsi_lib.experiments.harness import Run
from wsi_lib.formats.answers import labels
from wsi_lib.methods.base import Method
from wsi_lib.metrics import Scores
from wsi_lib.metrics.conventions import SUBSTITUTES
from wsi_lib.senses import Senses
from wsi_lib.uses import Dataset

_STEP = 4  # every fourth word in alphabetical order: about 1,500 uses


def score_labels(dataset: Dataset, senses: Mapping[str, Senses]) -> Scores:
    """Each use's label against people's substitutes for the use's true sense.

    `label_hit` is the share of uses whose label holds one of those substitutes, and
    `label_precision` the share of a label's terms that are among them.
    """
    people, rows = datasets.substitutes(dataset), {}
    for uses in dataset:
        found = senses[uses.word]
        terms = [label.casefold().split(", ") for label in labels(found)]
        precisions = []
        for use, sense in zip(uses, found.labels, strict=True):
            theirs = {word.casefold() for word in people[uses.word][use.id]}
            precisions.append(np.mean([term in theirs for term in terms[sense]]))
        hit, precision = np.mean(np.greater(precisions, 0)), np.mean(precisions)
        sizes = {"uses": len(uses), "clusters": found.n_senses}
        rows[uses.word] = {**sizes, "label_hit": hit, "label_precision": precision}
    return Scores.from_rows(rows, SUBSTITUTES)


def against_people() -> Iterator[Run]:
    """The default method's labels, on a fixed quarter of TWSI's words."""
    yield Run("twsi", "auto", evaluate=_evaluate)


def _evaluate(dataset: Dataset, method: Method) -> Scores:
    part = dataset.select(sorted(uses.word for uses in dataset)[::_STEP])
    return score_labels(part, induce(part, method))
