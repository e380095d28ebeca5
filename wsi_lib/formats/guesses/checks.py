"""Checking the roles that a header suggests against the cells under it."""

from collections.abc import Mapping, Sequence
from statistics import fmean

from wsi_lib.formats.guesses.columns import NAMES, columns_named
from wsi_lib.formats.guesses.grids import Grid, begins_a_word, occur
from wsi_lib.formats.rows import split_word, spread
from wsi_lib.text.language import detect
from wsi_lib.text.targets import find_target, is_whole, spellings

#: Names that may head a column of words, or of something else.
_VAGUE = ("query", "term", "entry", "item", *NAMES["target"][:-2])


def check_roles(grid: Grid, chosen: Mapping[str, str]) -> None:
    """Where a name can mean two things, let the cells decide. The user's `chosen` roles stand."""
    roles, sample = grid.roles, Grid([], {}, records=list(spread(grid.records, 200)))

    def length(at: int | None) -> float:
        return fmean(len(cell.split()) for cell in sample.column(at))

    def merit(at: int) -> tuple[bool, bool]:
        is_long = length(at) >= 3
        return is_long and occur(sample.column(roles.get("word")), sample.column(at)), is_long

    if "left" in roles and "target" not in chosen and length(roles.get("target")) > 4:
        del roles["left"], roles["right"]  # as in DWDS: a whole sentence, between its neighbours
        roles["text"] = roles.pop("target")
    elif "text" in roles and "text" not in chosen:  # "context" may name the source
        roles["text"] = max([roles["text"], *columns_named(grid.header, NAMES["text"])], key=merit)
    texts = sample.column(roles.get("text", roles.get("target")))
    if "text" in roles and "target" in roles and "target" not in chosen:
        share = _share_as_written(sample.column(roles["target"]), texts)
        if "word" not in roles and "word" not in chosen and share < 0.95:
            roles["word"] = roles.pop("target")  # lemmas, and not the forms as written
        elif not share and "".join(sample.column(roles["target"])).strip():
            del roles["target"]
    if "word" in roles and "word" not in chosen and "snippet" not in roles and grid.headed:
        words = sample.column(roles["word"])
        is_code = all(any(map(str.isdigit, word)) for word in words if word.strip())
        is_vague = columns_named([grid.header[roles["word"]]], _VAGUE)
        if (is_vague or is_code) and not _are_in(words, texts):
            del roles["word"]


def _share_as_written(targets: Sequence[str], texts: Sequence[str]) -> float:
    pairs = [(it.strip(), text) for it, text in zip(targets, texts, strict=True) if it.strip()]
    found = (
        any(is_whole(text, at) for at in spellings(text, it)[:1]) for it, text in pairs if text
    )
    return fmean([*found] or [0])


def _are_in(words: Sequence[str], texts: Sequence[str]) -> bool:
    """Whether a fair share of the words have a form in the text beside them."""
    pairs = [(split_word(w.strip())[0], t) for w, t in zip(words, texts, strict=True) if w.strip()]
    found = [
        begins_a_word(word, text) or bool(find_target(text, word, detect(text[:200])))
        for word, text in spread(pairs, 30)
    ]
    return fmean(found or [0]) >= 0.3
