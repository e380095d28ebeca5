"""Where the project's files and the cache are, and how a file is written or fetched safely."""

import os
import shutil
import tempfile
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import platformdirs

from wsi_lib.errors import WsiError

_PACKAGE = Path(__file__).resolve().parent
_RETRIES = 2

#: The folder with `notebooks/`, `book/` and `data/`: inside a wheel, or the checkout.
ROOT = _PACKAGE / "_project" if (_PACKAGE / "_project").is_dir() else _PACKAGE.parent


def cache_dir() -> Path:
    """The folder for model outputs and downloads; `WSI_CACHE` moves it."""
    return Path(os.environ.get("WSI_CACHE") or platformdirs.user_cache_dir("wsi")).expanduser()


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield a scratch path that takes the place of `path` only if the block succeeds.

    A file that is replaced keeps its permissions, and a link keeps pointing to it.
    """
    target = path.resolve()
    scratch = target.with_name(f".{uuid.uuid4().hex}{path.suffix}")
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        try:
            if target.exists():
                scratch.touch(0o600)
            yield scratch
            with suppress(FileNotFoundError):
                shutil.copymode(target, scratch)
            scratch.replace(target)
        finally:
            scratch.unlink(missing_ok=True)
    except OSError as error:
        raise WsiError(f"Cannot write {path}: {error.strerror or error}.") from error


def write_text(path: str | Path, text: str) -> None:
    """Replace `path` with `text`, in UTF-8 and with the same line ends on every system."""
    with replacing(Path(path)) as scratch:
        scratch.write_text(text, encoding="utf-8", newline="\n")


def copy_file(source: str | Path, path: str | Path) -> None:
    """Replace `path` with the contents of `source`, whose permissions stay behind."""
    with replacing(Path(path)) as scratch:
        shutil.copyfile(source, scratch)


def download(url: str, path: Path, sha: str | None, otherwise: str) -> None:
    """Save `url` as `path`, if it has the SHA-256 `sha`. `otherwise` is advice for a failure."""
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
                f"Save it as {path}, or {otherwise}."
            ) from error
        except ValueError as error:
            raise WsiError(f"{url} has the wrong SHA-256 checksum, and was not kept.") from error
        copy_file(fetched, path)  # pooch's own file is for its owner alone
