"""Dictionary forms: LemmInflect for English, pymorphy3 for Russian, simplemma for the rest."""

from functools import cache, lru_cache
from typing import Any

from wsi_lib.text.frequencies import commonest, zipf
from wsi_lib.text.pos import UNIVERSAL
from wsi_lib.text.tokens import fold, plain

#: The languages in which `forms` lists every inflection.
LISTED = ("en", "ru")
#: What separates from a German verb, as in *nimmt … auf*.
GERMAN_PARTICLES = (
    "ab", "an", "auf", "aus", "bei", "bereit", "dar", "durch", "ein", "entgegen", "fern", "fest",
    "fort", "frei", "her", "heran", "heraus", "herum", "hervor", "hin", "hinaus", "hinein", "hinzu",
    "hoch", "los", "mit", "nach", "nieder", "statt", "teil", "um", "unter", "vor", "voran",
    "voraus", "vorbei", "wahr", "weg", "weiter", "wider", "zu", "zurück", "zusammen",
)  # fmt: skip


@lru_cache(maxsize=1 << 18)
def lemmatise(word: str, language: str, pos: str = "") -> str:
    """The likeliest dictionary form of `word`, in lower case unless it is a German noun.

    `pos` (`n`, `v`, `j` or `r`) settles doubts in English. A word of a language that has no
    lemmatiser is its own lemma.

    >>> lemmatise("mice", "en"), lemmatise("saw", "en", "n"), lemmatise("saw", "en", "v")
    ('mouse', 'saw', 'see')
    """
    word = plain(word)
    if language == "en":
        return _english_lemma(word.lower(), pos)
    if language == "ru":
        return russian().parse(word)[0].normal_form
    import simplemma

    try:
        word = simplemma.lemmatize(word, {"no": "nb"}.get(language, language))
    except ValueError:  # no dictionary for the language, or an empty word
        return word.lower()
    return word if language == "de" else word.lower()


@lru_cache(maxsize=1 << 14)
def forms(lemma: str, language: str, pos: str = "") -> frozenset[str]:
    """`lemma` and, in English and Russian, all its inflections, as `fold` writes them.

    Listing them once is far quicker than analysing each token of a corpus.

    >>> sorted(forms("mouse", "en", "n"))
    ['mice', 'mouse', 'mouses']
    """
    lemma = fold(lemma)
    if language == "ru":
        readings = [p for p in russian().parse(lemma) if fold(p.normal_form) == lemma]
        return frozenset({lemma, *(fold(form.word) for p in readings for form in p.lexeme)})
    if language == "en" and len(lemma) > 1:
        return frozenset({lemma, *_english_forms(lemma, pos)})
    return frozenset({lemma})


def is_form(token: str, lemma: str, language: str, pos: str = "") -> bool:
    """Whether `token` can be a form of `lemma`, even if it is more often one of another word.

    >>> is_form("Left", "leave", "en"), is_form("party", "art", "en")
    (True, False)
    """
    if language in LISTED:
        return fold(token) in forms(lemma, language, pos)
    if language == "de" and capital_matters(lemma):
        return plain(lemma) in (plain(token), lemmatise(token, language))
    return fold(lemma) in (fold(token), fold(lemmatise(token, language)))


@lru_cache(maxsize=1 << 14)
def capital_matters(lemma: str) -> bool:
    """Whether German has one word with the capital and another without, as Essen and essen."""
    spellings = plain(lemma).lower(), plain(lemma).capitalize()
    return all(is_known(s, "de") and lemmatise(s, "de") == s for s in spellings if s)


def is_known(word: str, language: str) -> bool:
    """Whether the language's dictionary has the form."""
    if language == "en":
        return bool(english_lemmas(word)) or word in commonest("en", 200)  # it lacks "the"
    if language == "ru":
        return russian().word_is_known(word)
    import simplemma

    try:
        return simplemma.is_known(word, {"no": "nb"}.get(language, language))
    except ValueError:
        return False


def english_lemmas(word: str) -> dict[str, str]:
    """Part of speech -> lemma. Nouns and adjectives come first: building, tired.

    >>> english_lemmas("saw")
    {'n': 'saw', 'v': 'see'}
    """
    import lemminflect

    found = lemminflect.getAllLemmas(word)
    return {pos: found[UNIVERSAL[pos]][0] for pos in "njvr" if UNIVERSAL[pos] in found}


def _english_lemma(word: str, pos: str) -> str:
    if found := english_lemmas(word):
        return found.get(pos) or next(iter(found.values()))
    # A rare word or a name: trust only a regular plural of a word that is more frequent.
    plural = len(word) > 3 and word[-1] == "s" and word[-2] not in "isu'"
    return word[:-1] if plural and zipf(word[:-1], "en") > zipf(word, "en") > 0 else word


def _english_forms(lemma: str, pos: str) -> set[str]:
    import lemminflect

    tag = UNIVERSAL.get(pos)
    listed = {form for row in lemminflect.getAllInflections(lemma, tag).values() for form in row}
    # The table lacks some forms (cans, Irishmen, lain). A guess counts unless it is another word.
    guesses = {lemma.removesuffix("man") + "men"} if lemma.endswith("man") else set()
    guesses |= {"lain"} if lemma == "lie" and pos in ("", "v") else set()
    for guess in [tag] if tag else ["NOUN", "VERB"]:
        guesses.update(*lemminflect.getAllInflectionsOOV(lemma, guess).values())
    owners = {form: sum(lemminflect.getAllLemmas(form).values(), ()) for form in guesses}
    return listed | {form for form, known in owners.items() if lemma in known or not known}


@cache
def russian() -> Any:
    """The morphological analyser."""
    import pymorphy3

    return pymorphy3.MorphAnalyzer()
