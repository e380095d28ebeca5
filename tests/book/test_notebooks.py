"""What every chapter's source must be like. Nothing is executed here."""

import ast
import builtins
import re

import nbformat
import pytest
from grade import answers, exercises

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
    assert declared(notebook).items() >= {**STANDARD, "out": "wsi-output", "reading": {}}.items()


@every_notebook
def test_the_opening_cells_and_those_that_only_draw_are_folded(name):
    code = [cell for cell in NOTEBOOKS[name].cells if cell.cell_type == "code"]
    drawing = [c for c in code if "plots.subplots(" in c.source and "solution" not in tags(c)]
    for cell in code[:2] + drawing:
        assert {"hide-input", "remove-input", "remove-cell"} & set(tags(cell)), cell.id
    assert "Chapter(" not in code[1].source or re.search(r"out,\s+reading", code[1].source)


@every_notebook
def test_remarks_have_cells_of_their_own_and_plain_markdown(name):
    for cell in NOTEBOOKS[name].cells:
        assert ("remark" in tags(cell)) == ("show.remark(" in cell.source), cell.id
        if "remark" in tags(cell):
            assert cell.metadata.jupyter.source_hidden, cell.id
            assert not re.search(r"\{[\w:]+\}`", cell.source), f"{cell.id}: Jupyter shows roles raw"
            for call in (line.value for line in ast.parse(cell.source).body):
                texts = [*call.args[1:], *(keyword.value for keyword in call.keywords)]
                assert ast.unparse(call.func) == "show.remark", cell.id
                assert all(isinstance(text, ast.Constant) for text in texts), cell.id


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


@every_chapter
def test_every_exercise_has_another_right_answer_and_two_wrong_ones(name):
    tried = answers(name)
    assert list(tried) == [exercise.label for exercise in exercises(NOTEBOOKS[name])]
    for label, kinds in tried.items():
        assert len(kinds["right"]) >= 1 and len(kinds["wrong"]) >= 2, label


def names(source):
    """The variables that `source` reads, those that it sets, and what it imports or defines."""
    read, assigned, defined = set(), set(), set()
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Name):
            (read if isinstance(node.ctx, ast.Load) else assigned).add(node.id)
        elif isinstance(node, ast.arg):
            assigned.add(node.arg)
        elif isinstance(node, ast.alias):
            defined.add(node.asname or node.name.partition(".")[0])
        elif isinstance(node, ast.FunctionDef | ast.ClassDef):
            defined.add(node.name)
    return read, assigned, defined


@every_chapter
def test_a_check_reads_no_variable_that_a_student_might_reuse_and_has_hints(name):
    notebook = NOTEBOOKS[name]
    taught = [c for c in notebook.cells if c.cell_type == "code" and "solution" not in tags(c)]
    _, variables, functions = names("\n".join(cell.source for cell in taught))
    safe = {"chapter", *dir(builtins), *functions, *filter(str.isupper, variables)}
    for exercise in exercises(notebook):
        read, own, _ = names(exercise.check)
        assert not read - own - safe - names(exercise.stub)[1], exercise.label
        nodes = ast.walk(ast.parse(exercise.check))
        assert all(node.msg for node in nodes if isinstance(node, ast.Assert)), exercise.label


def test_the_path_of_one_hour_takes_an_hour_and_skips_no_prerequisite():
    welcome = "\n".join(cell.source for cell in NOTEBOOKS["welcome"].cells)
    path = re.findall(r"<(\S+)>", re.search(r"With one hour.*?:::", welcome, re.S)[0])
    minutes = 0
    for read, name in enumerate(path):
        needs, _, time = NOTEBOOKS[name].cells[0].source.partition("**Reading time:**")
        minutes += int(time.split()[0])
        assert set(re.findall(r"\{doc\}`(\S+)`", needs.partition("You need")[2])) <= {*path[:read]}
    assert 0 < minutes <= 60
