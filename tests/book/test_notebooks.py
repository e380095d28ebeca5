"""What every chapter's source must be like. Nothing is executed here."""

import re

import nbformat
import pytest

from wsi_lib.book.sources import declared, read_notebooks, tags

NOTEBOOKS = read_notebooks()
#: Pages that are notebooks only because they show computed results.
PAGES = {"welcome", "departures"}
STANDARD = {"data": "sample", "word": "", "language": "", "model": "", "senses": 0, "seed": 0}

every_notebook = pytest.mark.parametrize("name", NOTEBOOKS)
every_chapter = pytest.mark.parametrize("name", sorted(NOTEBOOKS.keys() - PAGES))


@every_notebook
def test_a_source_has_no_outputs_and_one_cell_of_plain_parameters(name):
    notebook = NOTEBOOKS[name]
    nbformat.validate(notebook)
    assert notebook.metadata.kernelspec.name == "python3"
    assert not any(cell.get("outputs") or cell.get("execution_count") for cell in notebook.cells)
    (cell,) = (cell for cell in notebook.cells if "parameters" in tags(cell))
    # A second `=` on a line breaks `papermill --help-notebook`.
    assert all(line.count("=") <= 1 for line in cell.source.splitlines())
    assert declared(notebook).items() >= {**STANDARD, "out": "wsi-output"}.items()


@every_chapter
def test_a_chapter_has_goals_takeaways_and_whole_exercises(name):
    cells = NOTEBOOKS[name].cells
    text = "\n".join(cell.source for cell in cells)
    for part in (
        "You will learn",
        "Reading time",
        "## Takeaways",
        "## Exercises",
    ):
        assert part in text
    assert re.search(r"chapter\.(save|compare)\(", text)
    kinds = ("stub", "solution", "check")
    steps = [tag for c in cells if c.cell_type == "code" for tag in tags(c) if tag in kinds]
    exercises = text.count("```{exercise}")
    assert exercises >= 3
    assert re.fullmatch(f"(stub (solution )+check ){{{exercises}}}", " ".join(steps) + " ")
    assert text.count(":class: dropdown") >= exercises
    assert all("solution" in tags(cell) for cell in cells if "```{solution" in cell.source)
