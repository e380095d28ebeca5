"""Table 4 of Arefyev et al.: each method's substitutes against people's."""

from collections.abc import Iterator

from wsi_lib import datasets
from wsi_lib.experiments.harness import Run
from wsi_lib.methods.fusion import Fusion
from wsi_lib.methods.substitution import LISTING
from wsi_lib.metrics import Scores, score_substitutes
from wsi_lib.progress import track
from wsi_lib.uses import Dataset


def against_people(dataset: Dataset, method: Fusion) -> Scores:
    """Precision and recall of the method's ten best substitutes, on TWSI or `lexsub2007`."""
    people = datasets.substitutes(dataset)
    method.prepare(dataset)
    lists = {}
    for uses in track(dataset.words, "Words"):
        theirs = [{word.casefold() for word in people[uses.word][use.id]} for use in uses]
        ours = [[word.casefold() for word in found] for found in method.substitutes(uses, 10)]
        lists[uses.word] = list(zip(theirs, ours, strict=True))
    return score_substitutes(lists)


def table_4() -> Iterator[Run]:
    """The paper's five methods, on its data set and on one with substitutes for each sentence."""
    for data in ("twsi", "lexsub2007"):
        for method in LISTING:
            yield Run(data, method, tags={"pattern": method == "base"}, evaluate=against_people)
