"""Raw corpora: collecting the uses of some words from running text or CoNLL-U, in a stream."""

import os
import random
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import chain, islice
from pathlib import Path

from wsi_lib.errors import WsiError
from wsi_lib.formats.files import lines
from wsi_lib.formats.readers import conllu
from wsi_lib.formats.readers.concordances import tag_pattern
from wsi_lib.formats.rows import Request, Row, Source, coarse_pos, excerpt, split_word, spread
from wsi_lib.progress import track
from wsi_lib.text.language import detect
from wsi_lib.text.targets import Span, find_targets, spotter
from wsi_lib.text.tokens import fold

#: The most characters kept on each side of a target, where a sentence is longer.
SIDE = 400
_SENTENCE_END = re.compile(
    r"(?<!\b[A-Z])(?<!\b(?:Mr|Ms|Dr|St|Mt|No|vs))(?<!\bMrs)(?<!\bProf)(?<!\.\w)"
    r"[.!?…]{1,5}[\"”’»)]{0,3}\s+(?![\sa-zа-я])|[。！？]"
)

Hit = tuple[str, int, str, Span]  # word, line, sentence, span
Words = dict[str, tuple[str, str]]  # name -> lemma, part of speech


def read_corpus(files: Sequence[Path], request: Request) -> Source:
    """Every use of the words, or for a frequent word a uniform sample, in the order of the text."""
    name = files[0].name if len(files) == 1 else f"the {len(files):,} files"
    if not request.words:
        raise WsiError(f"Name the word to collect from {name} with --word.")
    language, cap = request.language or detect(excerpt(_opening(files))), request.max_uses
    kept: dict[str, list[tuple[int, Row]]] = defaultdict(list)
    seen: Counter[str] = Counter()
    chance = {word: random.Random(f"{request.seed} {word}") for word in request.words}
    for order, (place, (word, line, text, span)) in enumerate(_hits(files, request, language)):
        seen[word] += 1
        # Reservoir sampling: the nth use replaces a kept one with probability cap / n.
        slot = seen[word] - 1 if seen[word] <= cap else chance[word].randrange(seen[word])
        if slot < cap:
            text, span = _window(text, span)
            extra = {"file": place, "line": str(line)}
            row = Row(line, text, word, str(seen[word]), span=span, extra=extra)
            kept[word][slot : slot + 1] = [(order, row)]
    if not seen:
        raise WsiError(f"No use of {request.words[0]!r} is in {name}.")
    note = f"Read as running text, with {seen.total():,} uses."
    if frequent := [word for word in seen if seen[word] > cap]:
        note += f" A random {cap:,} are kept for {', '.join(frequent[:5])}"
        note += f"{' and others' * (len(frequent) > 5)} (--max-uses, --seed)."
    rows = [row for _, row in sorted(chain(*kept.values()), key=lambda pair: pair[0])]
    return Source(rows, language, notes=[note], files=files)


def is_wrapped(head: Sequence[str]) -> bool:
    """Whether most lines end at a margin, in the middle of a sentence."""
    texts = [line.rstrip() for line in head if line.strip()]
    margin = sorted(map(len, texts))[len(texts) * 9 // 10] if texts else 0
    broken = [
        text.rstrip("\"”’»')")[-1:] not in ".!?…" and len(text) + len(after.split()[0]) > margin - 8
        for text, after in zip(texts, texts[1:], strict=False)
    ]
    return 30 <= margin <= 130 and 5 * sum(broken) > 2 * len(texts)


def _opening(files: Sequence[Path]) -> Iterator[str]:
    """The beginnings of a few files, far enough in to get past a preface in another language."""
    for file in spread(files, 5):
        head = [line[:200] for line in islice(lines(file), 500)]
        if conllu.is_conllu(file, head):
            head = [text for _, text, _ in islice(conllu.sentences(file), 50)]
        yield from head


def _hits(files: Sequence[Path], request: Request, language: str) -> Iterator[tuple[str, Hit]]:
    words = {word: split_word(word) for word in request.words}
    spot = lru_cache(maxsize=1 << 18)(spotter(words, language))
    folder = os.path.commonpath([file.absolute().parent for file in files])
    for file in track(files, "Collecting uses"):
        place, source = file.absolute().relative_to(folder).as_posix(), lines(file)
        head = list(islice(source, 300))
        if conllu.is_conllu(file, head):
            hits = _conllu_hits(file, words, spot, language)
        else:
            hits = _text_hits(_passages(head, source), words, spot, language)
        yield from ((place, hit) for hit in hits)


def _text_hits(
    passages: Iterable[tuple[int, str]], words: Words, spot: Callable, language: str
) -> Iterator[Hit]:
    for number, passage in passages:
        # Most passages lack the words, and a look-up per chunk is the quickest way to see it.
        if not any(map(spot, passage.split())):
            continue
        start = 0
        for end in [*(stop.end() for stop in _SENTENCE_END.finditer(passage)), len(passage)]:
            sentence, start = passage[start:end], end
            for word in sorted(set(chain(*map(spot, sentence.split())))):
                line, last = number, 0
                for span in find_targets(sentence, words[word][0], language, words[word][1]):
                    line, last = line + sentence.count("\n", last, span[0]), span[0]
                    yield word, line, sentence, span
            number += sentence.count("\n")


def _passages(head: list[str], rest: Iterable[str]) -> Iterator[tuple[int, str]]:
    """Each line with its number, or each paragraph if lines are wrapped, without any tags."""
    tags = tag_pattern(head)
    wrapped = not tags and is_wrapped(head)
    numbered = all(re.match(r"\d+\t", line) for line in head)  # as in the Leipzig corpora
    held: list[str] = []
    number = 1
    for line in chain(head, rest, [""]):
        held.append(line.partition("\t")[2] if numbered else line)
        if (
            not wrapped
            or not line.strip()
            or (len(held) > 100 and line.endswith(".\n"))
            or held[999:]
        ):
            passage, held = "".join(held), []
            yield number, tags.sub("", passage) if tags else passage
            number += passage.count("\n")


def _conllu_hits(file: Path, words: Words, spot: Callable, language: str) -> Iterator[Hit]:
    """Trust the file's lemmas and tags. Phrases, and files without lemmas, are searched by form."""
    spelling = str if language == "de" else fold
    named = defaultdict(list)
    for word, (lemma, _) in words.items():
        named[spelling(lemma)].append(word)
    phrases = any(" " in lemma for lemma, _ in words.values())
    for number, text, tokens in conllu.sentences(file):
        lemmatised = any(lemma != "_" for lemma, _, _ in tokens)
        for lemma, tag, span in tokens:
            for word in named.get(spelling(lemma), ()):
                if words[word][1] in ("", coarse_pos(tag)):
                    yield word, number, text, span
        if phrases or not lemmatised:
            hits = _text_hits([(number, text)], words, spot, language)
            yield from (hit for hit in hits if not lemmatised or " " in words[hit[0]][0])


def _window(sentence: str, span: Span) -> tuple[str, Span]:
    """The sentence around a target with single spaces, cut between words if it is very long."""
    start, end = span
    left, right = sentence[max(start - SIDE, 0) : start], sentence[end : end + SIDE]
    left = left.split(" ", 1)[-1] if start > SIDE else left
    right = right.rsplit(" ", 1)[0] if end + SIDE < len(sentence) else right
    left, target, right = (re.sub(r"\s+", " ", part) for part in (left, sentence[start:end], right))
    return left + target + right, (len(left), len(left) + len(target))
