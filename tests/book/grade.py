"""Execute a course's notebooks as a student would: `python grade.py`, in the course's folder.

Each self-check must fail as it stands, and pass after the book's solution. test_course.py runs this
in a network namespace of its own where the system allows it.
"""

import fcntl
import socket
import struct
import sys
from pathlib import Path

import nbformat
from nbformat.v4 import new_code_cell

from wsi_lib.book.execution import execute_all
from wsi_lib.book.sources import read_notebooks, tags

MUST_FAIL = """try:
    exec({!r}, dict(globals()))
except Exception:
    pass
else:
    raise RuntimeError("this self-check passes before the exercise is solved")"""


def graded(student, source):
    """The student's notebook, with each check followed by the solution and the check again."""
    solutions = [[]]
    for cell in source.cells:
        if "check" in tags(cell):
            solutions.append([])
        elif "solution" in tags(cell) and cell.cell_type == "code":
            solutions[-1].append(cell)
    cells = []
    for cell in student.cells:
        if "check" in tags(cell):
            cells += [new_code_cell(MUST_FAIL.format(cell.source)), *solutions.pop(0)]
        cells.append(cell)
    student.cells = cells
    return student


def raise_loopback():
    """A new namespace has only loopback, and it is down. Kernels need it."""
    assert [name for _, name in socket.if_nameindex() if name.startswith(("eth", "en", "wl"))] == []
    set_flags, up = 0x8914, 1
    with socket.socket() as handle:
        fcntl.ioctl(handle, set_flags, struct.pack("16sH22x", b"lo", up))


if __name__ == "__main__":
    if "--isolated" in sys.argv:
        raise_loopback()
    notebooks = read_notebooks()
    for path in Path().glob("*.ipynb"):
        name = path.stem.partition("-")[2]
        notebooks[name] = graded(nbformat.read(path, as_version=4), notebooks[name])
    # The pages without exercises are not in the course, but must run too.
    opening = next(c for n in notebooks.values() for c in n.cells if c.id == "offline")
    for notebook in notebooks.values():
        if opening not in notebook.cells:
            notebook.cells.insert(0, opening)
    execute_all(notebooks, {}, Path("graded"))
