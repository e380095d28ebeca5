"""How long each method takes on the same uses, with its model loaded and nothing cached."""

import os
import tempfile
import time
from collections.abc import Iterator
from dataclasses import replace
from unittest import mock

from wsi_lib.answers.inducing import induce
from wsi_lib.experiments.harness import Run, Tagged
from wsi_lib.methods import METHODS
from wsi_lib.methods.base import Method
from wsi_lib.metrics import score
from wsi_lib.uses import Dataset


def from_cold() -> Iterator[Run]:
    """Every method that needs no outside corpus, on every twelfth word of Task 13."""
    for method in METHODS:
        if method != "duluth-sys9":
            yield Run("semeval2013", method, keep=("ari",), evaluate=_timed)


def _timed(dataset: Dataset, estimator: Method) -> Tagged:
    part = replace(dataset, words=dataset.words[::12])
    warm_up = replace(dataset, words=(dataset.words[1].take(range(20)),))
    with tempfile.TemporaryDirectory() as empty, mock.patch.dict(os.environ, WSI_CACHE=empty):
        induce(warm_up, estimator)
        start = time.perf_counter()
        answer = induce(part, estimator)
        seconds = time.perf_counter() - start
    yield {"ms_per_use": round(1000 * seconds / sum(map(len, part)), 3)}, score(part, answer)
