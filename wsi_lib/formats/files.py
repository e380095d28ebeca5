"""Opening the user's files as text, within the limits on size."""

import bz2
import gzip
import io
import lzma
import zlib
from collections.abc import Callable, Iterator
from compression import zstd
from contextlib import contextmanager
from functools import lru_cache
from itertools import islice
from pathlib import Path
from typing import IO

from wsi_lib.errors import WsiError

#: The largest file that is read whole, once unpacked. Raw corpora are streamed and have no limit.
MAX_BYTES = 500_000_000
_BLOCK = 1 << 20
_PACKED: dict[str, Callable] = {
    ".gz": gzip.open,
    ".bz2": bz2.open,
    ".xz": lzma.open,
    ".zst": zstd.open,
}
# What spreadsheets and editors write.
_ENCODINGS = (
    "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32",
    *(f"cp{page}" for page in (*range(1250, 1258), 866, 874, 932, 949)),
    "mac-roman", "koi8-r", "iso8859-2", "gb18030", "big5hkscs",
)  # fmt: skip


def suffix(path: Path) -> str:
    """The extension that tells the format: `.csv` for `Uses.CSV.gz`."""
    return Path(path.stem if path.suffix.lower() in _PACKED else path.name).suffix.lower()


def files_under(path: Path) -> list[Path]:
    """`path` itself, or the files in that folder and below it, in order and without hidden ones."""
    if not path.is_dir():
        return [path]
    found = (file for file in sorted(path.rglob("*")) if file.is_file())
    hidden = (".", "~$", "__MACOSX", "Thumbs.db", "desktop.ini")
    return [f for f in found if not any(p.startswith(hidden) for p in f.relative_to(path).parts)]


def read_bytes(path: Path) -> bytes:
    """The whole of a file, compressed or not."""
    with _opened(path) as file:
        data = file.read(MAX_BYTES + 1) if path.stat().st_size <= MAX_BYTES else None
    if data is None or len(data) > MAX_BYTES:
        raise too_large(path)
    return data


def read_text(path: Path) -> str:
    """The whole of a file as text, with `\\n` at the end of each line."""
    return io.TextIOWrapper(io.BytesIO(read_bytes(path)), encoding(path), "replace").read()


def lines(path: Path, verbatim: bool = False) -> Iterator[str]:
    """The lines of a file of any size. One of over a million characters comes in pieces.

    `verbatim` keeps line ends and damaged bytes, so that the lines encode as they were.
    """
    errors, newline = ("surrogateescape", "") if verbatim else ("replace", None)
    with _opened(path) as file:
        text = io.TextIOWrapper(file, encoding(path), errors, newline)
        while line := text.readline(_BLOCK):
            yield line


def head(path: Path) -> list[str]:
    """The first lines, without their ends: enough to tell the format."""
    return [line[:20_000].rstrip("\n") for line in islice(lines(path), 1000)]


def encoding(path: Path) -> str:
    """The encoding of a file, going by its first megabyte that is not plain ASCII."""
    with _opened(path):
        return _encoding(path.absolute(), path.stat().st_mtime_ns, path.stat().st_size)


def too_large(path: Path) -> WsiError:
    """The refusal of a file beyond `MAX_BYTES`."""
    return WsiError(f"{path.name} holds more than the limit of {MAX_BYTES // 10**6} MB. Split it.")


@lru_cache(maxsize=1 << 14)
def _encoding(path: Path, *version: int) -> str:
    import chardet

    with _opened(path) as file:
        telling = file.read(_BLOCK)
        if b"\0" not in telling:  # UTF-16 may be all ASCII and zeros
            while telling and telling.isascii():
                telling = file.read(_BLOCK)
    guess = chardet.detect(telling, max_bytes=_BLOCK, include_encodings=_ENCODINGS)
    if not guess["encoding"]:
        raise WsiError(f"{path.name} is not text. Save it as UTF-8 or as .xlsx.")
    # UTF-8 with a damaged byte fits nothing else.
    return "utf-8" if guess["confidence"] < 0.005 else guess["encoding"]


@contextmanager
def _opened(path: Path) -> Iterator[IO[bytes]]:
    try:
        with _PACKED.get(path.suffix.lower(), open)(path, "rb") as file:
            yield file
    except (OSError, EOFError, zlib.error, lzma.LZMAError, zstd.ZstdError) as error:
        reason = getattr(error, "strerror", None) or error
        raise WsiError(f"Cannot read {path}: {reason}.") from error
