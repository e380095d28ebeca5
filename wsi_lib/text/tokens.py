"""Cutting text into words, and the spelling under which two words count as the same."""

import unicodedata
from functools import lru_cache

import regex

Span = tuple[int, int]

#: Languages that are written without spaces between words.
UNSPACED = ("zh", "ja", "th")

#: A run of letters and digits. Accents and soft hyphens, which `\w` would break at, are part of it.
WORD = regex.compile(r"[\p{L}\p{N}][\p{L}\p{M}\p{N}\xad]*")
_TOKEN = regex.compile(rf"{WORD.pattern}(?:'{WORD.pattern})*")
_SILENT = regex.compile(r"(?<=\p{Cyrillic}\u0308?)[\u0300\u0301]|[\xad\u200b\ufeff]")


def plain(text: str) -> str:
    """`text` in composed form, without Russian stress marks, invisible breaks or hard spaces."""
    if text.isascii():
        return text
    text = unicodedata.normalize("NFD", text).replace("\xa0", " ")
    return unicodedata.normalize("NFC", _SILENT.sub("", text))


@lru_cache(maxsize=1 << 18)
def fold(word: str) -> str:
    """The spelling for comparisons: plain, in lower case, and with ё as е.

    >>> fold("Ёлка") == fold("е́лка")
    True
    """
    return plain(word).casefold().replace("ё", "е")


def tokenise(text: str) -> list[str]:
    """The words and numbers of `text`, in lower case.

    >>> tokenise("The bank's 2 well-known branches.")
    ['the', "bank's", '2', 'well', 'known', 'branches']
    """
    return _TOKEN.findall(plain(text).lower().replace("’", "'"))
