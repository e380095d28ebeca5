"""The tokens of a sentence of raw text, each with its likeliest lemma.

A form is looked up once. Context is asked only where it decides: the Hanover Tagger tells English
*saw* from *saw*, and a German verb is joined to the particle that ends its clause.
"""

import re
from collections.abc import Sequence
from functools import cache, lru_cache
from typing import Any, NamedTuple

import regex

from wsi_lib.text.lemmas import GERMAN_PARTICLES, english_lemmas, is_known, lemmatise, russian
from wsi_lib.text.pos import coarse_pos
from wsi_lib.text.tokens import WORD, Span, plain

_TOKEN = regex.compile(
    rf"\d+(?:[.,]\d+)+|{WORD.pattern}(?:(?<=n)['’]t\b)?|(?<=\w)['’](?:s|d|ll|m|re|ve)\b|\S"
)
_BEFORE_CAPITAL = frozenset('!?:"“„«»‘—–')
_AFTER_CLAUSE = frozenset([*'.,;:!?"“”«»()–—', "", "und", "oder", "als", "wie"])
_RUSSIAN_POS = {"NOUN": "n", "VERB": "v", "INFN": "v", "PRTF": "v", "PRTS": "v", "GRND": "v"}
_RUSSIAN_POS |= {"ADJF": "j", "ADJS": "j", "COMP": "j", "ADVB": "r"}


class Reading(NamedTuple):
    """What a token is taken for. A name keeps its capital.

    `pos` is `n`, `v`, `j`, `r` or empty. `content` is false for names, numbers, punctuation and
    words tagged as function words. `rivals` are other lemmas that the form may well have.
    """

    lemma: str
    pos: str = ""
    content: bool = False
    rivals: tuple[str, ...] = ()


class Token(NamedTuple):
    """A token's place in its sentence, and its line if the file has one for each token."""

    span: Span
    reading: Reading
    line: int = 0


def analyse(sentence: str, language: str) -> list[Token]:
    """The words, numbers and punctuation of `sentence`.

    >>> [token.reading.lemma for token in analyse("Harding saw the saws.", "en")]
    ['Harding', 'see', 'the', 'saw', '.']
    """
    found = list(_TOKEN.finditer(sentence))
    forms = [token[0] for token in found]
    readings = []
    for at, form in enumerate(forms):
        opening = at == 0 or forms[at - 1] in _BEFORE_CAPITAL
        choices = _readings(form, language, opening and not form.islower())
        readings.append(_by_context(choices, forms, at) if choices[1:] else choices[0])
        if language == "en" and form.istitle() and _follows_name(forms, readings, at):
            readings[at] = Reading(form)  # Mr Banks is no plural
    if language == "de":
        join_particles(forms, readings)
    return [Token(token.span(), reading) for token, reading in zip(found, readings, strict=True)]


def is_alphabetic(word: str) -> bool:
    """Whether it is one word without digits."""
    return bool(WORD.fullmatch(word)) and not any(map(str.isdigit, word))


@lru_cache(maxsize=1 << 17)
def _readings(form: str, language: str, opening: bool) -> tuple[Reading, ...]:
    """One reading, or several for the context to choose from. `opening` explains a capital."""
    if not is_alphabetic(form := plain(form)):
        return (Reading(form),)
    if language == "de":
        return (_german(form, opening),)
    lower = form.lower()
    if form != lower and not (opening and is_known(lower, language)):
        # A name, but it may be made of words: the Banks of England, WAR ENDS.
        return (Reading(form, rivals=(lemmatise(lower, language, "n"),)),)
    if language == "en":
        return _english(lower)
    if language == "ru":
        return (_russian(lower),)
    return (Reading(lemmatise(lower, language), "", True, (lower,)),)


def _english(word: str) -> tuple[Reading, ...]:
    if not (lemmas := english_lemmas(word)):
        # Not in the dictionary: any regular ending may come off, with an e or a doubled letter.
        stem = re.sub(r"(?:ing|ed|es)$", "", word)
        stems = (stem, f"{stem}e", stem[:-1]) if stem != word else (word.removesuffix("s"),)
        return (Reading(lemmatise(word, "en"), "", True, (word, *stems)),)
    if len(set(lemmas.values())) == 1:
        pos = next(iter(lemmas)) if len(lemmas) == 1 else ""
        return (Reading(lemmatise(word, "en"), pos, True, (word,)),)
    return tuple(Reading(lemma, pos, True, (word,)) for pos, lemma in lemmas.items())


def _russian(word: str) -> Reading:
    parses = russian().parse(word)
    likely = (parse.normal_form for parse in parses if 3 * parse.score >= parses[0].score)
    pos = _RUSSIAN_POS.get(parses[0].tag.POS, "")
    return Reading(parses[0].normal_form, pos, bool(pos), (word, *likely))


def _german(form: str, opening: bool) -> Reading:
    lemma, tag = _tagger("ger").analyze(form[:60], casesensitive=not opening)
    pos = coarse_pos(re.sub(r"\W", "", tag))
    spellings = (form, form.lower()) if opening or form.isupper() else (form,)
    content = bool(pos) and (pos != "n" or is_known(form, "de"))  # the tagger knows few names
    return Reading(lemma, pos, content, (*spellings, *(lemmatise(s, "de") for s in spellings)))


def _follows_name(forms: Sequence[str], readings: Sequence[Reading], at: int) -> bool:
    last = at - 2 if forms[at - 1] == "." else at - 1
    return last >= 0 and forms[last].istitle() and (last < at - 1 or not readings[last].content)


def _by_context(choices: Sequence[Reading], forms: Sequence[str], at: int) -> Reading:
    """The reading with the part of speech that the tagger gives, seeing a few words around."""
    before = forms[max(at - 3, 0) : at]
    pos = _pos(" ".join([*before, *forms[at : at + 3]]), len(before))
    return next((choice for choice in choices if choice.pos == pos), choices[0])


@lru_cache(maxsize=1 << 17)  # the commonest words are counted in one pass and drawn in another
def _pos(window: str, at: int) -> str:
    forms = [form[:30] for form in window.replace("’", "'").split(" ")]
    return coarse_pos(_tagger("en").tag_sent([*forms, "."], taglevel=0)[at])


def join_particles(forms: Sequence[str], readings: list[Reading]) -> None:
    """Give *nimmt … auf* the lemma *aufnehmen*, if the particle ends a clause."""
    for at, (particle, after) in enumerate(zip(forms, [*forms[1:], ""], strict=True)):
        if particle not in GERMAN_PARTICLES or after not in _AFTER_CLAUSE:
            continue
        for back in reversed(range(max(at - 40, 0), at)):
            verb = particle + readings[back].lemma
            is_inserted = forms[back + 1] == "," and "," in forms[:back]  # fing, wie er sagte, an
            if not is_inserted and _is_finite(forms[back]) and is_known(verb, "de"):
                readings[back], readings[at] = Reading(verb, "v", True), Reading(particle)
                break


@lru_cache(maxsize=1 << 16)
def _is_finite(form: str) -> bool:
    tags = _tagger("ger").tag_word(form[:60], cutoff=3, casesensitive=False)
    return any(tag.endswith(("(FIN)", "(IMP)")) for tag, _ in tags)


@cache
def _tagger(model: str) -> Any:
    from importlib.resources import files

    from HanTa.HanoverTagger import HanoverTagger

    # By its full path: a bare name is first sought, and unpickled, in the working folder.
    return HanoverTagger(str(files("HanTa") / f"morphmodel_{model}.pgz"))
