"""Finding a benchmark's files: under `WSI_DATA`, or downloaded once and checked."""

import hashlib
import os
import shutil
import tempfile
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import quote

from wsi_lib.errors import WsiError
from wsi_lib.paths import cache_dir, replacing
from wsi_lib.progress import track

HOST = "https://raw.githubusercontent.com"
_RETRIES = 2
_CHECKSUMS = Path(__file__).with_name("checksums.txt")


@dataclass(frozen=True)
class Remote:
    """A `folder` of `WSI_DATA` and its pinned `address`. `only` narrows it to one file."""

    folder: str
    address: str
    only: str = ""

    def checksums(self) -> dict[str, str]:
        """The SHA-256 of each file, by its path in the folder."""
        pairs = (line.split() for line in _CHECKSUMS.read_text(encoding="utf-8").splitlines())
        wanted = (
            (sha, path) for sha, path in pairs if path.startswith(f"{self.folder}/{self.only}")
        )
        return {path.removeprefix(f"{self.folder}/"): sha for sha, path in wanted}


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
            _download(url, checksums[name], folder / name)
    changed = [folder / name for name, sha in checksums.items() if _sha256(folder / name) != sha]
    if changed and not own:
        raise WsiError(f"{changed[0]} has the wrong SHA-256 checksum. Delete it and run again.")
    notes = [
        f"{file.name} in WSI_DATA has another checksum than the pinned copy, so scores may differ."
        for file in changed[:1]
    ]
    return [folder / name for name in checksums], notes


def _download(url: str, sha: str, path: Path) -> None:
    import pooch

    pooch.get_logger().setLevel("WARNING")
    with tempfile.TemporaryDirectory() as folder:
        source = pooch.Pooch(folder, "", {"file": sha}, {"file": url}, retry_if_failed=_RETRIES)
        try:
            fetched = source.fetch("file", downloader=pooch.HTTPDownloader(timeout=30))
        except OSError as error:  # which every error of `requests` is
            reply = getattr(error, "response", None)
            cause = type(error).__name__ if reply is None else f"HTTP {reply.status_code}"
            raise WsiError(
                f"Cannot download {url} ({cause}, after {_RETRIES + 1} tries).\n"
                f"Save it as {path}, or set WSI_DATA to a folder that has the benchmarks."
            ) from error
        except ValueError as error:
            raise WsiError(f"{url} has the wrong SHA-256 checksum, and was not kept.") from error
        with replacing(path) as scratch:  # a copy, as pooch's file is for its owner alone
            shutil.copyfile(fetched, scratch)


def _sha256(path: Path) -> str:
    return hashlib.sha256(path.read_bytes()).hexdigest()
