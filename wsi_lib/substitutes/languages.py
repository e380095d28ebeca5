"""What the substitute methods need to know about a language."""

from wsi_lib.text.pos import UNIVERSAL

ENGLISH_MODEL = "google-bert/bert-base-uncased"
MULTILINGUAL_MODEL = "FacebookAI/xlm-roberta-base"

#: The languages with development data. The others are set up as Russian is, untuned.
TUNED = ("en", "ru")

_AND = {
    "en": "and", "ru": "и", "de": "und", "fr": "et", "es": "y", "it": "e", "pt": "e", "nl": "en",
    "pl": "i", "cs": "a", "uk": "і", "bg": "и", "sv": "och", "da": "og", "no": "og", "fi": "ja",
    "hu": "és", "ro": "și", "el": "και", "tr": "ve", "id": "dan", "hi": "और", "zh": "和",
}  # fmt: skip


def default_model(language: str) -> str:
    """The masked model for `language`. Only English reaches the English one."""
    return ENGLISH_MODEL if language == "en" else MULTILINGUAL_MODEL


def conjunction(language: str) -> str:
    """The word that joins the target to the gap in a pattern.

    >>> conjunction("ru"), conjunction("sw")
    ('и', '&')
    """
    return _AND.get(language, "&")


def can_be(word: str, pos: str) -> bool:
    """Whether the English dictionary lists `word` as a form of this part of speech.

    >>> can_be("books", "v"), can_be("rivers", "v"), can_be("the", "n")
    (True, False, False)
    """
    import lemminflect

    return UNIVERSAL.get(pos) in lemminflect.getAllLemmas(word)
