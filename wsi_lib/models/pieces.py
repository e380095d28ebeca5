"""A Hugging Face model's files and vocabulary: all that needs no weights."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from tokenizers import Tokenizer

from wsi_lib.errors import WsiError
from wsi_lib.models.hub import VOCABULARIES, full_name, holds, snapshot
from wsi_lib.text.tokens import plain
from wsi_lib.uses import Use

LONGEST_PIECE = 16  # characters; bounds how much of a long text is tokenised
LONGEST_TARGET = 16  # pieces


def tidy(text: str) -> str:
    """Text as models saw it in training: composed, unstressed, with ordinary spacing.

    >>> tidy("They  do n't mind , he said .")
    "They don't mind, he said."
    """
    text = plain(re.sub(r"\s+", " ", text))
    return re.sub(r" (?=[,.;:!?)]|n't\b|'(?:s|re|ve|ll|d|m)\b)|(?<=\() ", "", text)


class Pieces:
    """Turns text into the subword pieces of the model `name`, a hub id or a folder."""

    def __init__(self, name: str) -> None:
        self.name = name = full_name(name)
        self.folder, self.revision, version = Path(name).expanduser(), None, []
        if (self.folder / "config.json").is_file():
            files = sorted(path for path in self.folder.iterdir() if path.is_file())
            version = [(p.name, p.stat().st_size, p.stat().st_mtime_ns) for p in files]
        else:
            self.folder = snapshot(name)
            self.revision = self.folder.name
        #: Tells these files from any others, for cache keys.
        self.identity = [name, self.revision, version]

    @cached_property
    def tokenizer(self) -> Tokenizer:
        """The tokenizer, set to read "[MASK]" in a text as ordinary characters."""
        if not holds(self.folder, VOCABULARIES):
            raise WsiError(f"{self.name} has no tokenizer. Save one there, such as tokenizer.json.")
        try:
            if (self.folder / "tokenizer.json").is_file():  # spares importing transformers
                tokenizer = Tokenizer.from_file(str(self.folder / "tokenizer.json"))
            else:
                from transformers import AutoTokenizer

                tokenizer = AutoTokenizer.from_pretrained(self.folder).backend_tokenizer
        except Exception as error:  # the tokenizers library raises plain exceptions
            raise WsiError(
                f"Cannot use the tokenizer of {self.name}: it must be one that the tokenizers "
                "library can run, which gives the place of each piece."
            ) from error
        tokenizer.no_padding()
        tokenizer.no_truncation()
        tokenizer.encode_special_tokens = True
        return tokenizer

    @cached_property
    def start(self) -> int:
        """The piece that opens a sequence."""
        return self.tokenizer.encode("").ids[0]

    @cached_property
    def end(self) -> int:
        """The piece that closes a sequence."""
        return self.tokenizer.encode("").ids[-1]

    @cached_property
    def mask(self) -> int:
        """The piece that stands for a hidden word."""
        for piece, token in self.tokenizer.get_added_tokens_decoder().items():
            if token.content.lower() in ("[mask]", "<mask>"):
                return piece
        raise WsiError(f"{self.name} is not a masked language model: it has no mask token.")

    def pieces(self, text: str) -> list[int]:
        """The pieces of `text`, without the opening and closing ones."""
        return self.tokenizer.encode(tidy(text), add_special_tokens=False).ids

    def window(self, use: Use, width: int) -> tuple[list[int], list[int], list[int]]:
        """The pieces of the target and of at most `width` on each side: (left, target, right).

        A headless use has its first `2 * width` pieces on the left, and nothing else.
        """
        reach = width * LONGEST_PIECE
        if use.span is None:
            return self.pieces(use.text[: 2 * reach])[: 2 * width], [], []
        ids, (places,) = self.passage(use.text, [use.span], reach)
        first, last = places.start, places.stop
        before, after = ids[max(first - width, 0) : first], ids[last : last + width]
        return before, ids[first:last][:LONGEST_TARGET], after

    def passage(
        self, text: str, spans: Sequence[tuple[int, int]], reach: int
    ) -> tuple[list[int], list[range]]:
        """The pieces of `text`, and the places among them of each of `spans`.

        Only `reach` characters are read before the first span and after the last.
        """
        cuts = sorted({cut for span in spans for cut in span})
        done, shown, moved = max(cuts[0] - reach, 0), "", {}
        for cut in cuts:  # tidying changes lengths, so it stops wherever a span begins or ends
            shown = (shown + tidy(text[done:cut])).lstrip()
            moved[cut], done = len(shown), cut
        # One call for the whole text: most tokenizers treat a text's first word specially.
        shown += tidy(text[done : done + reach]).rstrip()
        encoding = self.tokenizer.encode(shown, add_special_tokens=False)
        starts, ends = [s for s, _ in encoding.offsets], [e for _, e in encoding.offsets]
        places = [(bisect_right(ends, moved[s]), bisect_left(starts, moved[e])) for s, e in spans]
        return encoding.ids, [range(*pair) for pair in places]

    def whole_words(self) -> tuple[NDArray[np.int64], list[str]]:
        """The pieces that begin a word and are all letters, with their spelling.

        Some are only a word's beginning: a frequency list tells those from real words.
        """
        ids = range(self.tokenizer.get_vocab_size())
        anchor = self.pieces("a")
        # Decoding after another word shows, for any tokenizer, whether a piece starts a word.
        texts = self.tokenizer.decode_batch([[*anchor, piece] for piece in ids])
        words = {i: text[2:] for i, text in enumerate(texts) if text[1:2] == " "}
        words = {i: word for i, word in words.items() if word.isalpha()}
        return np.array(list(words), dtype=np.int64), list(words.values())
