"""Sense vectors for many words at once: one pass over a sentence serves every word in it."""

import tempfile
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from wsi_lib.errors import WsiError
from wsi_lib.methods.auto.recipes import Recipe, recipe_for
from wsi_lib.methods.auto.views import Learnt, Part, sense_part
from wsi_lib.methods.workers import Workers
from wsi_lib.models.adapter import adapter_folder, load_adapter
from wsi_lib.models.cache import cached
from wsi_lib.models.pieces import LONGEST_PIECE, LONGEST_TARGET
from wsi_lib.paths import cache_dir
from wsi_lib.substitutes.contexts import around_target
from wsi_lib.text.tokens import Span
from wsi_lib.uses import Use, Uses, joined

Sentence = tuple[str, list[Span]]
Stored = NDArray[np.float16]

LONGEST_PASSAGE = 96  # pieces
_BLOCK = 500  # sentences in one cache entry, and in one task


@dataclass(frozen=True, eq=False)
class Given:
    """A view whose work is done: `vectors` holds a row for each of `uses`, by `model`."""

    model: str
    uses: Uses
    vectors: Stored

    def parts(self, uses: Uses) -> Iterator[Part]:
        """The vectors of those of them that are wanted."""
        rows = {id_: row for row, id_ in enumerate(self.uses.ids)}
        yield sense_part(self.vectors[[rows[id_] for id_ in uses.ids]])

    def recipe(self) -> Recipe:
        """The default method's recipe, with these vectors in place of its model."""
        recipe = recipe_for(self.uses, "auto", self.model)
        return replace(recipe, blend=replace(recipe.blend, views=(self,)))


def learnt_view(uses: Uses, model: str | None) -> Learnt:
    """How the default method reads this word, which must be with an adapter."""
    if model and not adapter_folder(model):
        raise WsiError(f"This needs an adapter, such as wsi train makes, and {model} is none.")
    view = recipe_for(uses, "auto", model).blend.views[0]
    if not isinstance(view, Learnt):
        raise WsiError(f"This needs the word in its texts, and most of {uses.word!r}'s lack it.")
    return view


def passages(
    pieces: list[int], targets: Sequence[range], window: int
) -> Iterator[tuple[list[int], list[range]]]:
    """Cut a sentence so that each of its `targets`, in order, has `window` pieces on each side.

    Targets whose windows touch share a passage, as long as it stays short.

    >>> list(passages(list(range(20)), [range(3, 4), range(5, 6), range(18, 19)], window=1))
    [([2, 3, 4, 5, 6], [range(1, 2), range(3, 4)]), ([17, 18, 19], [range(1, 2)])]
    """
    groups: list[list[range]] = []
    for target in (target[:LONGEST_TARGET] for target in targets):
        touches = groups and target.start - groups[-1][-1].stop <= 2 * window
        if touches and target.stop - groups[-1][0].start <= LONGEST_PASSAGE - 2 * window:
            groups[-1].append(target)
        else:
            groups.append([target])
    for group in groups:
        first, last = max(group[0].start - window, 0), max(t.stop for t in group) + window
        yield pieces[first:last], [range(t.start - first, t.stop - first) for t in group]


def sentence_vectors(view: Learnt, sentences: Sequence[Sentence]) -> Stored:
    """The two vectors of each span of each sentence, in order."""
    encoder = load_adapter(view.model)
    cut: list[tuple[list[int], list[range]]] = []
    for text, spans in sentences:
        pieces, targets = encoder.base.passage(text, spans, view.window * LONGEST_PIECE)
        cut += passages(pieces, targets, view.window)
    return encoder.vectors(cut, view.window).astype(np.float16)


def by_sentence(uses: Sequence[Use]) -> tuple[list[Sentence], list[int]]:
    """The sentences of `uses` with their spans, and the position of the use at each span."""
    found = defaultdict(list)
    for position, use in enumerate(uses):
        assert use.span
        found[use.text].append((use.span, position))
    in_order = [sorted(own) for own in found.values()]
    sentences = [(text, [s for s, _ in own]) for text, own in zip(found, in_order, strict=True)]
    return sentences, [position for own in in_order for _, position in own]


def read_words(words: Sequence[Uses], view: Learnt, workers: Workers) -> Iterator[Given]:
    """Each word with its vectors. They wait on disk until the last sentence has been read."""
    uses = [u if u.span else joined(*around_target(u, word)) for word in words for u in word]
    sentences, positions = by_sentence(uses)
    blocks = [sentences[start : start + _BLOCK] for start in range(0, len(sentences), _BLOCK)]
    width = len(load_adapter(view.model).centre)
    size = 2 * width * np.float16().nbytes
    cache_dir().mkdir(parents=True, exist_ok=True)  # the system's temporary folder may be memory
    with tempfile.TemporaryFile(dir=cache_dir()) as file:
        places = iter(positions)
        for vectors in workers.map(read_block, view, blocks, "Blocks of sentences", len(blocks)):
            for vector, place in zip(vectors, places, strict=False):
                file.seek(place * size)
                file.write(vector.tobytes())
        file.seek(0)
        for word in words:
            vectors = np.frombuffer(file.read(len(word) * size), np.float16)
            yield Given(view.model, word, vectors.reshape(len(word), 2, width))


def read_block(view: Learnt, sentences: Sequence[Sentence]) -> Stored:
    """`sentence_vectors`, from the cache if they are there."""
    signature = load_adapter(view.model).signature
    key = ["senses and contexts", signature, view.window, LONGEST_PASSAGE, sentences]
    return cached(key, lambda: {"sense": sentence_vectors(view, sentences)})["sense"]
