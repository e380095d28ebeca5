"""The chapters on data unlike the sample. `make test-slow` runs them all, on more kinds of data."""

import json
from itertools import takewhile

import pandas as pd
import pytest

from wsi_lib.book.execution import execute_all
from wsi_lib.book.sources import read_notebooks, tags
from wsi_lib.paths import ROOT

#: Chapters that need no model. Between them they have every kind of remark.
QUICK = ["task", "baselines-and-scoring", "second-order", "duluth", "sanity"]


def write_uses(path, rows, labelled):
    """Uses of one word, of which the first are `labelled`, and then a row without the word."""
    sample = pd.read_csv(ROOT / "data" / "sample" / "english.csv", encoding="utf-8")
    table = sample[sample.word == "band"].head(rows).reset_index()[["word", "text", "gold"]]
    table.loc[rows] = ["band", "The ferry leaves at nine.", ""]
    table.loc[labelled:, "gold"] = ""
    (table if labelled else table.drop(columns="gold")).to_csv(path, index=False, encoding="utf-8")
    return str(path)


def page(notebook):
    """What a reader sees of a chapter's prose and outputs."""
    prose = [cell.source for cell in notebook.cells if cell.cell_type == "markdown"]
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
    shown = [output.get("data", {}).get("text/html", "") for output in outputs]
    return " ".join(" ".join(prose + shown).split())


def run_chapters(data, out, notebooks):
    """The pages and saved scores of the chapters that ran on `data`. The others must say so."""
    done = execute_all(notebooks, {"data": data, "draws": 3}, out)  # few, to save time
    pages, records = {}, {}
    for path in (out / "scores").iterdir():
        text, record = page(done[path.stem]), json.loads(path.read_bytes())
        assert ("runs on the book" in text) != data.endswith(record["data"]), path.stem
        if data.endswith(record["data"]):
            pages[path.stem], records[path.stem] = text, record
    return pages, records


@pytest.mark.parametrize("labelled", [30, 8, 0])
@pytest.mark.parametrize("whole", [False, pytest.param(True, marks=pytest.mark.slow)])
def test_prose_and_scores_follow_the_gold_of_a_small_file(labelled, whole, tmp_path):
    notebooks = read_notebooks([] if whole else QUICK)
    for notebook in () if whole else notebooks.values():
        notebook.cells = list(takewhile(lambda cell: "stub" not in tags(cell), notebook.cells))
    data = write_uses(tmp_path / "mine.csv", 30, labelled)
    pages, records = run_chapters(data, tmp_path, notebooks)

    assert ("sanity" in pages) == ("baselines-and-scoring" in pages) == (labelled > 0)
    for name, text in pages.items():
        assert "No sense for row 32: no form of" in text, name
        if any("ari" in row for row in records[name]["scores"]):
            assert {30: "Scored on 30 uses", 8: "Scored on the 8 of 30 uses"}[labelled] in text, (
                name
            )
    for name, prose, least in [
        ("task", "The share of the largest sense matters", 8),
        ("task", "a solid square", 30),
        ("baselines-and-scoring", "the bar that a method has to clear", 30),
        ("second-order", "chance of the right order", 30),
        ("second-order", "The table's first column", 30),
        ("duluth", "a system knows no word at all", 0),
        ("sanity", "Verdicts for this run", 30),
    ]:
        assert (prose in pages.get(name, "")) == (labelled >= least), prose


def test_the_front_page_says_why_it_shows_another_word(tmp_path):
    welcome = read_notebooks(["welcome"])["welcome"]
    welcome.cells = welcome.cells[:3]  # as far as the choice of data
    data = write_uses(tmp_path / "five.csv", 5, 0)
    done = execute_all({"welcome": welcome}, {"data": data}, tmp_path)["welcome"]
    done.cells = [cell for cell in done.cells if "remove-cell" not in tags(cell)]
    assert "needs at least six uses of a word, which <strong>five.csv</strong> lacks" in page(done)


@pytest.mark.slow
def test_a_few_uses_without_gold(tmp_path):
    pages, _ = run_chapters(write_uses(tmp_path / "few.csv", 8, 0), tmp_path, read_notebooks())
    assert "bcomb-3" in pages and "sanity" not in pages


@pytest.mark.slow
@pytest.mark.parametrize("data", ["sample-russian", "sample-search", "semeval2013"])
def test_another_language_search_results_and_a_benchmark(data, tmp_path, request):
    if data == "semeval2013":
        request.getfixturevalue("benchmarks")
    assert "task" in run_chapters(data, tmp_path, read_notebooks())[0]
