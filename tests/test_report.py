from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import wsi_lib
from wsi_lib import Senses
from wsi_lib.descriptions.projection import plane, sketch

MARKUP = Path(__file__).parent / "inputs" / "awkward" / "markup.csv"
HOSTILE = "</script><img src=x onerror=alert(1)><!--{{7*7}}$&"
N = 2500


def overflows(page):
    page.set_viewport_size({"width": 360, "height": 700})
    return page.evaluate("document.documentElement.scrollWidth > innerWidth")


@pytest.fixture(scope="module")
def large(tmp_path_factory):
    """A report on 2,500 uses in three known senses, one of them rare, and on a second word."""
    labels = np.array([2] * 5 + [0, 0, 1] * 831 + [0, 1])
    texts = [
        f"Line {i} has a bank by the {('café', 'river', 'runway')[k]}."
        for i, k in enumerate(labels)
    ]
    frame = pd.DataFrame({"word": "bank", "text": texts, "gold": labels, "period": "late"})
    frame.loc[:4, "period"] = "early"
    frame.loc[N] = ["bat", "A bat flew.", 0, ""]
    dataset = wsi_lib.load(frame, language="en")
    found = wsi_lib.induce(dataset, "one-sense")
    found["bank"] = replace(
        Senses.from_labels("bank", dataset["bank"].ids, labels),
        confidence=np.where(np.arange(N) % 100 == 7, 0.3, 0.9),
        vectors=np.eye(3)[labels] + np.random.default_rng(0).normal(0, 0.1, (N, 3)),
    )
    path = tmp_path_factory.mktemp("report") / "large.html"
    wsi_lib.write(dataset, found, path, by="Period")
    return path.as_uri()


def test_markup_stays_text(page, tmp_path):
    frame = pd.read_csv(MARKUP).assign(**{HOSTILE: HOSTILE})
    frame.loc[4] = ["cell", f"{HOSTILE} cell {'x' * 300}", HOSTILE]
    dataset = replace(wsi_lib.load(frame, language="en"), name=HOSTILE, notes=(HOSTILE,))
    found = wsi_lib.induce(dataset, "singletons")["cell"]
    found = replace(found, names=(HOSTILE, *"2345"), terms=((HOSTILE,),) * 5, vectors=np.eye(5))
    wsi_lib.write(dataset, {"cell": found}, tmp_path / "a.html", by=HOSTILE)
    page.goto((tmp_path / "a.html").as_uri())
    assert page.locator(".lines .line").all_text_contents() == list(frame["text"])
    assert page.locator(".sense li").all_text_contents()[:4] == list(frame["text"][:4])
    assert page.locator(".sense .tag").first.text_content() == HOSTILE
    page.locator("svg").hover()
    assert "cell" in page.locator(".pointed").text_content()
    assert page.locator("img, .line b, .line td, .sense li b").count() == 0
    assert page.locator("script").count() == 1
    assert not overflows(page)


def test_the_overview_has_shares_a_map_and_scores(page, large):
    page.goto(large)
    word = page.locator("article.open")
    assert word.locator(".share b").all_text_contents() == ["67%", "33%", "<1%"]
    assert word.locator("circle").count() == 2000 and word.locator("circle.c2").count() == 5
    early = word.locator(".shares tbody tr").first.locator("th, td").all_inner_texts()
    assert early == ["early", "5", "", "–", "–", "100%"]
    assert word.locator(".scores tbody td:nth-child(2)").all_inner_texts()[:3] == [
        "100.0",
        "0.0",
        "0.0",
    ]
    assert not overflows(page)
    page.get_by_role("link", name="bat").click()
    page.get_by_text("1 sense in 1 use").wait_for()
    assert not page.get_by_text("3 senses in 2,500 uses").is_visible()


def test_the_concordance_filters_and_draws_a_page_at_a_time(page, large):
    page.goto(large)
    lines, status = page.locator(".lines li"), page.get_by_role("status")
    assert lines.count() == 100
    page.get_by_role("button", name="Show more").click()
    assert lines.count() == 200
    page.get_by_label("Search").fill("CAFE")
    assert status.text_content() == "1,663 of 2,500 uses."
    page.get_by_label("Search").fill("")
    page.locator("[name=sense]").select_option(label="3")
    assert lines.count() == 5 == page.locator("circle:not(.out)").count()
    page.locator("[name=sense]").select_option("")
    page.locator("[name=order]").select_option("doubt")
    assert "Line 7 " in lines.first.text_content()
    page.get_by_label("Doubtful only").check()
    assert lines.count() == 25 == page.locator(".lines li.doubtful").count()


def test_headless_uses_without_vectors_have_a_report(wsi, page):
    wsi("induce", "sample-search", "--method", "singletons", "-o", "a.html")
    page.goto(Path("a.html").resolve().as_uri())
    assert page.locator(".lines li").count() == 64 and page.locator("svg").count() == 0
    assert "54 smaller senses" in page.locator("article.open").text_content()
    assert not overflows(page)


@pytest.mark.parametrize("n", [12, 90])
def test_the_map_keeps_neighbours_together(n):
    labels = np.arange(n) % 3
    vectors = np.eye(50)[labels] + np.random.default_rng(0).normal(0, 0.03, (n, 50))
    assert sketch(vectors).shape[1] <= 16
    places = plane(vectors)
    distances = np.linalg.norm(places[:, None] - places, axis=2) + np.diag(np.full(n, np.inf))
    assert (labels[distances.argmin(axis=1)] == labels).all()
    assert np.isfinite(plane(np.ones((n, 50)))).all()
