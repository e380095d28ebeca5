"""Finding the sources that NLTK lacks: under `WSI_DATA`, or downloaded once into the cache.

The commits are pinned, but we know no checksums for the files, so only their form is checked.
"""

import gzip
import os
from collections.abc import Callable
from pathlib import Path
from zipfile import BadZipFile

from wsi_lib.errors import WsiError
from wsi_lib.paths import cache_dir, download, replacing
from wsi_lib.progress import note, track
from wsi_lib.training.open_dictionary import example_table

WIKTIONARY = (
    "https://github.com/mhollingshead/open-dictionary"
    "/archive/8c59b17fd91d744aeecc8c3b59b57a3d5353dbe6.zip"
)
AM2ICO = (
    "https://raw.githubusercontent.com/cambridgeltl/AM2iCo"
    "/2003865050bc9a9e84f2bcb4979f03734bddab28/data"
)
# The shipped adapter did not learn from the other, larger training files.
_WITH_TRAIN = ("eu", "fi", "id", "ka", "tr")
_WITHOUT_TRAIN = ("ar", "bn", "de", "ja", "kk", "ko", "ru", "ur", "zh")
_AM2ICO_FILES = {
    f"am2ico/{language}-{part}.tsv.gz": f"{language}/{part}.tsv"
    for language in sorted(_WITH_TRAIN + _WITHOUT_TRAIN)
    for part in ("dev", "test", "train")
    if part != "train" or language in _WITH_TRAIN
}


def wiktionary_file() -> Path:
    """The table of Wiktionary's examples."""
    name = "wiktionary-en.tsv.gz"
    folder = _folder(name)
    if not (folder / name).is_file():
        note("Downloading Wiktionary's examples.")
        _fetch(WIKTIONARY, folder / "open-dictionary.zip", example_table, folder / name)
    return folder / name


def am2ico_folder() -> Path:
    """The folder of AM2iCo's tables."""
    folder = _folder(*_AM2ICO_FILES)
    if missing := [name for name in _AM2ICO_FILES if not (folder / name).is_file()]:
        for name in track(missing, "Downloading AM2iCo"):
            table = folder / name
            _fetch(f"{AM2ICO}/{_AM2ICO_FILES[name]}", table.with_suffix(""), _pairs, table)
    return folder / "am2ico"


def _folder(*names: str) -> Path:
    """`WSI_DATA` is the user's own and is never written to, so it serves only if it has them."""
    if own := os.environ.get("WSI_DATA"):
        folder = Path(own, "sense-training").expanduser()
        if all((folder / name).is_file() for name in names):
            return folder
    return cache_dir() / "data" / "sense-training"


def _fetch(url: str, published: Path, read: Callable[[Path], str], table: Path) -> None:
    """Make `table` from the file `published`, which a user who is offline may have put there."""
    if not published.is_file():
        try:
            download(url, published, None, "run this again later")
        except WsiError as error:
            raise WsiError(str(error).replace("\n", " ")) from error
    try:
        text = read(published)
    except (BadZipFile, KeyError, ValueError) as error:
        published.unlink()
        raise WsiError(f"{url} is not as expected ({error}), and was not kept.") from error
    with replacing(table) as scratch:
        scratch.write_bytes(gzip.compress(text.encode()))
    published.unlink()


def _pairs(file: Path) -> str:
    text = file.read_bytes().decode()
    if not text.startswith("context1\tcontext2\tlabel"):
        raise ValueError("no table of pairs")
    return text
