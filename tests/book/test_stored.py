"""The stored chapters under book/chapters/, which `wsi book --refresh` writes."""

import ast
import html
import importlib
import inspect
import re
import textwrap

import nbformat
import pytest

from wsi_lib.book.sources import read_notebooks, tags
from wsi_lib.clustering.bisection import i2
from wsi_lib.notebook import show
from wsi_lib.paths import ROOT

NOTEBOOKS = read_notebooks()
every_notebook = pytest.mark.parametrize("name", NOTEBOOKS)


def stored(name):
    return nbformat.read(ROOT / "book" / "chapters" / f"{name}.ipynb", as_version=4)


def test_the_contents_list_every_notebook_and_page():
    listed = re.findall(r"(?:file|root): (\S+)", (ROOT / "_toc.yml").read_text(encoding="utf-8"))
    pages = [path for path in (ROOT / "book").rglob("*.*") if path.suffix in (".md", ".ipynb")]
    assert {page.relative_to(ROOT).with_suffix("").as_posix() for page in pages} <= set(listed)
    assert {path.stem for path in (ROOT / "notebooks").glob("*.ipynb")} == NOTEBOOKS.keys()


@every_notebook
def test_the_stored_chapter_is_not_behind_its_source(name):
    def content(notebook):
        cells = (cell for cell in notebook.cells if "remark" not in tags(cell))
        return [(cell.cell_type, tags(cell), cell.source) for cell in cells]

    assert content(stored(name)) == content(NOTEBOOKS[name]), "run: wsi book --refresh"
    for shown, source in zip(stored(name).cells, NOTEBOOKS[name].cells, strict=True):
        if "remark" in tags(source):
            lines = [line for line in shown.source.splitlines() if "details>" not in line]
            assert all(line.strip() in source.source for line in lines), "run: wsi book --refresh"


def outdated(markup):
    """Whether a listing by `show.source` is no longer a definition in the module that it names."""
    module, listing = re.search(r"<code>(.*?)</code></small>(.*)", markup, re.S).groups()
    source = inspect.getsource(importlib.import_module(module))
    lines, definitions = source.splitlines(), set()
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.FunctionDef | ast.ClassDef):
            first = min(part.lineno for part in (node, *node.decorator_list))
            definitions.add(textwrap.dedent("\n".join(lines[first - 1 : node.end_lineno])))
    return html.unescape(re.sub("<.*?>", "", listing)).strip() not in definitions


@every_notebook
def test_the_stored_chapter_prints_todays_functions(name):
    outputs = (output for cell in stored(name).cells for output in cell.get("outputs", []))
    shown = [output.get("data", {}).get("text/html", "") for output in outputs]
    listings = [markup for markup in shown if markup.startswith('<div class="wsi-source')]
    assert listings or not any("show.source(" in cell.source for cell in stored(name).cells)
    assert not any(map(outdated, listings)), "run: wsi book --refresh"


def test_a_changed_listing_is_noticed(monkeypatch):
    shown = []
    monkeypatch.setattr(show, "display", lambda data, raw: shown.append(data["text/html"]))
    show.source(i2)
    assert not outdated(shown[0]) and outdated(shown[0].replace("axis", "axes"))


@every_notebook
def test_stored_outputs_are_short_described_and_free_of_local_paths(name):
    cells = [cell for cell in stored(name).cells if cell.cell_type == "code"]
    assert all(cell.execution_count for cell in cells)
    for output in (output for cell in cells for output in cell.outputs):
        assert output.output_type != "error"
        data = output.get("data", {})
        assert "image/png" not in data, "figures go through show.figure, for a caption and alt text"
        plain = output.get("text") or data.get("text/plain", "")
        assert plain.count("\n") <= 30
        markup = re.sub(r'src="data:[^"]*"', "", data.get("text/html", ""))
        assert not re.search(r"/(tmp|home|root|work|Users|var)/|\w:\\Users", plain + markup)
        assert 'alt=""' not in markup and "<figcaption></" not in markup
