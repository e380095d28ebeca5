"""What every corpus is read as: sentences, with their documents and their tokens."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache

from wsi_lib.text.analysis import Reading, Token, analyse, is_alphabetic, join_particles
from wsi_lib.text.lemmas import lemmatise
from wsi_lib.text.pos import coarse_pos

_UNKNOWN = ("", "_", "-", "<unknown>", "@card@")
#: Tags of names, numbers and function words: Universal Dependencies, Penn, CLAWS and STTS.
_NOT_CONTENT = re.compile(
    r"PROPN|NUM|ADP|AUX|[CS]CONJ|DET|PART|PRON|INTJ|NN?P\w?|NE|CD|CRD|CARD|MC\w?|MD|VM\w*",
    re.IGNORECASE,
)
_CLOSING = re.compile(r"[,.;:!?)\]”…%]+|['’](?:s|d|ll|m|re|ve)|n['’]t")

Word = tuple[str, Reading, int, bool]  # form, reading, line, and whether it is glued to the last


@dataclass
class Sentence:
    """A sentence that begins in `line` of its file.

    `about` describes its document: `file`, and where known `folder`, `year`, `document` (its id)
    and any other attribute. `given` are the file's own tokens, if it is tagged.
    """

    text: str
    line: int
    about: Mapping[str, str]
    language: str
    given: list[Token] | None = None

    @cached_property
    def tokens(self) -> list[Token]:
        """The tokens, punctuation included. Raw text is analysed only when they are asked for."""
        return self.given or analyse(self.text, self.language)


@lru_cache(maxsize=1 << 17)
def tagged(form: str, lemma: str, tag: str, language: str) -> Reading:
    """The reading that a file gives a token. A missing lemma is supplied."""
    pos = coarse_pos(tag)
    if lemma in _UNKNOWN:
        lemma = lemmatise(form, language, pos) if is_alphabetic(form) else form
    return Reading(lemma, pos, is_alphabetic(lemma) and not _NOT_CONTENT.fullmatch(tag))


def from_words(words: Sequence[Word], about: Mapping[str, str], language: str) -> Sentence:
    """The sentence of these tokens, with spaces where print would have them."""
    readings = [word[1] for word in words]
    if language == "de":
        join_particles([word[0] for word in words], readings)
    text, tokens = "", []
    for (form, _, line, glued), reading in zip(words, readings, strict=True):
        if text and not (glued or text[-1] in "([„" or _CLOSING.fullmatch(form)):
            text += " "
        tokens.append(Token((len(text), len(text) + len(form)), reading, line))
        text += form
    return Sentence(text, tokens[0].line, about, language, tokens)


def described(about: Mapping[str, str], attributes: Mapping[str, str]) -> dict[str, str]:
    """`about` with a document's attributes. Its id is `document`, and its date gives the `year`."""
    own = {"document" if name == "id" else name: value for name, value in attributes.items()}
    year = year_in(own.get("date", ""))
    return {**about, **({"year": year} if year else {}), **own, "file": about["file"]}


def year_in(name: str) -> str:
    """The first year from 1000 to 2099 in a name or date, or nothing.

    >>> year_in("DEU047_1862.txt"), year_in("news-20190312"), year_in("part-12345")
    ('1862', '2019', '')
    """
    year = re.search(r"(?<!\d)(1\d{3}|20\d\d)(?:[01]\d[0-3]\d)?(?!\d)", name)
    return year[1] if year else ""
