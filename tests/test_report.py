"""The report in a real browser: reading it, correcting in it, and what it gives away."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import wsi_lib
from wsi_lib import Senses
from wsi_lib.datasets.groups import grouping, shares
from wsi_lib.descriptions.projection import plane, sketch
from wsi_lib.report.wording import percentages

INPUTS = Path(__file__).parent / "inputs"
HOSTILE = "</script><img src=x onerror=alert(1)><!--{{7*7}}$&"
N = 2500
LONG = "Far " + "and away " * 80 + "the miller’s bank " + "goes on " * 80 + "to the sluice."


def overflows(page):
    page.set_viewport_size({"width": 360, "height": 700})
    return page.evaluate("document.documentElement.scrollWidth > innerWidth")


def read(path):
    return pd.read_csv(path, dtype=str, keep_default_na=False)


def saved(page, path):
    with page.expect_download() as download:
        page.get_by_role("button", name="Save").click()
    download.value.save_as(path)
    return read(path)


def senses(page):
    """Each card's name and number of uses."""
    names = page.locator(".sense .tag").all_text_contents()
    sizes = [int(text.split()[1]) for text in page.locator(".share").all_text_contents()]
    return dict(zip(names, sizes, strict=True))


def rename(page, card, name):
    page.locator(".sense").nth(card).get_by_role("button", name="Rename").click()
    page.get_by_label("New name").fill(name)
    page.keyboard.press("Enter")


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


@pytest.fixture(scope="module")
def small(tmp_path_factory):
    """24 uses in senses of 12, 8 and 4. The first has two halves, and the last two are alike."""
    kinds = np.repeat([0, 1, 2, 3], [7, 5, 8, 4])
    texts = [
        f"Line {i} has a bank by the {('till', 'vault', 'river', 'canal')[k]}."
        for i, k in enumerate(kinds)
    ]
    texts[23] = LONG
    years = [1850 + 20 * (i % 4) for i in range(23)] + ["NA"]
    own = {"year": years, "genre": ["news", "fiction"] * 12, "email": "ann@example.org"}
    dataset = wsi_lib.load(pd.DataFrame({"word": "bank", "text": texts, **own}), language="en")
    found = replace(
        Senses.from_labels("bank", dataset["bank"].ids, np.maximum(kinds, 1)),
        confidence=np.full(24, 0.5),
        terms=(("lender",), ("shore",), ("towpath",)),
        vectors=np.array([[3, 1, 0, 0], [1, 3, 0, 0], [0, 0, 3, 1], [0, 0, 1, 3]])[kinds]
        + np.random.default_rng(0).normal(0, 0.02, (24, 4)),
    )
    path = tmp_path_factory.mktemp("report") / "small.html"
    wsi_lib.write(dataset, {"bank": found}, path, by="year", keep=["genre"])
    return path, dataset, found


def test_markup_stays_text_and_saves_as_the_table(page, tmp_path):
    frame = pd.read_csv(INPUTS / "awkward" / "markup.csv").assign(**{HOSTILE: HOSTILE})
    frame.loc[4] = ["cell", f'{HOSTILE} 😀 "cell",\n[cell] {"x" * 100}', "=1+1"]
    frame.loc[5] = ["cell", "-Not here.", "-1.5"]
    dataset = replace(wsi_lib.load(frame, language="en"), name=HOSTILE)
    texts = [use.text for use in dataset["cell"]]
    found = wsi_lib.induce(dataset, "singletons")["cell"]
    found = replace(found, names=(HOSTILE, *"2345"), terms=((HOSTILE,),) * 5, vectors=np.eye(5))
    for name in ("a.html", "a.csv"):
        wsi_lib.write(dataset, {"cell": found}, tmp_path / name, by=HOSTILE)
    page.goto((tmp_path / "a.html").as_uri())
    assert page.locator(".lines .line").all_text_contents() == texts
    assert page.locator(".lines mark").all_text_contents() == ["cell"] * 5
    assert page.locator(".sense li").all_text_contents()[:4] == texts[:4]
    assert page.locator(".sense .tag").first.text_content() == HOSTILE
    page.locator(".map circle").first.click()
    assert "cell" in page.locator(".pointed").text_content()
    assert page.locator("img, .line b, .line td, .sense li b").count() == 0
    ours, theirs = read(tmp_path / "a.csv"), saved(page, tmp_path / "b.csv")
    assert "occurrence" in ours and theirs.equals(ours.replace({"confidence": {"1.0": "1"}}))
    assert not overflows(page)


def test_the_overview_has_shares_a_map_and_scores(page, large):
    page.goto(large)
    assert page.locator(".share b").all_text_contents() == ["67%", "33%", "<1%"]
    assert page.locator("circle").count() == 2000 and page.locator("circle.c2").count() == 5
    early = page.locator(".shares tbody tr").first.locator("th, td").all_text_contents()
    assert early == ["early", "5", "", "0% 0–43", "0% 0–43", "100% 57–100"]
    scores = page.locator(".scores tbody td:nth-child(2)").all_inner_texts()
    assert scores[:3] == ["100.0", "0.0", "0.0"] and not overflows(page)
    page.get_by_role("link", name="bat").click()
    page.get_by_text("1 sense in 1 use").wait_for()


def test_the_concordance_filters_and_draws_a_page_at_a_time(page, large):
    page.goto(large)
    lines, status = page.locator(".lines li"), page.get_by_role("status")
    assert lines.count() == 100
    page.get_by_role("button", name="Show more").click()
    assert lines.count() == 200
    page.get_by_label("Search").fill("CAFE")
    assert status.text_content() == "1,663 of 2,500 uses."
    assert set(page.locator(".hit").all_text_contents()) == {"café"}
    page.get_by_label("Search").fill("")
    page.locator("[name=sense]").select_option(label="3")
    assert lines.count() == 5 == page.locator("circle:not(.out)").count()
    page.locator("[name=sense]").select_option("")
    page.locator("[name=order]").select_option("least sure first")
    assert "Line 7 " in lines.first.text_content()
    page.locator("[name=show]").select_option("doubtful")
    assert lines.count() == 25 == page.locator(".lines li.doubtful").count()
    for elsewhere in (f"{large}#w2", "about:blank"):
        page.goto(elsewhere)
        page.go_back()
        page.get_by_text("25 of 2,500 uses.").wait_for()
        assert page.locator("[name=show]").input_value() == "doubtful"


def test_search_and_the_map_reach_the_whole_text(page, small):
    page.goto(small[0].as_uri())
    for query, hit in [("miller's", "miller’s"), ("the  SLUICE", "the sluice")]:
        page.get_by_label("Search").fill(query)
        assert page.locator(".lines .hit").all_text_contents() == [hit]
    panel = page.locator(".pointed")
    page.locator("circle.c0.out").first.hover(force=True)
    assert "Line" not in panel.text_content()
    page.locator(".map circle:not(.out)").click(force=True)
    page.get_by_label("Search").fill("")
    page.locator(".map circle.c0").first.hover(force=True)
    assert LONG in panel.text_content() and "id: 24 · year: NA · genre: fic" in panel.text_content()
    page.get_by_role("button", name="Show its row").click()
    page.locator("details[open]").get_by_text("to the sluice.").wait_for()
    page.get_by_label("genre").select_option(label="news")
    assert page.get_by_role("status").text_content() == "12 of 24 uses."


def test_periods_have_python_s_intervals_and_list_their_uses(page, small):
    path, dataset, found = small
    page.goto(path.as_uri())
    table = shares(dataset["bank"], found.labels, 3, grouping(dataset, "year"))
    for row, line in enumerate(page.locator(".shares tbody tr").all()):
        parts = zip(
            percentages(table.counts[row].tolist()), table.low[row], table.high[row], strict=True
        )
        expected = [f"{share} {100 * low:.0f}–{100 * high:.0f}" for share, low, high in parts]
        assert line.locator("td").all_text_contents()[2:] == expected[:3]
    assert row == 4 and page.locator(".chart rect").count() == 3 * 4
    page.locator(".chart rect").nth(1).click()
    assert page.locator(".lines li").count() == 6 and "Line 1 " in page.text_content(".lines")
    page.get_by_role("button", name="(unknown)").click()
    assert page.locator(".lines li").count() == 1


def test_senses_get_coarser_and_finer_around_the_corrections(page, small):
    page.goto(small[0].as_uri())
    page.get_by_role("button", name="Finer").click()
    assert senses(page) == {"1": 7, "2": 8, "3": 4, "1b": 5}
    assert "vault" in page.locator(".sense h3").last.text_content()
    rename(page, 2, "None")
    for _ in range(2):
        page.get_by_role("button", name="Coarser").click()
    assert senses(page) == {"1": 12, "2": 8, "none of these": 4}
    for _ in range(4):
        page.get_by_role("button", name="Undo").click()
    for expected in ({"1": 12, "2": 12}, {"1": 24}):
        page.get_by_role("button", name="Coarser").click()
        assert senses(page) == expected
    assert page.get_by_role("button", name="Coarser").is_disabled()
    rename(page, 0, "none of these")
    for _ in range(3):
        page.get_by_role("button", name="Finer").click()
    assert senses(page) == {"none of these": 24}


def test_corrections_survive_a_reload_and_are_saved(page, small, tmp_path):
    page.goto(small[0].as_uri())
    long = "an institution that keeps money for its customers"
    rename(page, 0, long)
    page.locator(".sense").nth(2).get_by_role("button", name="Merge").click()
    page.get_by_label("Merge into").select_option(label="2: shore")
    page.get_by_role("button", name="OK").click()
    page.get_by_label("Search").fill("vault")
    page.get_by_label("Choose all").check()
    page.get_by_label("Move to").select_option("new")
    page.get_by_label("Name of the new sense").fill(f"{long} (building)")
    page.get_by_role("button", name="Move", exact=True).click()
    page.get_by_role("button", name="Clear").click()
    page.locator("#use-0").click()
    page.get_by_role("button", name="Set aside").click()
    rename(page, 1, "a mistake")
    page.reload()
    page.get_by_role("button", name="Undo").click()
    assert senses(page) == {long: 6, "2": 12, f"{long} (building)": 5, "none of these": 1}
    assert page.locator(".share b").all_text_contents() == ["25%", "50%", "21%", "4%"]
    assert not overflows(page)
    assert page.evaluate(
        "[...document.querySelectorAll('.tag')].every(t => t.scrollWidth <= t.clientWidth)"
    )
    assert list(saved(page, tmp_path / "a.csv"))[-2:] == ["year", "genre"]
    found = wsi_lib.read_senses(tmp_path / "a.csv")[1]["bank"]
    assert found.names == ("2", long, f"{long} (building)")
    assert found.terms[:2] == (("shore", "towpath"), ("lender",)) and "vault" in found.terms[2][0]
    assert list(found.confidence) == [1] + [0.5] * 6 + [1] * 5 + [0.5] * 12


def test_corrections_go_from_the_browser_to_assign(wsi, page):
    table = read(INPUTS / "expected.csv")
    wsi("induce", INPUTS / "same" / "clean.csv", "--method", "one-sense", "-o", "a.html")
    page.goto(Path("a.html").resolve().as_uri())
    rename(page, 0, "money")
    for row in np.flatnonzero(table["sense"] != table["sense"][0]):
        page.locator(".lines li > input").nth(int(row)).check()
    page.get_by_label("Move to").select_option("new")
    page.get_by_label("Name of the new sense").fill("river")
    page.keyboard.press("Enter")
    saved(page, "checked.csv")
    new = ["An otter slid down the muddy bank into the stream.", "My bank refused the loan."]
    Path("new.txt").write_text("\n".join(new), encoding="utf-8")
    wsi("assign", "checked.csv", "new.txt", "-o", "new.csv")
    assert list(read("new.csv")["sense"]) == ["river", "money"]


def test_a_report_holds_no_column_or_path_unasked(wsi, tmp_path):
    own = {"email": "ann@example.org", "year": 1851, "gold": "secret-sense"}
    for name in ("a.csv", "b.csv"):
        texts = ["The bank shut.", "A steep bank.", "Not here."]
        pd.DataFrame({"word": "bank", "text": texts, **own}).to_csv(name, index=False)
    command = ("induce", tmp_path / "a.csv", tmp_path / "b.csv", "--method", "random")
    wsi(*command, "--by", "year", "-o", "plain.html")
    wsi(*command, "--keep", "Email", "--keep", "gold", "-o", "kept.html")
    for name, expected in [("plain", ["1851"]), ("kept", ["ann@example.org", "secret-sense"])]:
        markup = Path(f"{name}.html").read_text(encoding="utf-8")
        assert [text for text in map(str, own.values()) if text in markup] == expected
        assert str(tmp_path.parent) not in markup


def test_many_words_open_on_a_sortable_index(page, tmp_path):
    words = [f"word{a}{b}" for a in "abcdefghijk" for b in "bcfghjklmn"]
    shared = f"Here are {' '.join(words)} together."
    rows = [(w, t) for i, w in enumerate(words) for t in [shared] + [f"A {w} is here."] * (i % 5)]
    dataset = wsi_lib.load(pd.DataFrame(rows, columns=["word", "text"]), language="en")
    found = wsi_lib.induce(dataset, "one-sense")
    change = pd.DataFrame({"change": np.linspace(0, 1, 110)}, index=words)[::-1]
    change.loc[words[0]] = np.nan
    wsi_lib.write(dataset, found, tmp_path / "a.html", word_columns=change)
    noscript, _, data = (tmp_path / "a.html").read_text(encoding="utf-8").partition("</noscript>")
    assert data.count(shared) == 1 and "1 sense in 5 uses" in noscript
    page.goto((tmp_path / "a.html").as_uri())
    listed = page.locator(".index tbody th")
    assert listed.count() == 100 and listed.first.text_content() == words[-1]
    for _ in range(2):
        page.get_by_role("button", name="change").click()
    assert listed.first.text_content() == words[1] and not overflows(page)
    listed.first.get_by_role("link").click()
    rename(page, 0, "renamed")
    page.go_back()
    page.get_by_label("Find a word").fill("renamed")
    assert listed.all_text_contents() == [words[1]]


def test_the_reader_may_choose_the_theme(page, small):
    def paper():
        return page.evaluate("getComputedStyle(document.body).backgroundColor")

    page.goto(small[0].as_uri())
    light = paper()
    page.emulate_media(color_scheme="dark")
    assert paper() != light
    page.get_by_role("button", name="Dark theme").click()
    page.reload()
    assert paper() == light


def test_headless_uses_without_vectors_have_a_report(wsi, page):
    wsi("induce", "sample-search", "--method", "singletons", "-o", "a.html")
    page.goto(Path("a.html").resolve().as_uri())
    assert page.locator(".lines li").count() == 64 and page.locator("svg").count() == 0
    assert "54 smaller senses" in page.locator("article").text_content()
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
