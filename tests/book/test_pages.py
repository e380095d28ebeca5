"""The book as a reader gets it from a clone: rendered without a model, and opened offline."""

import json
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest
from playwright.sync_api import expect

from wsi_lib import book
from wsi_lib.course import student_notebooks
from wsi_lib.paths import ROOT


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    source = tmp_path_factory.mktemp("clone")
    book.copy_pages(source)
    no_models = {"HF_HUB_OFFLINE": "1", "HF_HOME": str(source / ".none")}
    result = subprocess.run(
        [Path(sys.executable).with_name("jupyter-book"), "build", ".", "-nW", "--keep-going"],
        cwd=source,
        env={**os.environ, **no_models, "WSI_CACHE": str(source / ".none")},
        capture_output=True,
        encoding="utf-8",
    )
    assert result.returncode == 0, result.stderr
    return source / "_build" / "html"


def test_the_stored_book_renders_without_a_model(site):
    assert not (site.parents[1] / ".none").exists()
    assert "data:image/png" in (site / "book/chapters/bcomb-3.html").read_text(encoding="utf-8")


def test_no_page_shows_a_local_path(site):
    for path in site.rglob("*.html"):
        text = path.read_text(encoding="utf-8")
        assert not [p for p in (ROOT, sys.prefix, site.parents[1]) if f"{p}{os.sep}" in text], path


def visit(page, site, name):
    page.goto((site / "book" / name).as_uri())
    page.evaluate("() => window.MathJax?.startup?.promise")


def test_every_page_reads_offline_on_a_phone_and_a_laptop_and_in_the_dark(site, page):
    page.add_init_script(path=Path(__file__).with_name("faults.js"))
    page.emulate_media(color_scheme="dark")
    faults, formulas = {}, 0
    for path in sorted((site / "book").rglob("*.html")):
        page.set_viewport_size({"width": 1280, "height": 700})
        visit(page, site, path)
        assert page.locator("html").get_attribute("data-theme") == "dark"
        formulas += page.locator("mjx-container").count()
        found = page.evaluate("() => (unfold(), [...unparsed(), ...faint(), ...scrollingCode()])")
        page.set_viewport_size({"width": 375, "height": 700})
        if found := found + page.evaluate("() => [...offScreen(), ...brokenWords()]"):
            faults[path.name] = found[:5]
    assert not faults, json.dumps(faults, indent=1, ensure_ascii=False)
    assert formulas > 100


@pytest.mark.parametrize("chosen", ["dark", "light"])
def test_the_embedded_report_follows_the_readers_theme(site, page, chosen):
    page.emulate_media(color_scheme="null")  # or Playwright would force one on the frame too
    visit(page, site, "chapters/your-data.html")
    page.evaluate("(mode) => localStorage.setItem('mode', mode)", chosen)
    page.reload()
    report = page.frame_locator("iframe").first.locator("html")
    expect(report).to_have_css("color-scheme", chosen)


def test_a_wide_table_keeps_its_row_names_in_view(site, page):
    page.set_viewport_size({"width": 375, "height": 700})
    visit(page, site, "chapters/sanity.html")
    box = page.locator(".wsi-scrolls:has([rowspan])").first
    box.wait_for()
    names = box.locator("tbody th").all()
    before = [name.bounding_box()["x"] for name in names]
    assert box.evaluate("(box) => (box.scrollLeft = 999, box.scrollLeft)") > 20
    assert [name.bounding_box()["x"] for name in names] == pytest.approx(before, abs=2)


def test_a_solution_opens_from_anywhere_on_its_title(site, page):
    visit(page, site, "chapters/task.html")
    title = page.locator(".solution > .admonition-title").first
    box = title.bounding_box()
    for share, opened in ((0.1, True), (0.3, False), (0.6, True), (0.97, False)):
        title.click(position={"x": share * box["width"], "y": box["height"] / 2})
        assert title.locator("button").get_attribute("aria-expanded") == str(opened).lower()


def test_a_link_to_a_chapter_shows_the_number_that_it_has_in_the_course(site, page):
    visit(page, site, "teaching.html")
    shown = {
        (Path(link.get_attribute("href")).stem, link.inner_text().lower())
        for link in page.locator("article a[href^='chapters/'][title]").all()
    }
    numbers = [re.match(r"0?(\d+)-(.*)\.ipynb", file).groups() for file in student_notebooks()]
    assert len(shown & {(name, f"chapter\xa0{number}") for number, name in numbers}) > 15
    for number, name in numbers:
        assert (
            page.locator(f".bd-links a[href='chapters/{name}.html']")
            .inner_text()
            .startswith(f"{number}. ")
        )


def test_the_front_page_shows_senses_on_its_first_screen(site, page):
    page.set_viewport_size({"width": 1366, "height": 768})
    page.goto((site / "index.html").as_uri())
    page.wait_for_url("**/welcome.html")
    box = page.locator(".wsi-table tbody tr").nth(1).bounding_box()
    assert box["y"] + box["height"] < 768


def search(page, site, words):
    """The pages found, best first."""
    page.goto((site / "search.html").as_uri() + f"?q={words}")
    page.locator(".search-summary:not(:empty)").wait_for()
    links = page.locator("#search-results li > a").all()
    return [link.get_attribute("href").partition("#")[0] for link in links]


@pytest.mark.parametrize("words", ["sanity analysis", "bisection"])
def test_search_finds_the_chapter_first_after_any_definition(site, page, words):
    found = [name for name in search(page, site, words) if name != "book/glossary.html"]
    assert found[:1] == [f"book/chapters/{words.split()[0]}.html"]


def test_search_puts_the_api_last(site, page):
    is_api = [found == "book/manual/api.html" for found in search(page, site, "fusion")]
    assert is_api == sorted(is_api) and not is_api[0] and is_api[-1]
