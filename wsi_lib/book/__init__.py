"""Building the book: papermill executes the chapters, and Jupyter Book renders them."""

import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import Any

from wsi_lib.book.execution import execute_all
from wsi_lib.book.sources import as_text, declared, read_notebooks
from wsi_lib.errors import WsiError
from wsi_lib.notebook.chapter import read
from wsi_lib.paths import ROOT, copy_file, write_text
from wsi_lib.report.summary import reading

#: Lists the files that a build put in its folder: the only ones that the next build may replace.
MANIFEST = ".wsi-book"


def build(
    data: str = "sample",
    out: str | Path = "_build",
    refresh: bool = False,
    chapters: Sequence[str] = (),
    tell: Callable[..., None] = lambda *lines: None,
    **parameters: Any,
) -> Path:
    """Execute the chapters on `data`, render the book under `out`, and return its front page.

    Each of `parameters` goes to the chapters that declare it, unless it is None. If `chapters`
    names some, the others keep their stored outputs. `refresh` also rewrites the stored outputs.
    `tell` is given sentences on how the data was read.
    """
    out = Path(out)
    parameters = {name: value for name, value in parameters.items() if value is not None}
    if refresh and (data != "sample" or parameters):
        raise WsiError("--refresh stores the default run: it takes no other data or parameters.")
    notebooks = read_notebooks(chapters)
    known = {name for notebook in notebooks.values() for name in declared(notebook)}
    if unknown := sorted(parameters.keys() - known):
        raise WsiError(f"No chapter takes {unknown[0]!r}. They take: {', '.join(sorted(known))}.")
    # Mistakes show now, and a benchmark is downloaded once, before the chapters all ask for it.
    word, language = (str(parameters.get(name, "")) for name in ("word", "language"))
    dataset = read(data, word, language, 0, parameters.get("reading"))
    _refuse_to_overwrite(out, ["html/index.html"])
    if data != "sample":
        tell(*reading(dataset))

    with tempfile.TemporaryDirectory() as scratch:
        source, made = Path(scratch, "source"), Path(scratch, "made")
        copy_pages(source)
        given = parameters if data == "sample" else {"data": data, **parameters}
        for name, notebook in execute_all(notebooks, given, made).items():
            for root in [source, ROOT] if refresh else [source]:
                write_text(root / "book" / "chapters" / f"{name}.ipynb", as_text(notebook))
        shutil.copytree(render(source), made / "html")
        _publish(made, out)
    return out / "html" / "index.html"


def copy_pages(source: Path) -> None:
    """Copy all that Jupyter Book reads into the folder `source`."""
    shutil.copytree(ROOT / "book", source / "book", copy_function=shutil.copyfile)
    for name in ("_config.yml", "_toc.yml"):
        shutil.copyfile(ROOT / name, source / name)


def render(source: Path) -> Path:
    """Render the book in `source` and return the folder of its pages. A warning is a failure."""
    program = [sys.executable, "-X", "utf8", "-c", "from jupyter_book.cli.main import main; main()"]
    arguments = ["build", str(source), "-q", "-n", "-W", "--keep-going"]
    result = subprocess.run(program + arguments, capture_output=True, encoding="utf-8")
    if result.returncode:
        complaints = result.stderr.partition("Traceback")[0] or result.stderr
        raise WsiError(f"Jupyter Book failed:\n{complaints.replace(str(source) + os.sep, '')}")
    return source / "_build" / "html"


def _made_before(out: Path) -> set[str]:
    manifest = out / MANIFEST
    return set(manifest.read_text(encoding="utf-8").splitlines()) if manifest.is_file() else set()


def _refuse_to_overwrite(out: Path, names: Iterable[str]) -> None:
    if out.is_file():
        raise WsiError(f"{out} is a file. Give --out a folder.")
    ours = _made_before(out)
    # `jupyter-book build .` leaves this same book in _build/html, with no manifest.
    same_book = (out / "html" / "book" / "chapters" / "bcomb-3.html").exists()
    for name in names:
        rendered = same_book and name.startswith("html/")
        if name not in ours and not rendered and (out / name).exists():
            raise WsiError(f"{out / name} was not made by wsi book. Move it, or use another --out.")


def _publish(made: Path, out: Path) -> None:
    names = {path.relative_to(made).as_posix() for path in made.rglob("*") if path.is_file()}
    _refuse_to_overwrite(out, names)
    for stale in _made_before(out) - names:
        (out / stale).unlink(missing_ok=True)
    write_text(out / MANIFEST, "\n".join(sorted(names)))
    for name in names:
        copy_file(made / name, out / name)
