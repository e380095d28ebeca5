"""Readers for the benchmarks whose texts and answers are in separate files."""

import csv
import io
import re
from collections import Counter
from collections.abc import Sequence
from itertools import chain
from pathlib import Path
from typing import Any

from wsi_lib.formats.corpora.collecting import read_corpus
from wsi_lib.formats.corpora.stream import read_sentences
from wsi_lib.formats.files import read_bytes, read_text
from wsi_lib.formats.readers.senseval import read_xml
from wsi_lib.formats.rows import MAX_USES, Request, Row, Source
from wsi_lib.formats.writers.keys import read_key
from wsi_lib.text.tokens import fold


def read_semeval(files: Sequence[Path]) -> Source:
    """SemEval-2010 Task 14 or SemEval-2013 Task 13: an XML file per word, and a gold key."""
    gold = read_key(next(file for file in files if file.suffix == ".key"))
    texts = (file for file in files if file.suffix == ".xml")
    rows = [row for file in texts for row in read_xml(read_text(file), file.name).rows]
    for row in rows:
        row.gold = gold.get(row.word, {}).get(row.id, {})
    return Source(rows)


def read_lexsub(files: Sequence[Path], ids: range) -> Source:
    """The sentences of SemEval-2007 Task 10 with the given ids, and people's substitutes."""
    xml, gold = (next(file for file in files if file.suffix == kind) for kind in (".xml", ".gold"))
    # The file is two documents in a row, with a stray byte and references such as "&#8221 ;".
    text = re.sub(r"(&#\d+) ;", r"\1;", read_bytes(xml).decode("utf-8", errors="replace"))
    text = f"<corpus>{''.join(re.findall('(?s)<lexelt.*?</lexelt>', text))}</corpus>"
    answers = dict(re.findall(r"^\S+ (\d+) :: (.*)", read_text(gold), re.MULTILINE))
    rows = [row for row in read_xml(text, xml.name).rows if int(row.id) in ids]
    for row in rows:
        row.word = ".".join(row.word.split(".")[:2])  # stand.n.v is among the nouns
        pairs = re.findall(r"([^;]+) (\d+);", answers.get(row.id, ""))
        row.extra = {"substitutes": ", ".join(f"{word.strip()}:{count}" for word, count in pairs)}
    return Source(rows)


def read_usage_graphs(files: Sequence[Path], quoted: bool = False) -> Source:
    """Word usage graphs in DWUG's layout, with every use at its published offsets."""
    rows: list[Row] = []
    tables = (tab_records(file, quoted) for file in files if file.stem == "uses")
    for cells in chain.from_iterable(tables):
        offsets = cells.get("indexes_target_token") or cells["indices_target_token"]
        start, end = map(int, offsets.split(":"))
        row = Row(len(rows) + 1, cells["context"], cells["lemma"], cells["identifier"])
        row.span = start, end
        row.extra = {name: cells[name] for name in ("grouping", "date") if name in cells}
        rows.append(row)
    add_clusters(rows, [file for file in files if file.match("clusters/opt/*")])
    return Source(rows)


def read_treebank(files: Sequence[Path], language: str, n: int = 200) -> Source:
    """Every use of the `n` lemmas that are most often a noun, verb, adjective or adverb."""
    sentences = read_sentences(files, language)
    counts = Counter(it.lemma for s in sentences for _, it, _ in s.tokens if it.pos and it.content)
    words = [lemma for lemma, _ in counts.most_common(n)]
    return read_corpus(files, Request(words, language, max_uses=MAX_USES))


def add_clusters(rows: Sequence[Row], files: Sequence[Path]) -> None:
    """DWUG's clusters, in a file for each word, as gold. Cluster -1 holds the excluded uses."""
    clusters = {
        (fold(file.stem), cells.get("identifier")): cells.get("cluster", "-1")
        for file in files
        for cells in tab_records(file)
    }
    for row in rows:
        if (cluster := clusters.get((fold(row.word), row.id), "-1")) != "-1":
            row.gold = {cluster: 1.0}


def tab_records(path: Path, quoted: bool = False) -> list[dict[str, str]]:
    """The rows of a tab-separated file, by the names in its header."""
    quoting: Any = csv.QUOTE_MINIMAL if quoted else csv.QUOTE_NONE
    return list(csv.DictReader(io.StringIO(read_text(path)), delimiter="\t", quoting=quoting))


def parse_substitutes(cell: str) -> dict[str, int]:
    """Substitutes with the number of people who gave each, as TWSI writes them.

    >>> parse_substitutes("shore:3, river side:1")
    {'shore': 3, 'river side': 1}
    """
    counts: dict[str, int] = {}
    for word, count in re.findall(r"\s*(.+?):(\d+)(?:,|$)", cell.strip()):
        counts[word] = counts.get(word, 0) + int(count)
    return counts
