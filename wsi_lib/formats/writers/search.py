"""Clusters of search results, as SemEval-2013 Task 11 takes its answers."""

from collections.abc import Mapping
from pathlib import Path

from wsi_lib.paths import replacing
from wsi_lib.senses import Senses


def write_answer(senses: Mapping[str, Senses], path: str | Path) -> None:
    """Write `query.cluster <tab> result` lines: clusters by size, and their results by rank."""
    with replacing(Path(path)) as scratch, scratch.open("w", encoding="utf-8", newline="\n") as out:
        print("subTopicID\tresultID", file=out)
        for number, found in enumerate(senses.values(), 1):
            ranked = sorted(zip(found.labels.tolist(), found.ids, strict=True), key=lambda x: x[0])
            for label, id_ in ranked:
                query = id_.partition(".")[0] if id_.partition(".")[2].isdigit() else number
                if label >= 0:
                    print(f"{query}.{label + 1}\t{id_}", file=out)
