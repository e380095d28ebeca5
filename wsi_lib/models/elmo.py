"""ELMo as a pair of one-sided models, as in Arefyev et al. (2019), from the original files.

SymPatternWSI drops the softmax bias. We keep it, since fusion needs true probabilities.
"""

from collections.abc import Sequence
from functools import cached_property, lru_cache
from pathlib import Path

import numpy as np
import regex
import torch
from numpy.typing import NDArray
from torch import Tensor

from wsi_lib.errors import WsiError
from wsi_lib.models import elmo_files
from wsi_lib.models.device import device
from wsi_lib.models.elmo_network import Network
from wsi_lib.models.sides import Direction
from wsi_lib.paths import cache_dir, download
from wsi_lib.progress import track
from wsi_lib.text.tokens import plain

ADDRESS = "https://s3-us-west-2.amazonaws.com/allennlp/models/elmo/2x4096_512_2048cnn_2xhighway/"
FILE_NAMES = (
    "elmo_2x4096_512_2048cnn_2xhighway_options.json",
    "elmo_2x4096_512_2048cnn_2xhighway_weights.hdf5",
    "elmo_2x4096_512_2048cnn_2xhighway_softmax_weights.hdf5",
    "vocab-2016-09-10.txt",
)

#: Substitutes come from this many of the most frequent entries, as in SymPatternWSI.
CANDIDATES = 50_000

_TOKEN = regex.compile(
    r"""\d+(?:[.,:]\d+)+ | (?:\p{L}\.){2,}      # 1,000.5 and U.S.
      | \w+(?:-\w+)* | '(?i:s|t|d|m|re|ve|ll)\b
      | \.{2,} | -- | \S""",
    regex.VERBOSE,
)
_STRAIGHT_QUOTES = str.maketrans("‘’“”", "''\"\"")


def elmo_tokens(text: str) -> list[str]:
    """Words in their own case, punctuation and clitics: ELMo was trained on all three.

    >>> elmo_tokens("The U.S. bank’s well-known fee: $1,000.")
    ['The', 'U.S.', 'bank', "'s", 'well-known', 'fee', ':', '$', '1,000', '.']
    """
    return _TOKEN.findall(plain(text).translate(_STRAIGHT_QUOTES))


class Elmo:
    """A `OneSidedModel` with a true forward and a true backward language model."""

    #: LexSubGen's value for the English ELMo. We have not tuned it.
    temperature = 0.1

    def __init__(self, files: elmo_files.ElmoFiles) -> None:
        self.files = files
        self.signature = ["elmo", 1, files.stamp]
        self.sizes = elmo_files.read_architecture(files)
        self.network = Network(files, self.sizes)
        self._vocabulary = elmo_files.read_vocabulary(files, self.sizes.dim)
        frequent = enumerate(self._vocabulary[:CANDIDATES])
        self._rows = [row for row, word in frequent if len(word) > 1 and word[0].isalpha()]
        self.words = [self._vocabulary[row] for row in self._rows]
        if not self.words:
            raise WsiError(f"{files.vocabulary} has no word that could be a substitute.")

    @property
    def embeddings(self) -> Tensor:
        """Each candidate's row of the softmax weights, which both directions share."""
        return self._head[0]

    def embed(self, target: str) -> Tensor:
        """The mean output embedding of the target's tokens in the whole vocabulary.

        With no known token it is 0, so that equation 4 prefers no word.
        """
        row_of = self._row_of
        tokens = [token if token in row_of else token.lower() for token in elmo_tokens(target)]
        rows = [row_of[token] for token in tokens if token in row_of]
        found = [elmo_files.read_softmax(self.files, slice(row, row + 1))[0][0] for row in rows]
        mean = np.mean(found, axis=0) if found else np.zeros(self.sizes.dim)
        return self.embeddings.new_tensor(mean)

    def states(
        self, contexts: Sequence[str], direction: Direction, window: int
    ) -> NDArray[np.float32]:
        """The top LSTM's output after the `window` tokens next to each gap."""
        near = slice(-window, None) if direction == "forward" else slice(window)
        sequences = [elmo_tokens(context)[near] for context in contexts]
        return self.network.read(sequences, direction).cpu().numpy()

    def log_probs(
        self, states: NDArray[np.float32], direction: Direction, bias: bool = True
    ) -> Tensor:
        """The softmax over the candidates. It is the same for both directions."""
        embeddings, biases = self._head
        return (embeddings.new_tensor(states) @ embeddings.T + bias * biases).log_softmax(dim=-1)

    @cached_property
    def _head(self) -> list[Tensor]:
        arrays = elmo_files.read_softmax(self.files, slice(CANDIDATES))
        return [torch.from_numpy(array[self._rows]).to(device()) for array in arrays]

    @cached_property
    def _row_of(self) -> dict[str, int]:
        return {word: row for row, word in enumerate(self._vocabulary)}


def load_elmo(name: str, language: str = "en") -> Elmo:
    """The English ELMo if `name` is `elmo`, or else the model in the folder `name`."""
    if name == "elmo" and language != "en":
        raise WsiError(
            f"The model elmo knows only English, and the data is in {language!r}.\n"
            "Give as the model a folder with a bilm-tf dump for that language."
        )
    return _load(elmo_files.find_files(_download() if name == "elmo" else Path(name).expanduser()))


_load = lru_cache(maxsize=1)(Elmo)


def _download() -> Path:
    """We know no checksums for these files, so only their contents' shapes are checked."""
    folder = cache_dir() / "elmo"
    if missing := [name for name in FILE_NAMES if not (folder / name).is_file()]:
        for name in track(missing, "Downloading ELMo"):
            download(ADDRESS + name, folder / name, None, "give ELMo's own folder as the model")
    return folder
