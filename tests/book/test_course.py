import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import nbformat
import pytest

from wsi_lib import WsiError
from wsi_lib.book.sources import read_notebooks, tags
from wsi_lib.course import student_notebooks, write_course


def test_student_notebooks_keep_the_checks_and_lose_the_solutions():
    notebooks, sources = student_notebooks(), read_notebooks()
    assert next(iter(notebooks)) == "01-task.ipynb"
    for file, notebook in notebooks.items():
        nbformat.validate(notebook)
        source = sources[Path(file).stem[3:]]
        text = "\n".join(cell.source for cell in notebook.cells)
        for cell in source.cells:
            if "check" in tags(cell):
                assert cell.source in text
        assert not {c.id for c in source.cells if "solution" in tags(c)} & {
            cell.id for cell in notebook.cells
        }
        prose = "\n".join(cell.source for cell in notebook.cells if cell.cell_type == "markdown")
        assert not re.findall(r"\{[\w:]+\}`|```\{.*|^:\w+:", prose, re.M), file
        assert set(re.findall(r"\]\((\S+\.ipynb)\)", prose)) <= notebooks.keys(), file


def test_a_students_work_is_not_overwritten(tmp_path):
    write_course(tmp_path)
    write_course(tmp_path)
    path = tmp_path / "01-task.ipynb"
    work = path.read_text(encoding="utf-8").replace("prediction = None", "prediction = [0]")
    path.write_text(work, encoding="utf-8")
    with pytest.raises(WsiError, match="01-task.ipynb exists"):
        write_course(tmp_path)
    assert path.read_text(encoding="utf-8") == work


@pytest.mark.skipif(sys.platform == "win32", reason="grade.py needs fcntl")
def test_the_offline_course_runs_and_its_checks_fail_until_solved(tmp_path):
    """The one test that executes every chapter: with no network, no home and no cache."""
    home, course = tmp_path / "home", tmp_path / "moved course"
    home.mkdir()
    write_course(tmp_path / "course", offline=True).rename(course)
    assert not any(path.is_symlink() for path in course.rglob("*"))

    command = [sys.executable, Path(__file__).with_name("grade.py")]
    if shutil.which("unshare") and not subprocess.run(["unshare", "-rn", "true"]).returncode:
        command = ["unshare", "-rn", *command, "--isolated"]
    bare = {"HOME": str(home), "PATH": os.environ["PATH"]}
    result = subprocess.run(command, cwd=course, env=bare, capture_output=True, encoding="utf-8")
    shutil.rmtree(course / "models")  # pytest keeps its folders, and this one is large
    assert result.returncode == 0, result.stderr[-3000:]
    assert not list(home.rglob("*.safetensors"))
    scored = {path.stem for path in (course / "graded" / "scores").iterdir()}
    assert scored >= {path.stem[3:] for path in course.glob("*.ipynb")}
