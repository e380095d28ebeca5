"""The language of a text (by py3langid), and the codes and names of languages."""

from functools import cache
from typing import Any

from wsi_lib.errors import WsiError
from wsi_lib.text.lemmas import is_known
from wsi_lib.text.tokens import tokenise

#: The log-likelihood by which a language must beat the expected one to take its place.
MARGIN = 12.0
#: Languages that a few words of a much larger neighbour are taken for. They too need the margin.
_SMALLER = {"gl", "an", "oc", "ca", "wa", "la", "lb", "af", "fy", "nn", "fo", "mk", "be", "ht"}


def detect(text: str, expected: str = "en") -> str:
    """The ISO 639-1 code of `text`. A word or two proves nothing, so `expected` wins near ties.

    >>> detect("Wir sitzen auf der Bank."), detect("seal")
    ('de', 'en')
    """
    scores = _scores(text, expected)
    best = max(scores, key=scores.__getitem__)
    return best if scores[best] - scores.get(expected, -1e30) > MARGIN else expected


def guess_language(text: str) -> tuple[str, list[str]]:
    """The language of a whole input, and a note if there is too little text to be sure.

    A short text is English if its words are.
    """
    scores = _scores(text)
    best, second = sorted(scores, key=scores.__getitem__, reverse=True)[:2]
    if scores[best] - scores[second] > 2 * MARGIN:
        return best, []
    words = [word for word in tokenise(text[:2000]) if word.isalpha()]
    english = sum(is_known(word, "en") for word in words) / max(len(words), 1)
    if detect(text) == "en" and (english > 0.5 or len(words) < 4):
        best = "en"
    if best == "en" and english > 0.7:
        return best, []
    return best, [
        f"There is too little text to be sure of its language. It was read as"
        f" {language_name(best)}: if that is wrong, give --language."
    ]


def language_code(language: str) -> str:
    """The two-letter code for a code or an English name.

    >>> language_code("German"), language_code("en-GB"), language_code("rus")
    ('de', 'en', 'ru')
    """
    from babel.core import get_global

    typed = language.strip().lower().replace("_", "-").partition("-")[0]
    code = {name.lower(): code for code, name in _names().items()}.get(typed, typed)
    code = code if code in _names() else get_global("language_aliases").get(code, code)
    if code not in _names():
        raise WsiError(f"Unknown language {language!r}. Give a code such as en, de or ru.")
    return code


def language_name(code: str) -> str:
    """The English name of a language."""
    return _names().get(code, code)


def _scores(text: str, expected: str = "en") -> dict[str, float]:
    doubted = _SMALLER - {expected}
    return {code: score - MARGIN * (code in doubted) for code, score in _identifier().rank(text)}


@cache
def _names() -> dict[str, str]:
    from babel import Locale

    return {code: name for code, name in Locale("en").languages.items() if len(code) == 2}


@cache
def _identifier() -> Any:
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    identifier = LanguageIdentifier.from_model_file(MODEL_FILE)
    # The others include near relatives of English that short English texts are taken for.
    identifier.set_languages([code for code in identifier.labels if len(code) == 2])
    return identifier
