"""The chapters' notebooks as files."""

import ast
import re
from collections.abc import Sequence

import nbformat
from nbformat import NotebookNode

from wsi_lib.errors import WsiError
from wsi_lib.paths import ROOT


def read_notebooks(names: Sequence[str] = ()) -> dict[str, NotebookNode]:
    """The named chapters' sources; all of them, in the book's order, if none is named."""
    listed = re.findall(r"book/chapters/(\S+)", (ROOT / "_toc.yml").read_text(encoding="utf-8"))
    paths = {name: ROOT / "notebooks" / f"{name}.ipynb" for name in listed}
    paths = {name: path for name, path in paths.items() if path.is_file()}
    if unknown := [name for name in names if name not in paths]:
        raise WsiError(f"There is no chapter {unknown[0]!r}. Choose from: {', '.join(paths)}.")
    return {name: nbformat.read(paths[name], as_version=4) for name in names or paths}


def as_text(notebook: NotebookNode) -> str:
    """The contents of a notebook's file."""
    return nbformat.writes(notebook) + "\n"


def tags(cell: NotebookNode) -> list[str]:
    """A cell's tags."""
    return list(cell.metadata.get("tags", []))


def declared(notebook: NotebookNode) -> dict[str, object]:
    """The names in a notebook's `parameters` cell, with their defaults."""
    defaults = {}
    for cell in notebook.cells:
        for line in ast.parse(cell.source).body if "parameters" in tags(cell) else ():
            if isinstance(line, ast.Assign):
                defaults[ast.unparse(line.targets[0])] = ast.literal_eval(line.value)
    return defaults
