"""Finding a benchmark's files: under `WSI_DATA`, or downloaded once and checked."""

import hashlib
import os
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import quote

from wsi_lib.errors import WsiError
from wsi_lib.paths import cache_dir, download
from wsi_lib.progress import track

HOST = "https://raw.githubusercontent.com"
_CHECKSUMS = Path(__file__).with_name("checksums.txt")


@dataclass(frozen=True)
class Remote:
    """A `folder` of `WSI_DATA` and its pinned `address`. `only` narrows it to one file."""

    folder: str
    address: str
    only: str = ""

    def checksums(self) -> dict[str, str]:
        """The SHA-256 of each file, by its path in the folder."""
        pairs = map(str.split, _CHECKSUMS.read_text(encoding="utf-8").splitlines())
        inside = f"{self.folder}/"
        return {p.removeprefix(inside): sha for sha, p in pairs if p.startswith(inside + self.only)}


def fetch(remote: Remote) -> tuple[list[Path], list[str]]:
    """The files, and a note if one under `WSI_DATA`, which is the user's own, is not as pinned."""
    own = os.environ.get("WSI_DATA")
    folder = (Path(own).expanduser() if own else cache_dir() / "data") / remote.folder
    checksums = remote.checksums()
    if missing := [name for name in checksums if not (folder / name).is_file()]:
        for name in track(missing, f"Downloading {remote.folder}"):
            url = f"{HOST}/{remote.address}/{quote(name)}"
            if own:
                raise WsiError(f"WSI_DATA lacks {folder / name}.\nSave {url} there, or unset it.")
            download(url, folder / name, checksums[name], "set WSI_DATA to a folder of benchmarks")
    changed = [folder / name for name, sha in checksums.items() if _sha256(folder / name) != sha]
    if changed and not own:
        raise WsiError(f"{changed[0]} has the wrong SHA-256 checksum. Delete it and run again.")
    notes = [
        f"{file.name} in WSI_DATA has another checksum than the pinned copy, so scores may differ."
        for file in changed[:1]
    ]
    return [folder / name for name in checksums], notes


def _sha256(path: Path) -> str:
    return hashlib.sha256(path.read_bytes()).hexdigest()
