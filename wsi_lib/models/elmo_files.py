"""ELMo's four files as bilm-tf writes them: finding, checking and reading them."""

import json
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import h5py
import numpy as np
from numpy.typing import NDArray

from wsi_lib.errors import WsiError

#: The group of one LSTM in the weights file. Direction 0 is forward and 1 is backward.
LSTM = "RNN_{direction}/RNN/MultiRNNCell/Cell{layer}/LSTMCell"


@dataclass(frozen=True)
class Architecture:
    """The sizes in an options file. The defaults are those of the English ELMo."""

    token_length: int = 50
    character_dim: int = 16
    #: (width in characters, number of filters)
    filters: tuple[tuple[int, int], ...] = (
        (1, 32), (2, 32), (3, 64), (4, 128), (5, 256), (6, 512), (7, 1024),
    )  # fmt: skip
    activation: str = "relu"
    highways: int = 2
    layers: int = 2
    cell_dim: int = 4096
    dim: int = 512
    cell_clip: float = 3
    projection_clip: float = 3
    skip_connections: bool = True

    def shapes(self) -> dict[str, tuple[int, ...]]:
        """The name and shape of every array in the weights file."""
        features = sum(count for _, count in self.filters)
        shapes: dict[str, tuple[int, ...]] = {"char_embed": (261, self.character_dim)}
        for i, (width, count) in enumerate(self.filters):
            shapes[f"CNN/W_cnn_{i}"] = (1, width, self.character_dim, count)
            shapes[f"CNN/b_cnn_{i}"] = (count,)
        for i in range(self.highways):
            for part in ("carry", "transform"):
                shapes[f"CNN_high_{i}/W_{part}"] = (features, features)
                shapes[f"CNN_high_{i}/b_{part}"] = (features,)
        shapes["CNN_proj/W_proj"] = (features, self.dim)
        shapes["CNN_proj/b_proj"] = (self.dim,)
        for direction in (0, 1):
            for layer in range(self.layers):
                group = LSTM.format(direction=direction, layer=layer)
                shapes[f"{group}/W_0"] = (2 * self.dim, 4 * self.cell_dim)
                shapes[f"{group}/B"] = (4 * self.cell_dim,)
                shapes[f"{group}/W_P_0"] = (self.cell_dim, self.dim)
        return shapes


@dataclass(frozen=True)
class ElmoFiles:
    """The paths of one model. `stamp` changes whenever one of the files does."""

    options: Path
    weights: Path
    softmax: Path
    vocabulary: Path
    stamp: tuple[tuple[str, int, int, int], ...]


def find_files(folder: Path) -> ElmoFiles:
    """The model in `folder`. The two HDF5 files are told apart by what they hold."""

    def named(pattern: str) -> list[Path]:
        return sorted(path for path in folder.glob(pattern) if not path.name.startswith("."))

    def holding(array: str) -> list[Path]:
        found = []
        for path in named("*.hdf5"):
            with _opened(path) as file:
                found += [path] if array in file else []
        return found

    def only(paths: list[Path], what: str, looks: str) -> Path:
        if len(paths) == 1:
            return paths[0].resolve()
        seen = ", ".join(path.name for path in paths or named("*")[:8])
        if paths:
            raise WsiError(f"{folder} has several files of ELMo's {what} ({seen}). Keep one.")
        raise WsiError(f"{folder} has no ELMo {what}: {looks}.\nIt has: {seen}.")

    paths = (
        only(named("*options*.json"), "options", "a file named *options*.json"),
        only(holding("char_embed"), "weights", "an .hdf5 file with the array char_embed"),
        only(holding("softmax/W"), "softmax weights", "an .hdf5 file with the array softmax/W"),
        only(named("*vocab*.txt"), "vocabulary", "a file named *vocab*.txt"),
    )
    stats = {str(path): path.stat() for path in paths}
    stamp = tuple((name, s.st_size, s.st_mtime_ns, s.st_ctime_ns) for name, s in stats.items())
    return ElmoFiles(*paths, stamp)


def read_architecture(files: ElmoFiles) -> Architecture:
    """The sizes in the options file, checked against the arrays of the weights file."""
    try:
        options = json.loads(files.options.read_bytes())
        cnn, lstm = options["char_cnn"], options["lstm"]
        architecture = Architecture(
            token_length=int(cnn["max_characters_per_token"]),
            character_dim=cnn["embedding"]["dim"],
            filters=tuple((int(width), int(count)) for width, count in cnn["filters"]),
            activation={"relu": "relu", "tanh": "tanh"}[cnn["activation"]],
            highways=int(cnn.get("n_highway") or 0),
            layers=int(lstm["n_layers"]),
            cell_dim=int(lstm["dim"]),
            dim=int(lstm["projection_dim"]),
            cell_clip=float(lstm.get("cell_clip") or "inf"),
            projection_clip=float(lstm.get("proj_clip") or "inf"),
            skip_connections=bool(lstm.get("use_skip_connections")),
        )
    except (OSError, ValueError, LookupError, TypeError) as error:
        raise WsiError(f"{files.options} is not an options file of ELMo: {error!r}.") from error
    with _opened(files.weights) as file:
        for name, shape in architecture.shapes().items():
            found = file[name].shape if name in file else "missing"
            if found != shape:
                raise WsiError(
                    f"{files.weights} does not match {files.options.name}:\n"
                    f"{name} should be {shape} and is {found}."
                )
    return architecture


def read_vocabulary(files: ElmoFiles, dim: int) -> list[str]:
    """The word of each row of the softmax weights, most frequent first."""
    try:
        with files.vocabulary.open(encoding="utf-8-sig") as file:
            # bilm-tf gives no row to this line of the One Billion Word benchmark's list.
            words = [word for line in file if (word := line.strip()) != "!!!MAXTERMID"]
    except (OSError, UnicodeDecodeError) as error:
        raise WsiError(f"Cannot read {files.vocabulary} as UTF-8 text: {error}.") from error
    with _opened(files.softmax) as file:
        shape = file["softmax/W"].shape
        if shape[1:] != (dim,) or ("softmax/b" in file and file["softmax/b"].shape != shape[:1]):
            raise WsiError(
                f"{files.softmax} does not match {files.options.name}:\n"
                f"softmax/W should be (words, {dim}) and softmax/b (words,); softmax/W is {shape}."
            )
    if len(words) != shape[0]:
        raise WsiError(
            f"{files.vocabulary} has {len(words):,} words, but {files.softmax.name} has "
            f"{shape[0]:,} rows.\nUse the vocabulary that the model was trained with."
        )
    return words


def read_weights(files: ElmoFiles, names: Sequence[str]) -> dict[str, NDArray[np.float32]]:
    """The named arrays of the weights file."""
    with _opened(files.weights) as file:
        return {name: file[name].astype(np.float32)[...] for name in names}


def read_softmax(files: ElmoFiles, rows: slice) -> tuple[NDArray[np.float32], NDArray[np.float32]]:
    """The output embeddings (rows, dim) and their biases, which are 0 if the file has none."""
    with _opened(files.softmax) as file:
        embeddings = file["softmax/W"][rows]
        biases = file["softmax/b"][rows] if "softmax/b" in file else np.zeros(len(embeddings))
    return np.asarray(embeddings, np.float32), np.asarray(biases, np.float32)


@contextmanager
def _opened(path: Path) -> Iterator[Any]:
    try:
        with h5py.File(path, "r") as file:
            yield file
    except OSError as error:
        raise WsiError(f"Cannot read {path} as HDF5. Was it copied whole?\n{error}") from error
