"""A table's cells as text, with the role of each column: from its header, or from the cells."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import islice
from statistics import fmean

from wsi_lib.errors import WsiError
from wsi_lib.formats.guesses.columns import Roles, find_roles
from wsi_lib.text.tokens import WORD, fold

#: How far down a header is looked for.
HEADER_ROWS = 50

Record = tuple[int, list[str]]  # a row's number as the user counts, and its cells


_RULE = re.compile(r"[\s\x1a]*|[\s:]*(?:[-=]{3}[-=\s:]*)")  # an empty row, or a line across


class Faulty(list[str]):
    """The cells of a row that cannot be read: none, but its raw `text` and the `reason`."""

    def __init__(self, text: str, reason: str) -> None:
        self.text, self.reason = text, reason


@dataclass
class Grid:
    """A header in row `top`, the role of each known column, and its records."""

    header: list[str]
    roles: Roles
    top: int = 0
    records: list[Record] = field(default_factory=list)
    headed: bool = True
    delimited: bool = False

    def column(self, at: int | None) -> list[str]:
        """The cells of a column; all empty for None."""
        return [
            cells[at] if at is not None and at < len(cells) else "" for _, cells in self.records
        ]

    def filled(self, records: Iterable[Record]) -> Grid:
        """The grid with its `records`, but for titles, empty ones and repeats of the header."""
        self.records = [
            (number, cells)
            for number, cells in records
            if (number > self.top or self._is_use(cells))
            and (isinstance(cells, Faulty) or not _RULE.fullmatch("".join(cells)))
            and cells != self.header
        ]
        widest = max((len(cells) for _, cells in self.records), default=0)
        self.header = self.header + [""] * (widest - len(self.header))
        return self

    def _is_use(self, cells: list[str]) -> bool:
        """Whether a row above the header is data, as it is once a sheet has been sorted whole."""
        word, text = (self.roles.get(role, len(cells)) for role in ("word", "text"))
        whole = max(word, text) < len(cells) and len(cells[text].split()) > 3
        return whole and occur([cells[word]], [cells[text]])


def find_grid(records: Sequence[Record], columns: Mapping[str, str]) -> Grid | None:
    """The table in `records`, with a header or without."""
    grid = find_header(records, columns) or (None if columns else guess_columns(records[:1000]))
    return grid and grid.filled(records)


def find_header(records: Iterable[Record], columns: Mapping[str, str]) -> Grid | None:
    """An empty grid whose header is the row that names most roles."""
    grids = (
        Grid(cells, find_roles(cells, columns), n) for n, cells in islice(records, HEADER_ROWS)
    )
    # Beside a sentence, "use" or "quote" is a cell of data.
    headers = (g for g in grids if len(g.roles) > any(map(_is_sentence, g.header)))
    return max(headers, key=lambda grid: len(grid.roles), default=None)


def guess_columns(records: Sequence[Record]) -> Grid | None:
    """An empty grid for a table without a header, as AntConc, CQPweb and Sketch Engine can save.

    Two long columns around a short one are a concordance. Otherwise the longest is the text, and
    a short one whose cells are found in it is the word.
    """
    records = [(number, cells) for number, cells in records if "".join(cells).strip()]
    widths = Counter(len(cells) for _, cells in records if len(cells) > 1)
    width = widths.most_common(1)[0][0] if 4 * widths.total() > len(records) else 1
    body = [(number, cells) for number, cells in records if len(cells) >= width]
    if not body or len(body) < 0.7 * sum(number >= body[0][0] for number, _ in records):
        return None
    if width > 1 and all(map(_is_name, body[0][1])):  # a header whose names we do not know
        return None
    columns = list(zip(*(cells for _, cells in body), strict=False))
    sizes = [fmean(len(cell.split()) for cell in column) for column in columns]
    text = sizes.index(max(sizes))
    long = [at for at, size in enumerate(sizes) if size >= max(1.5, sizes[text] / 5)]
    if between := [at + 1 for at in long if at + 2 in long and 0 < sizes[at + 1] < sizes[at]]:
        hit = max(between, key=lambda at: _like_contexts(columns[at - 1], columns[at + 1]))
        roles = {"left": hit - 1, "target": hit, "right": hit + 1}
    elif after := [at for at in long if at - 1 in long and _begin_alike(columns[at])]:
        roles = {"left": after[0] - 1, "right": after[0]}  # the target opens the right context
    elif sizes[text] > 3:
        roles = _word_and_text(columns, sizes)
    else:
        return None
    names = {at: role for role, at in roles.items()}
    return Grid(
        [names.get(at, "") for at in range(len(sizes))], roles, body[0][0] - 1, headed=False
    )


def _word_and_text(columns: Sequence[Sequence[str]], sizes: list[float]) -> Roles:
    long = [at for at, size in enumerate(sizes) if size > max(3, 0.6 * max(sizes))]
    short = [at for at, size in enumerate(sizes) if size < 3]
    fits = [{"text": t, "word": w} for t in long for w in short if occur(columns[w], columns[t])]
    if len(texts := sorted({roles["text"] for roles in fits}) or long) > 1:
        raise WsiError(
            f"There is no header, and columns {texts[0] + 1} and {texts[1] + 1} both hold"
            " sentences, as in WiC's pairs.\n"
            "Give each use a row, or add a header and --column text=NAME."
        )
    return fits[0] if fits else {"text": texts[0]}


def _like_contexts(lefts: Sequence[str], rights: Sequence[str]) -> float:
    """Contexts differ from row to row and go on in lower case. Titles and authors do neither."""
    varied = (len(set(lefts)) + len(set(rights))) / len(lefts)
    return round(varied + 2 * fmean(not right.strip()[:1].isupper() for right in rights), 1)


def _is_sentence(cell: str) -> bool:
    return len(cell.split()) > 3 and cell.rstrip('"”’ ').endswith((".", "!"))


def _is_name(cell: str) -> bool:
    return (
        len(cell.split()) < 4 and not cell.strip().isdigit() and not re.search(r" .*[.!?]$", cell)
    )


def _begin_alike(cells: Sequence[str]) -> bool:
    starts = Counter(fold(cell.strip()[:2]) for cell in cells)
    return len(cells) > 2 and starts.most_common(1)[0][1] > 0.8 * len(cells)


def occur(words: Sequence[str], texts: Sequence[str]) -> bool:
    """Whether most of `words` begin like a word of the text beside them."""
    return sum(map(begins_a_word, words, texts, strict=True)) > 0.7 * len(words)


def begins_a_word(word: str, text: str) -> bool:
    """Whether a word of `text` has the first three letters of `word`."""
    start = fold(word.strip())[:3]
    return len(start) > 1 and any(fold(token).startswith(start) for token in WORD.findall(text))
