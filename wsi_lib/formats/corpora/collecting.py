"""Collecting the uses of some words, or of the commonest, from a corpus of any size."""

import random
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import lru_cache, partial
from itertools import chain, groupby
from pathlib import Path

from wsi_lib.errors import WsiError
from wsi_lib.formats.corpora.sentence import Sentence
from wsi_lib.formats.corpora.stream import Job, corpus_format, gather, opening
from wsi_lib.formats.rows import Request, Row, Source, some, split_word
from wsi_lib.text.language import guess_language
from wsi_lib.text.lemmas import lemmatise
from wsi_lib.text.stopwords import is_function_word
from wsi_lib.text.targets import find_targets, is_literal, is_whole, spellings, spotter
from wsi_lib.text.tokens import UNSPACED, WORD, Span, fold

#: How many uses of a word are drawn, unless the user says.
CAP = 1000
#: A sentence of more than `LONGEST` characters is cut to `SIDE` on each side of the target.
LONGEST, SIDE = 1000, 400

Hit = tuple[str, Sentence, Span]


def read_corpus(files: Sequence[Path], request: Request) -> Source:
    """Every use of the words, or for a frequent word a uniform sample, in the order of the text."""
    name = files[0].name if len(files) == 1 else f"the {len(files):,} files"
    if not (request.words or request.top):
        raise WsiError(f"Name the word to collect from {name} with --word.")
    language, doubts = request.language, list[str]()
    if not language:
        language, doubts = guess_language(opening(files))
    each = partial(gather, files=files, language=language, scheduler=request.scheduler)
    if request.top:
        find = partial(_top_hits, lemmas=_commonest(each(_tally), request.top, language))
    elif request.exact:
        find = partial(_exact_hits, words=request.words)
    else:
        find = partial(_hits, words=request.words, language=language)
    hits = each(partial(_without_tokens, find))
    values = each(partial(_values, request.by)) if request.by else ()
    rows, counts = _sample(hits, request, request.groups(set(values) - {""}))
    if not rows:
        wanted = repr(request.words[0]) if request.words else "a content word"
        raise WsiError(f"No use of {wanted} is in {name}.")
    total = counts.total()
    note = f"Read as {corpus_format(files[0])}, with {total:,} use{'s' * (total > 1)}."
    kept = Counter(row.word for row in rows)
    if drawn := [f"{w} {kept[w]:,} of {n:,}" for w, n in counts.most_common() if n > kept[w]]:
        within = f" within each group by {request.by}" if request.by else ""
        note += f" Drawn at random{within} (--max-uses, --seed): {some(drawn, 20)}."
    return Source(rows, language, notes=[note, *doubts], files=files, frequencies=counts)


def _sample(
    hits: Iterable[Hit], request: Request, groups: Mapping[str, str]
) -> tuple[list[Row], Counter[str]]:
    """Reservoir sampling: the nth hit of a word in a group is kept with probability cap / n."""
    cap = request.max_uses or CAP
    counts: Counter[str] = Counter()
    seen: Counter[tuple[str, str]] = Counter()
    kept: dict[tuple[str, str], list[tuple[int, Row]]] = defaultdict(list)
    chance: dict[str, random.Random] = {}
    last, group, extra = None, "", {}
    for order, (word, sentence, span) in enumerate(hits):
        if sentence is not last:
            last, extra = sentence, {"file": "", "line": str(sentence.line), **sentence.about}
            group = groups.get(value := _value(sentence, request.by), value)
        if word not in chance:
            chance[word] = random.Random(f"{request.seed} {word}")
        counts[word] += 1
        n = seen[word, group] = seen[word, group] + 1
        if (slot := n - 1 if n <= cap else chance[word].randrange(n)) < cap:
            text, span = window(sentence.text, span)
            row = Row(sentence.line, text, word, str(counts[word]), span=span, extra=extra)
            kept[word, group][slot : slot + 1] = [(order, row)]
    return [row for _, row in sorted(chain(*kept.values()), key=lambda pair: pair[0])], counts


def _value(sentence: Sentence, column: str) -> str:
    named = (
        value for name, value in sentence.about.items() if name.casefold() == column.casefold()
    )
    return next(named, "") if column else ""


def _values(column: str, sentences: Iterable[Sentence]) -> set[str]:
    return {_value(sentence, column) for sentence in sentences}


def _tally(sentences: Iterable[Sentence]) -> Iterator[tuple[Counter[str], set[str]]]:
    """The count of each content lemma, and those that are known to be nouns."""
    counts: Counter[str] = Counter()
    nouns: set[str] = set()
    for sentence in sentences:
        if (language := sentence.language) in UNSPACED and sentence.given is None:
            raise WsiError("This language has no spaces between words. Give a tagged corpus.")
        readings = [token.reading for token in sentence.tokens if token.reading.content]
        counts.update(reading.lemma for reading in readings)
        nouns.update(it.lemma for it in readings if language == "ru" and it.pos == "n")
    yield counts, nouns


def _commonest(tallies: Iterable[tuple[Counter[str], set[str]]], n: int, language: str) -> set[str]:
    """The `n` commonest content lemmas. A stop list does not hold back a known noun."""
    counts: Counter[str] = Counter()
    nouns: set[str] = set()
    for own_counts, own_nouns in tallies:
        counts.update(own_counts)
        nouns |= own_nouns
    ranked = (lemma for lemma, _ in counts.most_common())
    return set([w for w in ranked if w in nouns or not is_function_word(w, language)][:n])


def _without_tokens(find: Job[Hit], sentences: Iterable[Sentence]) -> Iterator[Hit]:
    """Tokens would take as long to send from a worker as they took to find."""
    for sentence, hits in groupby(find(sentences), key=lambda hit: hit[1]):
        bare = replace(sentence, given=None)
        yield from ((word, bare, span) for word, _, span in hits)


def _top_hits(sentences: Iterable[Sentence], lemmas: set[str]) -> Iterator[Hit]:
    for sentence in sentences:
        for span, reading, _ in sentence.tokens:
            if reading.content and reading.lemma in lemmas:
                yield reading.lemma, sentence, span


def _exact_hits(sentences: Iterable[Sentence], words: Sequence[str]) -> Iterator[Hit]:
    """The words as they are typed. One in lower case may also open a sentence."""
    for sentence in sentences:
        text = sentence.text
        for word in words:
            spans = spellings(text, word) if word in text else []
            if word[0].islower() and text.startswith(word[0].upper() + word[1:]):
                spans.insert(0, (0, len(word)))
            yield from ((word, sentence, span) for span in spans if is_whole(text, span))


def _hits(sentences: Iterable[Sentence], words: Sequence[str], language: str) -> Iterator[Hit]:
    """A single word is sought among the tokens' lemmas, and a phrase by its forms."""
    parts = {word: split_word(word) for word in words}
    phrases = {w for w, (it, _) in parts.items() if is_literal(it) or not WORD.fullmatch(it)}
    named = defaultdict(list)
    for word, (lemma, _) in parts.items():
        usual = lemmatise(lemma, language)
        is_noun = lemma.islower() and fold(usual) == fold(lemma)  # German bank means Bank
        named[_key(usual if is_noun else lemma, language)].append(word)
    tagged = [word for word in words if parts[word][1]]
    spot = lru_cache(maxsize=1 << 18)(spotter(parts, language))
    for sentence in sentences:
        raw = sentence.given is None
        if raw and tagged:
            raise WsiError(
                f"{tagged[0]!r} names a part of speech, and {sentence.about['file']} has no tags.\n"
                f"Ask for {parts[tagged[0]][0]!r}, or give a tagged corpus such as CoNLL-U."
            )
        # Most sentences lack the words, and a look-up for each chunk is the quickest way to see it.
        likely = set(chain(*map(spot, sentence.text.split()))) if raw or phrases else set()
        found: list[tuple[Span, str]] = []
        for span, reading, _ in sentence.tokens if likely - phrases or not raw else ():
            keys = {_key(lemma, language) for lemma in (reading.lemma, *reading.rivals)}
            for word in (word for key in keys for word in named.get(key, ())):
                if parts[word][1] in ("", reading.pos) and not (raw and word in phrases):
                    found.append((span, word))
        for word in likely & phrases:
            found += [(at, word) for at in find_targets(sentence.text, parts[word][0], language)]
        yield from ((word, sentence, span) for span, word in sorted(set(found)))


def _key(lemma: str, language: str) -> str:
    """The spelling for comparisons. Only in German does a capital make another word."""
    return ("^" if language == "de" and lemma[:1].isupper() else "") + fold(lemma)


def window(sentence: str, span: Span) -> tuple[str, Span]:
    """The sentence itself or, if it is very long, whole words on each side of the target."""
    if len(sentence) <= LONGEST:
        return sentence, span
    start, end = span
    left, right = sentence[max(start - SIDE, 0) : start], sentence[end : end + SIDE]
    left = left.split(" ", 1)[-1] if start > SIDE else left
    right = right.rsplit(" ", 1)[0] if end + SIDE < len(sentence) else right
    return left + sentence[start:end] + right, (len(left), len(left) + end - start)
