"""What the sanity analysis needs from benchmarks that a reader may not have."""

from collections import Counter
from collections.abc import Iterator
from itertools import zip_longest

import numpy as np
import pandas as pd

from wsi_lib.experiments import results
from wsi_lib.experiments.harness import Run, Tagged
from wsi_lib.methods.base import Method
from wsi_lib.metrics import CONVENTIONS, Scores, gold_key
from wsi_lib.metrics.sanity import probe_scores, totals
from wsi_lib.uses import Dataset

DRAWS = 100


def known_answers() -> Iterator[Run]:
    """Task 11's gold class sizes, and the known answers' mean scores on three tasks."""
    yield Run("task11", "one-sense", tags={"answer": "class sizes"}, evaluate=_class_sizes)
    for data in ("task11", "semeval2010", "semeval2013"):
        yield Run(data, "random", evaluate=_probes)


def task11_class_sizes() -> dict[str, list[int]]:
    """For each query of Task 11, the recorded number of results with each gold sense."""
    table = results.recorded("sanity", answer="class sizes").scores.by_word.filter(like="class_")
    return {query: [int(n) for n in row if n] for query, row in table.iterrows()}


def recorded_totals(data: str) -> pd.DataFrame:
    """The known answers' recorded `totals` on a benchmark: for each, the mean of its draws."""
    runs = results.read("sanity", data=data, method="random")
    return totals({run.tags["answer"]: [run.scores] for run in runs})


def _class_sizes(dataset: Dataset, _: Method) -> Scores:
    counts = [Counter(sense for use in uses for sense in use.gold) for uses in dataset]
    by_rank = zip_longest(*(sorted(c.values(), reverse=True) for c in counts), fillvalue=0)
    columns = {"uses": np.array([len(uses) for uses in dataset], float)}
    columns |= {f"class_{rank}": np.array(sizes, float) for rank, sizes in enumerate(by_rank, 1)}
    return Scores(tuple(u.word for u in dataset), columns, CONVENTIONS[dataset.convention])


def _probes(dataset: Dataset, method: Method) -> Tagged:
    drawn = probe_scores(gold_key(dataset), dataset.convention, DRAWS, method.random_state)
    for answer, draws in drawn.items():
        yield {"answer": answer, "draws": len(draws)}, Scores.mean(draws)
