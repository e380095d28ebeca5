"""Search results in the four files of AMBIENT and SemEval-2013 Task 11, and that task's answers."""

import re
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from wsi_lib.errors import WsiError
from wsi_lib.formats.files import read_text
from wsi_lib.formats.guesses.gold import format_gold
from wsi_lib.formats.readers.concordances import unescape
from wsi_lib.formats.rows import Row, Source
from wsi_lib.senses import Key
from wsi_lib.uses import Dataset


def is_search_folder(path: Path) -> bool:
    """Whether `path` has queries and results. The two files of senses may be absent."""
    return (path / "topics.txt").is_file() and (path / "results.txt").is_file()


def read_search(folder: Path) -> Source:
    """Each result as a headless row, with its query as the word."""
    queries = {id_: query for _, (id_, query) in _records(folder / "topics.txt", 2)}
    gold = _senses(folder / "STRel.txt") if (folder / "STRel.txt").is_file() else {}
    rows = []
    for number, (id_, url, title, snippet) in _records(folder / "results.txt", 4):
        query = queries.get(id_.partition(".")[0])
        if not query:
            raise WsiError(f"results.txt, line {number}: topics.txt has no query for {id_[:20]!r}.")
        senses = gold.get(id_, {})
        extra = {"url": url, "gold": format_gold(senses)} if gold else {"url": url}
        text = search_result(title, snippet)
        rows.append(Row(number, text, query, id_, headless=True, gold=senses, extra=extra))
    return Source(rows, convention="task11", files=sorted(folder.glob("*.txt")))


def search_result(title: str, snippet: str) -> str:
    """A title and its snippet on two lines, without highlighting or entities, however nested.

    >>> search_result("AT&amp;amp;T", "The <b>heron</b>  waits")
    'AT&T\\nThe heron waits'
    """
    parts = []
    for part in (title, snippet):
        part = re.sub(r"</?(?:b|em|strong)>", "", part)
        for _ in range(4):
            part = unescape(part)
        parts.append(" ".join(part.split()))
    return "\n".join(parts)


def read_answer(path: str | Path, dataset: Dataset) -> Key:
    """An answer in the task's format, in the file's order, under the queries of `dataset`."""
    words = {use.id: uses.word for uses in dataset for use in uses}
    key: Key = {}
    for id_, senses in _senses(Path(path)).items():
        key.setdefault(words.get(id_, id_.partition(".")[0]), {})[id_] = senses
    return key


def _senses(path: Path) -> dict[str, dict[str, float]]:
    senses: dict[str, dict[str, float]] = defaultdict(dict)
    for _, (sense, result) in _records(path, 2):
        senses[result][sense] = 1.0
    return senses


def _records(path: Path, width: int) -> Iterator[tuple[int, list[str]]]:
    """The unquoted, tab-separated lines of a file, without its header."""
    for number, line in enumerate(read_text(path).split("\n"), 1):
        cells = [cell.strip() for cell in line.split("\t", width - 1)]
        if line.strip() and cells[0].lower() not in ("id", "subtopicid"):
            if len(cells) < 2:
                raise WsiError(
                    f"{path.name}, line {number} needs {width} cells, with tabs between."
                )
            yield number, cells + [""] * (width - len(cells))
