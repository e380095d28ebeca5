import datetime
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy.stats import binomtest

import wsi_lib
from wsi_lib import WsiError
from wsi_lib.datasets.groups import OTHER, UNKNOWN, grouping, parse_breaks, shares

YEARS = list(range(1901, 2020))
FIVES = [f"{year}–{year + 4}" for year in range(1900, 2020, 5)]


def data(cells):
    frame = pd.DataFrame({"word": "bank", "text": "The bank shut.", "date": cells})
    return wsi_lib.load(frame, language="en")


@pytest.mark.parametrize(
    ("cells", "groups"),
    [
        (["news", "Blog", "", "News ", "n/a"], ["Blog", "news", UNKNOWN]),
        (["10", "9", "100", "0"], ["0", "9", "10", "100"]),
        (["1960-2010", "1810-1860"], ["1810-1860", "1960-2010"]),
        (["1850", "1850.0", "950", "1200", "0"], ["950", "1200", "1850", UNKNOWN]),
        (YEARS, FIVES),
        ([*YEARS, "NA", 0, 9999, "?", "before the war"], [*FIVES, UNKNOWN]),
        ([f"{year}-03-01" for year in YEARS], FIVES),
        ([f"1.3.{year}" for year in YEARS], FIVES),
        ([f"{year}0301" for year in YEARS], FIVES),
        (["3/1/99", "4/5/99", "12/31/01"], ["1999", "2001"]),
        ([36526, 36527, 43831], ["2000", "2020"]),
        (["2020-11-02", "2020-01-31 10:00", "2020-01-05"], ["2020-01", "2020-11"]),
        (["NA", ""], [UNKNOWN]),
        ([f"t{i:02}" for i in [*range(24), *range(30)]], [*(f"t{i:02}" for i in range(24)), OTHER]),
    ],
)
def test_a_column_gives_few_groups_in_order(cells, groups):
    found = grouping(data(cells), "Date")
    assert list(found.cat.categories) == groups and found.notna().all()


def test_a_workbook_s_dates_become_periods(tmp_path):
    dates = [datetime.datetime(year, 3, 1) for year in YEARS]
    pd.DataFrame({"word": "bank", "text": "The bank shut.", "when": dates}).to_excel(
        tmp_path / "a.xlsx", index=False
    )
    found = grouping(wsi_lib.load(tmp_path / "a.xlsx", language="en"), "when")
    assert list(found.cat.categories) == FIVES and found.cat.ordered


def test_one_unknown_year_is_one_row():
    found = grouping(wsi_lib.load(Path(__file__).parent / "inputs/years.csv"), "year")
    assert found.iloc[0] == "1850–1859" and list(found.index[found == UNKNOWN]) == [7]


def test_a_break_begins_a_period():
    found = grouping(data([1849, 1850, 1899, 1900, 1790, "NA"]), "date", parse_breaks("1900,1850"))
    assert list(found) == ["1790–1849", "1850–1899", "1850–1899", "1900", "1790–1849", UNKNOWN]
    with pytest.raises(WsiError, match="holds other values"):
        grouping(data(["news"]), "date", [1850])
    with pytest.raises(WsiError, match="as in 1850,1900"):
        parse_breaks("1850;1900")


def test_the_intervals_are_wilson_s():
    rng = np.random.default_rng(0)
    periods, labels = rng.integers(3, size=40), rng.integers(-1, 2, size=40)
    dataset = data(1900 + periods)
    found = shares(dataset["bank"], labels, 3, grouping(dataset, "date"))
    assert found.groups == ["1900", "1901", "1902"]
    for period, sense in np.ndindex(3, 4):
        own = labels[periods == period]
        test = binomtest(int((own == (sense if sense < 3 else -1)).sum()), len(own))
        ours = [part[period, sense] for part in found[1:]]
        assert ours == pytest.approx([test.k, test.statistic, *test.proportion_ci(method="wilson")])
