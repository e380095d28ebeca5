"""What the substitute methods need to know about a language."""

from wsi_lib.text.lemmas import english_lemmas, russian
from wsi_lib.text.tokens import fold
from wsi_lib.uses import Uses

ENGLISH_MODEL = "google-bert/bert-base-uncased"
MULTILINGUAL_MODEL = "FacebookAI/xlm-roberta-large"

#: The languages with development data. The others are set up as Russian is, untuned.
TUNED = ("en", "ru")

_AND = {
    "en": "and", "ru": "и", "de": "und", "fr": "et", "es": "y", "it": "e", "pt": "e", "nl": "en",
    "pl": "i", "cs": "a", "uk": "і", "bg": "и", "sv": "och", "da": "og", "no": "og", "fi": "ja",
    "hu": "és", "ro": "și", "el": "και", "tr": "ve", "id": "dan", "hi": "और", "zh": "和",
}  # fmt: skip
_RUSSIAN_TAGS = {"NOUN": "n", "INFN": "v", "ADJF": "j", "ADVB": "r"}


def default_model(language: str) -> str:
    """The masked model for `language`. Only English reaches the English one."""
    return ENGLISH_MODEL if language == "en" else MULTILINGUAL_MODEL


def conjunction(language: str) -> str:
    """The word that joins the target to the gap in a pattern.

    >>> conjunction("ru"), conjunction("sw")
    ('и', '&')
    """
    return _AND.get(language, "&")


def min_bags(language: str, n_bags: int) -> int:
    """How many bags must hold a substitute for it to count: in English one, as in the paper.

    >>> min_bags("en", 100), min_bags("ru", 100), min_bags("ru", 5)
    (1, 3, 1)
    """
    return 1 if language == "en" else min(1 + n_bags // 6, 3)


def part_of_speech(uses: Uses) -> str:
    """What the word's substitutes must be, or nothing if that cannot be told.

    A Russian word shows its part of speech. An English one has only what the data gives it.
    """
    if uses.language == "ru":
        return uses.pos or next(iter(_russian_parts(uses.lemma)), "")
    return uses.pos if uses.language == "en" else ""


def can_be(word: str, pos: str, language: str = "en") -> bool:
    """Whether the dictionary, English or Russian, lists `word` with this part of speech.

    >>> can_be("books", "v"), can_be("rivers", "v"), can_be("река", "n", "ru")
    (True, False, True)
    """
    return pos in (_russian_parts(word)[:1] if language == "ru" else english_lemmas(word))


def _russian_parts(lemma: str) -> list[str]:
    """The likeliest first, of the readings in which `lemma` is the dictionary form."""
    tags = [p.tag.POS for p in russian().parse(lemma) if fold(p.normal_form) == fold(lemma)]
    return [_RUSSIAN_TAGS.get(tag, "") for tag in tags]
