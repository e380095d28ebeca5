"""`wsi book` on one chapter and a user's file. test_course.py executes all the chapters."""

import json
import warnings
from contextlib import nullcontext
from copy import deepcopy

import pandas as pd
import pytest
from nbformat.v4 import new_code_cell, new_notebook

from wsi_lib import WsiError, book
from wsi_lib.book.execution import execute_all
from wsi_lib.book.sources import read_notebooks
from wsi_lib.cli import run
from wsi_lib.notebook import Chapter, expect

HOSTILE = "$x^2$ and $$ \\(y\\) <script>alert(1)</script> <b>{{ 7*7 }}</b> {0} **z**"


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    """A small project's book, built in a folder that holds a user's file."""
    project, folder = (
        tmp_path_factory.mktemp("project"),
        tmp_path_factory.mktemp("work") / "a {b} c",
    )
    book.copy_pages(project)
    contents = "format: jb-book\nroot: book/chapters/task\nchapters:\n"
    contents += "".join(f"- file: book/{name}\n" for name in ("glossary", "bibliography"))
    (project / "_toc.yml").write_text(contents, encoding="utf-8")
    with (project / "_config.yml").open("a", encoding="utf-8") as config:
        config.write("    suppress_warnings: [ref.doc]\n")  # links to the chapters left out

    out = folder / "out"
    (out / "html").mkdir(parents=True)
    (out / "html" / "mine.html").write_text("mine", encoding="utf-8")
    (out / "html" / "stale.html").write_text("from an earlier build", encoding="utf-8")
    (out / book.MANIFEST).write_text("html/stale.html", encoding="utf-8")
    rows = [{"word": "bank", "mine": f"{HOSTILE} bank {n}", "gold": "$<i>$"} for n in range(8)]
    rows = [{"text": "Not this bank.", **row} for row in rows]
    pd.DataFrame(rows).to_csv(folder / "uses.csv", index=False, encoding="utf-8")

    # A kernel that the user registered under the usual name, and that is not ours.
    (folder / "kernels" / "python3").mkdir(parents=True)
    spec = {"argv": ["false"], "display_name": "other", "language": "python"}
    (folder / "kernels" / "python3" / "kernel.json").write_text(json.dumps(spec), encoding="utf-8")

    stored = project / "book" / "chapters" / "task.ipynb"
    stored.parent.mkdir(exist_ok=True)
    stored.write_text("stored", encoding="utf-8")
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(book, "ROOT", project)
        patch.setenv("JUPYTER_PATH", str(folder))
        options = ["--chapter", "task", "--senses", "2", "--column", "text=mine"]
        assert run(["book", str(folder / "uses.csv"), "--out", str(out), *options]) == 0
    assert stored.read_text(encoding="utf-8") == "stored"
    return out


def test_a_build_removes_its_own_stale_files_and_no_others(built):
    assert (built / "html" / "mine.html").read_text(encoding="utf-8") == "mine"
    assert not (built / "html" / "stale.html").exists()


def test_parameters_reach_the_chapter_and_its_scores(built):
    record = json.loads((built / "scores" / "task.json").read_text(encoding="utf-8"))
    assert (record["data"], record["senses"]) == ("uses.csv", 2)
    assert record["scores"] == [{"method": "random", "senses": 2}]


def test_a_users_text_stays_text_and_their_folder_is_not_shown(built, page):
    page.goto((built / "html" / "book" / "chapters" / "task.html").as_uri())
    page.evaluate("() => MathJax.startup.promise")
    assert page.locator("mjx-container").count() > 0
    assert page.locator(".cell_output mjx-container, .cell_output script").count() == 0
    assert HOSTILE[-60:].partition(" ")[2] in page.locator(".wsi-table").nth(1).inner_text()
    assert built.parent.name not in page.content()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"sede": 1}, "No chapter takes 'sede'"),
        ({"chapters": ["tusk"]}, "no chapter 'tusk'"),
        ({"data": "twsi", "refresh": True}, "--refresh"),
        ({"seed": 1, "refresh": True}, "--refresh"),
        ({"word": "xyzzy"}, "xyzzy"),
        ({"reading": {"colums": {}}}, "not 'colums'"),
        ({"chapters": ["task"], "seed": "seven"}, r"Chapter task stopped .* seed must be"),
    ],
)
def test_a_mistake_is_refused_and_nothing_is_written(tmp_path, arguments, message):
    with pytest.raises(WsiError, match=message):
        book.build(out=tmp_path, **arguments)
    assert not list(tmp_path.iterdir())


def test_someone_elses_site_is_not_overwritten(tmp_path):
    (tmp_path / "html").mkdir()
    (tmp_path / "html" / "index.html").write_text("mine", encoding="utf-8")
    with pytest.raises(WsiError, match="not made by wsi book"):
        book.build(out=tmp_path)


def test_a_chapter_sees_no_variable_of_the_one_before(tmp_path):
    cell = new_code_cell('print("secret" in globals())\nsecret = 1')
    metadata = read_notebooks(["task"])["task"].metadata
    notebooks = {name: new_notebook(cells=[deepcopy(cell)], metadata=metadata) for name in "abcde"}
    done = execute_all(notebooks, {}, tmp_path)
    assert [notebook.cells[0].outputs[0].text for notebook in done.values()] == ["False\n"] * 5


def chapter(data="sample", word="", **options):
    return Chapter("test", str(data), word, "", "", 0, 0, "unused", **options)


class TestChapter:
    @pytest.fixture
    def many(self, tmp_path):
        rows = [{"word": "crane", "text": f"The crane is number {n}."} for n in range(300)]
        pd.DataFrame(rows).to_csv(tmp_path / "many.csv", index=False, encoding="utf-8")
        return tmp_path / "many.csv"

    def test_a_word_that_papermill_read_as_a_number_is_refused(self):
        with pytest.raises(WsiError, match="-r word"):
            chapter(word=float("nan"))

    def test_advice_names_a_notebooks_parameters_and_works(self, tmp_path):
        path = tmp_path / "lines.txt"
        path.write_text("The crane flew.\nA crane lifts.\n", encoding="utf-8")
        with pytest.raises(WsiError, match="with the parameter word"):
            chapter(path)
        assert len(chapter(path, "crane", needs=()).uses) == 2

    def test_only_the_default_run_is_the_one_that_the_prose_describes(self, many):
        assert chapter().is_default and chapter(many, "crane", needs=["gold"]).is_default
        assert not chapter(word="bat").is_default and not chapter(many).is_default

    def test_a_students_warnings_still_show(self):
        with warnings.catch_warnings(record=True) as shown:
            warnings.simplefilter("always")
            chapter()
            warnings.warn("mine", stacklevel=1)
        assert "mine" in [str(warning.message) for warning in shown]

    def test_large_data_is_bounded_by_a_seeded_draw(self, many):
        first, second = chapter(many), chapter(many)
        assert (len(first.uses), len(first.full["crane"])) == (100, 300)
        assert first.uses.ids == second.uses.ids != first.full["crane"].ids[:100]

    def test_a_chapter_that_cannot_apply_says_why_and_shows_the_sample(self, many, capsys):
        fallen = chapter(many, needs=["gold"])
        assert fallen.on_sample and fallen.uses.word == "bank"
        assert "needs gold senses" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("answer", "right", "accepted"),
    [
        (range(3), [0, 1, 2], True),
        (pd.Series([0.5, 2]), (0.5, 2), True),
        (pd.Series({2: 0.5}), {2: 0.5}, True),
        ([["b", "A"], ["a", "b"]], {("a", "b"), ("b", "a")}, True),
        ([1, 0], [0, 1], False),
        ([0, 1, 2], [0, 1], False),
        (1, [1, 1], False),
        ("ab", ["a", "b"], False),
        (["a"], {"a", "b"}, False),
        (["a", "b"], {"a"}, False),
        ({1: 1, 2: 1}, {1: 1}, False),
        (float("nan"), 0.5, False),
        (None, 0, False),
    ],
)
def test_a_self_check_compares_values_and_not_types(answer, right, accepted):
    with nullcontext() if accepted else pytest.raises(AssertionError, match="the hint"):
        expect(answer, right, "the hint")
