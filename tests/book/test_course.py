import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_notebook

from wsi_lib import course
from wsi_lib.book.sources import read_notebooks, tags
from wsi_lib.course import plain_markdown, student_notebooks, write_course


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
        for cell in notebook.cells:
            folded = {"hide-input", "remark"} & set(tags(cell)) and "parameters" not in tags(cell)
            assert cell.metadata.get("jupyter", {}).get("source_hidden", False) == bool(folded)
        assert not {c.id for c in source.cells if "solution" in tags(c)} & {
            cell.id for cell in notebook.cells
        }
        prose = "\n".join(cell.source for cell in notebook.cells if cell.cell_type == "markdown")
        assert not re.findall(r"\{[\w:]+\}`|```\{.*|^:\w+:", prose, re.M), file
        assert set(re.findall(r"\]\((\S+\.ipynb)\)", prose)) <= notebooks.keys(), file


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ("See {doc}`sanity`.", "See [chapter 7](07-sanity.ipynb)."),
        ("It is so.\n{doc}`sanity` says why", "It is so.\n[Chapter 7](07-sanity.ipynb) says why"),
        ("as\n{doc}`sanity` says", "as\n[chapter 7](07-sanity.ipynb) says"),
        ("{doc}`a later one <sanity>`", "[a later one](07-sanity.ipynb)"),
        ("{doc}`departures` lists them", "The book's page “Departures from us” lists them"),
        ("its {doc}`departures <departures>`", "its departures"),
        ("{doc}`the list <departures>`", "the list (see the book's page “Departures from us”)"),
    ],
)
def test_links_read_as_part_of_their_sentence(text, shown):
    files, titles = {"sanity": "07-sanity.ipynb"}, {"departures": "Departures from us"}
    assert plain_markdown(text, files, titles, {}) == shown


class TestWritingAgain:
    @pytest.fixture
    def release(self, monkeypatch, tmp_path):
        """Writes a course whose notebooks hold the given texts, and returns the folder's texts."""

        def write(**texts):
            notebooks = {
                f"{name}.ipynb": new_notebook(cells=[new_code_cell(text, id="a")])
                for name, text in texts.items()
            }
            monkeypatch.setattr(course, "student_notebooks", lambda offline: notebooks)
            paths = write_course(tmp_path).glob("*.ipynb")
            return {path.stem: nbformat.read(path, 4).cells[0].source for path in paths}

        return write

    def test_only_what_is_missing_or_untouched_is_written(self, release, tmp_path, capsys):
        release(edited="x = 1", lost="old", untouched="old", dropped="old", kept="x = 1")
        (tmp_path / "lost.ipynb").unlink()
        edit(tmp_path / "edited.ipynb", b"x = 1", b"x =  1")
        edit(tmp_path / "kept.ipynb", b"x = 1", b"x = 2")
        edit(tmp_path / "untouched.ipynb", b"\n", b"\r\n")
        edit(tmp_path / "untouched.ipynb", b'\n "metadata": {}', b'"metadata": {"kernel": "mine"}')
        assert not capsys.readouterr().err
        for new in ("new", "newer"):
            found = release(edited=new, lost=new, untouched=new)
            assert found == {"edited": "x =  1", "kept": "x = 2", "lost": new, "untouched": new}
            assert "work: edited.ipynb, kept.ipynb." in capsys.readouterr().err

    @pytest.mark.parametrize("damage", [Path.unlink, lambda path: path.write_bytes(b"{")])
    def test_without_its_record_it_replaces_nothing(self, release, tmp_path, capsys, damage):
        release(same="old", other="old")
        damage(tmp_path / course.MANIFEST)
        assert release(same="old", other="new") == {"same": "old", "other": "old"}
        assert "work: other.ipynb." in capsys.readouterr().err


def edit(path, old, new):
    assert old in path.read_bytes()
    path.write_bytes(path.read_bytes().replace(old, new))


def test_a_course_in_use_can_be_made_offline_and_stays_so(wsi, tmp_path):
    wsi("course", "--out", ".")
    started, lost, *_ = sorted(tmp_path.glob("*.ipynb"))
    edit(started, b"# Your answer", b"# My answer")
    work = started.read_bytes()
    assert started.name in wsi("course", "--out", ".", "--offline").err
    lost.unlink()
    (tmp_path / "data" / "README.md").write_text("mine", encoding="utf-8")
    assert "data/README.md" in wsi("course", "--out", ".").err
    shutil.rmtree(tmp_path / "models")  # pytest keeps its folders, and this one is large
    assert started.read_bytes() == work and lost.exists()
    online = [p for p in tmp_path.glob("*.ipynb") if b"HF_HUB_OFFLINE" not in p.read_bytes()]
    assert online == [started]


@pytest.mark.skipif(sys.platform == "win32", reason="grade.py needs fcntl")
def test_the_offline_course_runs_and_its_checks_fail_until_solved(tmp_path):
    """The one test that executes every chapter: with no network, no home and no cache."""
    home, folder = tmp_path / "home", tmp_path / "moved course"
    home.mkdir()
    write_course(tmp_path / "course", offline=True).rename(folder)
    assert not any(path.is_symlink() for path in folder.rglob("*"))

    command = [sys.executable, Path(__file__).with_name("grade.py")]
    if shutil.which("unshare") and not subprocess.run(["unshare", "-rn", "true"]).returncode:
        command = ["unshare", "-rn", *command, "--isolated"]
    bare = {"HOME": str(home), "PATH": os.environ["PATH"]}
    result = subprocess.run(command, cwd=folder, env=bare, capture_output=True, encoding="utf-8")
    shutil.rmtree(folder / "models")  # pytest keeps its folders, and this one is large
    assert result.returncode == 0, result.stderr[-3000:]
    assert not list(home.rglob("*.safetensors"))
    scored = {path.stem for path in (folder / "graded" / "scores").iterdir()}
    assert scored >= {path.stem[3:] for path in folder.glob("*.ipynb")}
