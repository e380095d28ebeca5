"""Student notebooks, derived from the chapters: no solutions, and Markdown that Jupyter shows."""

import re
import shutil
from copy import deepcopy
from pathlib import Path

import nbformat
from nbformat import NotebookNode
from pybtex.database import parse_file

from wsi_lib.book.sources import read_notebooks, tags, write_notebook
from wsi_lib.errors import WsiError
from wsi_lib.paths import ROOT
from wsi_lib.substitutes.languages import ENGLISH_MODEL

_OFFLINE_CELL = """# Take the models from this folder, and never from the network.
import os

os.environ["HF_HUB_CACHE"] = os.path.abspath("models")
os.environ["HF_HUB_OFFLINE"] = "1\""""

_HEADINGS = {"stub": "# Your answer\n", "check": "# Self-check: silent once your answer is right\n"}
_DIRECTIVE = re.compile(r"^(`{3,}|:{3,})\{([\w-]+)\} *(.*)\n((?::\w.*\n)*)((?s:.*?))^\1$", re.M)
_ROLE = re.compile(r"\{([\w:]+)\}`([^`<]*?)\s*(?:<([^`>]*)>)?`")


def write_course(out: str | Path, offline: bool = False) -> Path:
    """Write a student notebook for each chapter with exercises into the folder `out`.

    With `offline`, the folder also gets the sample and its model, and needs no network.
    A notebook that is already there and differs, perhaps by a student's work, is never replaced.
    """
    out = Path(out)
    notebooks = student_notebooks(offline)
    for name, notebook in notebooks.items():
        path = out / name
        if (
            path.is_file()
            and path.read_bytes().split() != nbformat.writes(notebook).encode().split()
        ):
            raise WsiError(f"{path} exists and may hold someone's work. Use another --out.")
    for name, notebook in notebooks.items():
        write_notebook(notebook, out / name)
    if offline:
        try:
            _bundle(out)
        except OSError as error:
            raise WsiError(f"Cannot write {out}: {error.strerror or error}.") from error
    return out


def student_notebooks(offline: bool = False) -> dict[str, NotebookNode]:
    """File name -> notebook, numbered in the book's order."""
    chapters = read_notebooks()
    taught = [name for name, nb in chapters.items() if any("check" in tags(c) for c in nb.cells)]
    files = {name: f"{number:02}-{name}.ipynb" for number, name in enumerate(taught, 1)}
    links = {name: f"[{_title(chapters[name])}]({file})" for name, file in files.items()}
    citations = _citations()

    notebooks = {}
    for name, file in files.items():
        notebooks[file] = notebook = deepcopy(chapters[name])
        notebook.cells = [cell for cell in notebook.cells if "solution" not in tags(cell)]
        for cell in notebook.cells:
            if cell.cell_type == "markdown":
                cell.source = plain_markdown(cell.source, links, citations)
            cell.source = "".join(_HEADINGS.get(tag, "") for tag in tags(cell)) + cell.source
        if offline:
            notebook.cells.insert(1, nbformat.v4.new_code_cell(_OFFLINE_CELL, id="offline"))
    return notebooks


def _title(notebook: NotebookNode) -> str:
    return notebook.cells[0].source.partition("\n")[0].lstrip("# ")


def _citations() -> dict[str, str]:
    """Citation key -> "Authors (year)"."""
    citations = {}
    bibliography = parse_file(ROOT / "book" / "references.bib", encoding="utf-8")
    for key, entry in bibliography.entries.items():
        names = [" ".join(person.last_names) for person in entry.persons["author"]]
        authors = " and ".join(names) if len(names) < 3 else f"{names[0]} et al."
        citations[key] = f"{authors} ({entry.fields['year']})"
    return citations


def plain_markdown(text: str, links: dict[str, str], citations: dict[str, str]) -> str:
    """MyST's boxes as quotations and its roles as text, since Jupyter would show them raw.

    >>> plain_markdown("A {term}`use <uses>` of {cite:t}`p`", {}, {"p": "Pedersen (2013)"})
    'A *use* of Pedersen (2013)'
    """

    def box(match: re.Match[str]) -> str:
        _, kind, title, _, body = match.groups()
        if kind == "exercise":  # not quoted: Jupyter would read each ">" as part of a formula
            return f"### {title}\n\n{body.strip()}"
        lines = [f"**{title or kind.capitalize()}**", "", *body.strip().splitlines()]
        return "\n".join(f"> {line}".rstrip() for line in lines)

    def role(match: re.Match[str]) -> str:
        kind, shown, target = match.groups()
        if kind.startswith("cite"):
            cited = "; ".join(citations[key.strip()] for key in shown.split(","))
            return f"[{cited}]" if kind == "cite:p" else cited
        if kind == "doc" and (link := links.get(target or shown)):
            return f"[{shown}]{link[link.rindex('(') :]}" if target else link
        if kind == "doc" and not target:
            return f"the book's page *{Path(shown).name}*"
        return f"*{shown}*"

    return _ROLE.sub(role, _DIRECTIVE.sub(box, text))


def _bundle(out: Path) -> None:
    """Copy the sample, and the model that the chapters run on it, laid out as the hub's cache."""
    from wsi_lib.models.encoder import load_encoder

    if not (out / "data").exists():
        shutil.copytree(ROOT / "data" / "sample", out / "data", copy_function=shutil.copyfile)
    encoder = load_encoder(ENGLISH_MODEL)
    _ = encoder.tokenizer, encoder.network  # downloads whatever is still missing
    repository = out / "models" / encoder.folder.parents[1].name
    # Links are followed, because a memory stick may not be able to hold them.
    snapshot = repository / "snapshots" / encoder.folder.name
    shutil.copytree(encoder.folder, snapshot, copy_function=shutil.copyfile, dirs_exist_ok=True)
    (repository / "refs").mkdir(exist_ok=True)
    (repository / "refs" / "main").write_text(encoder.folder.name, encoding="utf-8")
