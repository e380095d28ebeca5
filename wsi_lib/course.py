"""Student notebooks, derived from the chapters: no solutions, and Markdown that Jupyter shows."""

import hashlib
import json
import re
import shutil
from contextlib import suppress
from copy import deepcopy
from pathlib import Path

import nbformat
from nbformat import NotebookNode
from pybtex.database import parse_file

from wsi_lib.book.links import fitted
from wsi_lib.book.sources import as_text, read_notebooks, tags
from wsi_lib.errors import WsiError
from wsi_lib.paths import ROOT, copy_file, replacing, write_text
from wsi_lib.progress import note
from wsi_lib.substitutes.languages import ENGLISH_MODEL

#: The checksums of the files that the last run wrote, by which the next knows them as untouched.
MANIFEST = ".wsi-course"

_OFFLINE_CELL = """# Take the models from this folder, and never from the network.
import os

os.environ["HF_HUB_CACHE"] = os.path.abspath("models")
os.environ["HF_HUB_OFFLINE"] = "1\""""

_HEADINGS = {"stub": "# Your answer\n", "check": "# Self-check: silent once your answer is right\n"}
_DIRECTIVE = re.compile(r"^(`{3,}|:{3,})\{([\w-]+)\} *(.*)\n((?::\w.*\n)*)((?s:.*?))^\1$", re.M)
_ROLE = re.compile(r"\{([\w:]+)\}`([^`<]*?)\s*(?:<([^`>]*)>)?`")


def write_course(out: str | Path, offline: bool = False) -> Path:
    """Write a student notebook for each chapter with exercises into the folder `out`.

    With `offline`, the folder also gets the sample and its model, and needs no network from then
    on. A file that someone has changed is never replaced: it is named on standard error.
    """
    out = Path(out)
    if out.is_file():
        raise WsiError(f"{out} is a file. Give --out a folder.")
    try:
        if offline:
            _copy_model(out / "models")
        offline = any(out.glob("models/models--*"))
        files = {name: as_text(nb).encode() for name, nb in student_notebooks(offline).items()}
        if offline:
            sample = ROOT / "data" / "sample"
            for path in filter(Path.is_file, sample.rglob("*")):
                files[f"data/{path.relative_to(sample).as_posix()}"] = path.read_bytes()
        changed = _update(out, files)
    except OSError as error:
        raise WsiError(f"Cannot write {out}: {error.strerror or error}.") from error
    if changed:
        note(f"Skipped, as they may hold someone's work: {', '.join(changed)}.")
        note(f"For a fresh{' offline' * offline} copy of one, move it away and run this again.")
    return out


def _update(out: Path, files: dict[str, bytes]) -> list[str]:
    """Write the `files` that are missing or untouched, and return the names of the others.

    An untouched file that is no longer wanted, as after chapters were renumbered, is removed.
    """
    try:
        written = json.loads((out / MANIFEST).read_bytes())
    except FileNotFoundError, ValueError:
        written = {}
    wanted = {name: _checksum(contents) for name, contents in files.items()}
    changed = []
    for name in sorted({*files, *written}):
        path = out / name
        found = _checksum(path.read_bytes()) if path.exists() else None
        if found not in (None, written.get(name), wanted.get(name)):
            changed.append(name)
        elif name in files:
            with replacing(path) as scratch:
                scratch.write_bytes(files[name])
            written[name] = wanted[name]
        else:
            path.unlink(missing_ok=True)
            del written[name]
    write_text(out / MANIFEST, json.dumps(written, indent=0))
    return changed


def _checksum(contents: bytes) -> str:
    """Of a notebook only the cells count, since Jupyter notes its kernel in one that it opens."""
    with suppress(ValueError, KeyError, TypeError):
        contents = json.dumps(json.loads(contents)["cells"], sort_keys=True).encode()
    return hashlib.sha256(contents).hexdigest()


def student_notebooks(offline: bool = False) -> dict[str, NotebookNode]:
    """File name -> notebook, numbered as in the book."""
    chapters = read_notebooks()
    taught = [name for name, nb in chapters.items() if any("check" in tags(c) for c in nb.cells)]
    files = {name: f"{number:02}-{name}.ipynb" for number, name in enumerate(taught, 1)}
    titles = {name: _title(notebook.cells[0].source) for name, notebook in chapters.items()}
    for path in (ROOT / "book").rglob("*.md"):
        page = path.relative_to(ROOT / "book").with_suffix("").as_posix()
        titles[f"../{page}"] = _title(path.read_text(encoding="utf-8"))
    citations = _citations()

    notebooks = {}
    for name, file in files.items():
        notebooks[file] = notebook = deepcopy(chapters[name])
        notebook.cells = [cell for cell in notebook.cells if "solution" not in tags(cell)]
        for cell in notebook.cells:
            if cell.cell_type == "markdown":
                cell.source = plain_markdown(cell.source, files, titles, citations)
            # Students change the parameters, so that cell stays open.
            if "hide-input" in tags(cell) and "parameters" not in tags(cell):
                cell.metadata["jupyter"] = {"source_hidden": True}
            cell.source = "".join(_HEADINGS.get(tag, "") for tag in tags(cell)) + cell.source
        if offline:
            notebook.cells.insert(1, nbformat.v4.new_code_cell(_OFFLINE_CELL, id="offline"))
    return notebooks


def _title(markdown: str) -> str:
    return markdown.partition("# ")[2].partition("\n")[0]


def _citations() -> dict[str, str]:
    """Citation key -> "Authors (year)"."""
    citations = {}
    bibliography = parse_file(ROOT / "book" / "references.bib", encoding="utf-8")
    for key, entry in bibliography.entries.items():
        names = [" ".join(person.last_names) for person in entry.persons["author"]]
        authors = " and ".join(names) if len(names) < 3 else f"{names[0]} et al."
        citations[key] = f"{authors} ({entry.fields['year']})"
    return citations


def plain_markdown(
    text: str, files: dict[str, str], titles: dict[str, str], citations: dict[str, str]
) -> str:
    """MyST's boxes and roles as plain Markdown, since Jupyter would show them raw.

    A page that is among the course's `files` gets a link, and any other is named by its title.

    >>> plain_markdown("A {term}`use <uses>` of {cite:t}`p`", {}, {}, {"p": "Pedersen (2013)"})
    'A *use* of Pedersen (2013)'
    """

    def box(match: re.Match[str]) -> str:
        _, kind, title, _, body = match.groups()
        title, body = title or kind.capitalize(), body.strip()
        if kind == "exercise":  # not quoted: Jupyter would read each ">" as part of a formula
            return f"### {title}\n\n{body}"
        return "\n".join(f"> {line}".rstrip() for line in [f"**{title}**", "", *body.splitlines()])

    def link(page: str, words: str, before: str) -> str:
        if file := files.get(page):
            return f"[{words or fitted(f'chapter {int(file[:2])}', before)}]({file})"
        place = f"the book's page “{titles[page]}”"
        if not words:
            return fitted(place, before)
        return words if words.lower() in titles[page].lower() else f"{words} (see {place})"

    def role(match: re.Match[str]) -> str:
        kind, shown, target = match.groups()
        if kind.startswith("cite"):
            cited = "; ".join(citations[key.strip()] for key in shown.split(","))
            return f"[{cited}]" if kind == "cite:p" else cited
        if kind == "doc":
            return link(target or shown, shown if target else "", match.string[: match.start()])
        return f"*{shown}*"

    return _ROLE.sub(role, _DIRECTIVE.sub(box, text))


def _copy_model(cache: Path) -> None:
    """Copy the model that the chapters run on the sample, laid out as the hub's cache."""
    from wsi_lib.models.encoder import load_encoder

    def copy_missing(source: str, target: str) -> None:
        # Links are followed, because a memory stick may not be able to hold them.
        if not Path(target).exists():
            copy_file(source, target)

    encoder = load_encoder(ENGLISH_MODEL)
    _ = encoder.tokenizer, encoder.network  # downloads whatever is still missing
    repository = cache / encoder.folder.parents[1].name
    snapshot = repository / "snapshots" / encoder.folder.name
    shutil.copytree(encoder.folder, snapshot, copy_function=copy_missing, dirs_exist_ok=True)
    (repository / "refs").mkdir(exist_ok=True)
    (repository / "refs" / "main").write_text(encoder.folder.name, encoding="utf-8")
