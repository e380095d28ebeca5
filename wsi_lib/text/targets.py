"""Finding the target word in its context, by its lemma or by its spelling."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from functools import lru_cache

import regex

from wsi_lib.text.lemmas import GERMAN_PARTICLES, LISTED, forms, is_form, lemmatise
from wsi_lib.text.tokens import WORD, Span, fold

_UNSPACED = regex.compile(r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Hangul}\p{Thai}]")
_MOST_BETWEEN = 3  # words inside a split phrase, as in "gave the whole thing up"
_NEGATION = re.compile(r"(?<=n)['’]t\b", re.IGNORECASE)  # "won't" is no form of win
_SEPARABLE = re.compile(rf"({'|'.join(sorted(GERMAN_PARTICLES, reverse=True))})(\w{{2,}}n)")
# An English verb, its object and its particle: "gave it up", "gave the plan up", but not "gave
# money to prop up" or "gave a talk up the hill".
_PARTICLE = re.compile(r"\w+ (?:up|down|out|off|away|back|in|on|over|around|apart|aside|together)")
_PRONOUN = re.compile(r"(?:it|them|him|her|me|us|you|this|that|\w+sel(?:f|ves))(?: all)?")
_NO_OBJECT = re.compile(r"\b(?:to|and|or|but|of|in|on|at|for|with|by|from|as|is|was|are|were)\b")
_PREPOSITION = re.compile(r"(?:in|on|over|around) \w|\w+ (?:the|an?|his|her|its|their|my|our)\b")
_MARK = re.compile(
    r"<(?P<name>\w{1,20})(?: [^<>]{0,200})?>(?P<tag>[^<>]{1,80})</(?P=name)>"
    r"|\[(?P<label>\w{1,20})\](?P<labelled>[^\[\]]{1,80})\[/(?P=label)\]"
    r"|\[{1,2}(?P<square>[^\[\]]{1,80})\]{1,2}"
    r"|<{1,3}(?P<angles>[^<>/=]{3,80}|(?<=<<)[^<>]{1,2})>{1,3}"
    r"|\{{1,2}(?P<curly>[^{}]{1,80})\}{1,2}"
    r"|(?<!\w)(?P<fence>\*{1,2}|_{1,2})(?P<fenced>[^*_\s][^*_]{0,80})(?P=fence)",
    re.IGNORECASE,
)


def find_targets(text: str, lemma: str, language: str, pos: str = "") -> Iterator[Span]:
    """Every form of `lemma` (a word or a phrase) in `text`, from left to right."""
    if is_literal(lemma):
        return (found.span() for found in re.finditer(re.escape(lemma), text, re.IGNORECASE))
    pos = pos if WORD.fullmatch(lemma) else ""
    between = _MOST_BETWEEN if language == "en" and _PARTICLE.fullmatch(lemma) else 0
    spans = _phrases(text, lemma, lambda token, part: is_form(token, part, language, pos), between)
    return (span for span in spans if not between or _is_phrasal(text, span))


def find_target(text: str, lemma: str, language: str, pos: str = "") -> Span | None:
    """The first form of `lemma` in a text that is said to hold one, or None.

    Failing a proper form, it takes one of another part of speech, letter case or inflection,
    or a phrase with a few words inside it.

    >>> find_target("The party started at the art school.", "art", "en")
    (25, 28)
    >>> find_target("She gave it up.", "give up", "en")
    (4, 14)
    """
    if (span := next(find_targets(text, lemma, language, pos), None)) or is_literal(lemma):
        return span

    def resembles(token: str, part: str) -> bool:
        names = part, part.swapcase()[0] + part[1:], lemmatise(part, language)
        # A lemmatiser that gives one lemma per form misses some, so a short ending will do.
        ending = fold(token).removeprefix(fold(part))
        close = language not in LISTED and len(ending) <= min(2, len(token) - 3)
        return close or any(is_form(token, name, language) for name in names)

    span = next(_phrases(text, lemma, resembles, _MOST_BETWEEN), None)
    if not span and language == "de" and (parts := _SEPARABLE.fullmatch(lemma)):
        span = next(find_targets(text, parts[2], language), None)  # "fängt morgen an"
        return span if span and parts[1] in WORD.findall(text, span[1]) else None
    return span


def spotter(words: Mapping[str, tuple[str, str]], language: str) -> Callable[[str], list[str]]:
    """A quick test of which `words` (name -> lemma, part of speech) may begin in a text.

    Its time does not grow with the number of words.

    >>> spotter({"mouse.n": ("mouse", "n"), "give up": ("give up", "")}, "en")("Mice gave way.")
    ['mouse.n', 'give up']
    """
    literal = {word: lemma.split()[0] for word, (lemma, _) in words.items() if is_literal(lemma)}
    index = defaultdict(list)
    for word, (lemma, pos) in words.items():
        if word not in literal:
            first, *rest = WORD.findall(lemma)
            for form in forms(first, language, "" if rest else pos):
                index[form].append(word)
            if language == "de" and (parts := _SEPARABLE.fullmatch(lemma)):
                index[fold(parts[2])].append(word)

    def spot(text: str) -> list[str]:
        tokens = WORD.findall(text)
        if language not in LISTED:
            tokens += [lemmatise(token, language) for token in tokens]
        found = [word for token in tokens for word in index.get(fold(token), ())]
        return found + [word for word, start in literal.items() if start.lower() in text.lower()]

    return spot


def marked(text: str) -> list[str]:
    """What stands inside each mark: `[bank]`, `<head>bank</head>`, `<<< bank >>>`, `*bank*`."""
    return [mark[mark.lastgroup or 0].strip() for mark in _MARK.finditer(text)]


def unmark(text: str, accept: Callable[[str], object] = bool) -> tuple[str, Span] | None:
    """`text` without a mark around something that `accept` allows, and the target's span.

    The first `<head>` counts, or else the first mark of any kind.

    >>> unmark("We sat on the [bank].")
    ('We sat on the bank.', (14, 18))
    """
    for mark in sorted(_MARK.finditer(text), key=lambda mark: mark["name"] != "head"):
        if accept(target := mark[mark.lastgroup or 0].strip()):
            left, right = text[: mark.start()], text[mark.end() :]
            return left + target + right, (len(left), len(left) + len(target))
    return None


def is_whole(text: str, span: Span) -> bool:
    """Whether `span` lies in `text` and neither cuts a word nor includes white space at an end."""
    start, end = span
    if not 0 <= start < end <= len(text) or text[start].isspace() or text[end - 1].isspace():
        return False
    joints = (text[cut - 1 : cut + 1] for cut in span if 0 < cut < len(text))
    return not any(WORD.fullmatch(pair) and not _UNSPACED.search(pair) for pair in joints)


def spellings(text: str, target: str) -> list[Span]:
    """Every place where `text` has exactly `target`: first as a whole word, then inside others."""
    starts = (found.start() for found in re.finditer(f"(?={re.escape(target)})", text))
    spans = [(start, start + len(target)) for start in starts]
    return sorted(spans, key=lambda span: not is_whole(text, span))


def occurrence(text: str, span: Span | None) -> int:
    """Which of the target's `spellings` the span is, from 1. Unlike offsets it survives edits."""
    return spellings(text, text[span[0] : span[1]]).index(span) + 1 if span else 1


@lru_cache(maxsize=1 << 14)
def is_literal(lemma: str) -> bool:
    """Whether it is sought as it stands: Chinese has no spaces to cut at, and C++ is no word."""
    words = list(WORD.finditer(lemma))
    is_words = words and (words[0].start(), words[-1].end()) == (0, len(lemma))
    return not is_words or bool(_UNSPACED.search(lemma))


def _is_phrasal(text: str, span: Span) -> bool:
    """Whether the verb and particle are side by side, or have only an object between them."""
    _, *between, particle = WORD.findall(text[slice(*span)].lower())
    if not between or _PRONOUN.fullmatch(" ".join(between)):
        return True
    governs = _PREPOSITION.match(text, span[1] - len(particle))
    return not governs and not _NO_OBJECT.search(" ".join(between))


def _phrases(
    text: str, lemma: str, matches: Callable[[str, str], bool], between: int
) -> Iterator[Span]:
    """Where the words of `lemma` match in order, with at most `between` others among them."""
    first, *rest = WORD.findall(lemma)
    for token in WORD.finditer(text):
        if not matches(token[0], first) or (not rest and _NEGATION.match(text, token.end())):
            continue
        end, wanted, spare = token.end(), list(rest), between
        while wanted and spare >= 0 and (following := WORD.search(text, end)):
            gap = text[end : following.start()].strip().replace("’", "'")
            if gap not in "-_‐‑" and gap not in lemma.replace("’", "'"):
                break
            end = following.end()
            if matches(following[0], wanted[0]):
                del wanted[0]
            else:
                spare -= 1
        if not wanted:
            yield token.start(), end
