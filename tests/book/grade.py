"""Execute a course's notebooks as a student would: `python grade.py`, in the course's folder.

Each self-check must pass after the book's solution and after every right answer in answers/, and
fail with a hint on the stub and on every wrong one. test_course.py runs this in a network namespace
of its own where the system allows it. `python grade.py NAME...` grades those chapters' sources.
"""

import fcntl
import re
import socket
import struct
import sys
import tempfile
import tomllib
from pathlib import Path
from typing import NamedTuple

import nbformat
from nbformat.v4 import new_code_cell

from wsi_lib.book.execution import execute_all
from wsi_lib.book.sources import read_notebooks, tags

# Each answer gets a copy of the variables, before the solution has run and defined any.
TRY = """def _try(label, stub, check, right, wrong):
    for answer in ["", *wrong, *right]:
        variables = dict(globals())
        exec(stub + "\\n" + answer, variables)
        try:
            exec(check, variables)
        except Exception as error:
            if answer in right or not (isinstance(error, AssertionError) and str(error)):
                raise RuntimeError(f"{{label}}: {{error!r}} for: {{answer or stub}}") from error
        else:
            assert answer in right, f"{{label}} accepts: {{answer or stub}}"


_try({label!r}, {stub!r}, {check!r}, {right!r}, {wrong!r})"""


class Exercise(NamedTuple):
    label: str
    stub: str
    solution: list
    check: str


def exercises(notebook):
    """A chapter's exercises, in order."""
    found = []
    for cell in notebook.cells:
        if "```{exercise}" in cell.source:
            label, solution = re.search(r":label: (\S+)", cell.source)[1], []
        elif "stub" in tags(cell):
            stub = cell.source
        elif "solution" in tags(cell) and cell.cell_type == "code":
            solution.append(cell)
        elif "check" in tags(cell):
            found.append(Exercise(label, stub, solution, cell.source))
    return found


def answers(name):
    """Exercise -> "right" and "wrong" -> code that a student might write after the stub."""
    path = Path(__file__).with_name("answers") / f"{name}.toml"
    return tomllib.loads(path.read_text(encoding="utf-8")) if path.is_file() else {}


def graded(name, student, source):
    """The student's notebook, with the other answers and then the solution before each check."""
    remaining, cells = exercises(source), []
    for cell in student.cells:
        if "check" in tags(cell):
            exercise = remaining.pop(0)
            tried = {"right": [], "wrong": []} | answers(name).get(exercise.label, {})
            cells += [new_code_cell(TRY.format(**exercise._asdict(), **tried)), *exercise.solution]
        if "solution" not in tags(cell):
            cells.append(cell)
    student.cells = cells
    return student


def raise_loopback():
    """A new namespace has only loopback, and it is down. Kernels need it."""
    assert [name for _, name in socket.if_nameindex() if name.startswith(("eth", "en", "wl"))] == []
    set_flags, up = 0x8914, 1
    with socket.socket() as handle:
        fcntl.ioctl(handle, set_flags, struct.pack("16sH22x", b"lo", up))


def grade_course():
    notebooks = read_notebooks()
    for path in Path().glob("*.ipynb"):
        name = path.stem.partition("-")[2]
        notebooks[name] = graded(name, nbformat.read(path, as_version=4), notebooks[name])
    # The pages without exercises are not in the course, but must run too.
    opening = next(c for n in notebooks.values() for c in n.cells if c.id == "offline")
    for notebook in notebooks.values():
        if opening not in notebook.cells:
            notebook.cells.insert(0, opening)
    execute_all(notebooks, {}, Path("graded"))


if __name__ == "__main__":
    if "--isolated" in sys.argv:
        raise_loopback()
    if chosen := [name for name in sys.argv[1:] if name != "--isolated"]:
        with tempfile.TemporaryDirectory() as out:
            sources = read_notebooks(chosen).items()
            execute_all({name: graded(name, nb, nb) for name, nb in sources}, {}, Path(out))
    else:
        grade_course()
