"""What models computed, on disk, use by use. It is safe to share between runs and to interrupt.

A key has a folder, and each batch of new items is one file in it, which is never changed.
"""

import hashlib
import json
import shutil
import zipfile
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from wsi_lib.paths import cache_dir, replacing
from wsi_lib.progress import track

Arrays = dict[str, NDArray[Any]]

_BATCH = 500  # items in one file, which is the most work that a kill can lose


def folder() -> Path:
    """Where the entries are. Nothing else is kept there."""
    return cache_dir() / "model-outputs"


def cached_rows[T](key: object, items: Sequence[T], compute: Callable[[list[T]], Arrays]) -> Arrays:
    """Arrays with a row for each of `items`. `compute` is given only those that are not stored.

    `key` and the items are anything that JSON can hold. Between them they must name all that a
    row depends on. A look-up opens every file of its key, so a key should name the word too.
    """
    place, digests = folder() / digest(key), [digest(item) for item in items]
    missing = dict(zip(digests, items, strict=True))
    rows: dict[str, Arrays] = {}

    def take(names: list[str], arrays: Arrays) -> None:
        for row, name in enumerate(names):
            if name in missing:
                rows[name] = {field: array[row] for field, array in arrays.items()}
                del missing[name]

    for path in sorted(place.glob("[!.]*.npz")):
        # Reading checks each array's CRC, so a damaged file counts as absent.
        damaged = suppress(OSError, ValueError, EOFError, KeyError, zipfile.BadZipFile)
        with damaged, path.open("rb") as file, np.load(file) as stored:
            names = stored["_items"].astype(str).tolist()
            if not missing.keys().isdisjoint(names):
                take(names, {field: stored[field] for field in stored if field != "_items"})
    new = list(missing)
    batches = [new[start : start + _BATCH] for start in range(0, len(new), _BATCH)]
    for names in track(batches, "Reading") if len(batches) > 1 else batches:
        arrays = compute([missing[name] for name in names])
        with replacing(place / f"{digest(names)}.npz") as scratch:
            np.savez(scratch, allow_pickle=False, _items=np.array(names, bytes), **arrays)
        take(names, arrays)
    return {field: np.stack([rows[d][field] for d in digests]) for field in rows[digests[0]]}


def cached(key: object, compute: Callable[[], Arrays]) -> Arrays:
    """The same for arrays that belong to no one use, such as a model's vocabulary."""
    found = cached_rows(key, [None], lambda _: {k: v[None] for k, v in compute().items()})
    return {field: array[0] for field, array in found.items()}


def digest(value: object) -> str:
    """A short name for anything that JSON can hold."""
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()[:32]


def size() -> tuple[int, int]:
    """The number of files, and their bytes."""
    sizes = [path.stat().st_size for path in folder().glob("*/*.npz")]
    return len(sizes), sum(sizes)


def clear() -> None:
    """Delete every entry."""
    shutil.rmtree(folder(), ignore_errors=True)
