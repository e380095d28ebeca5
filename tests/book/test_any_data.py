"""Every chapter runs on data unlike the sample. `make test-slow` adds the costlier kinds."""

import json

import pandas as pd
import pytest

from wsi_lib.book.execution import execute_all
from wsi_lib.book.sources import read_notebooks
from wsi_lib.paths import ROOT


def run_chapters(data, out):
    """The name of the data on which each chapter ran, having said so if it was not `data`."""
    done = execute_all(read_notebooks(), {"data": data, "draws": 3}, out)  # few, to save time
    ran_on = {
        path.stem: json.loads(path.read_bytes())["data"] for path in (out / "scores").iterdir()
    }
    for name, used in ran_on.items():
        warned = "runs on the book" in json.dumps(done[name])
        assert warned != data.endswith(used), name
    return ran_on


def test_a_few_uses_without_gold(tmp_path):
    sample = pd.read_csv(ROOT / "data" / "sample" / "english.csv", encoding="utf-8")
    few = sample[sample.word == "bat"].head(8)[["word", "text"]]
    few.to_csv(tmp_path / "few.csv", index=False, encoding="utf-8")
    ran_on = run_chapters(str(tmp_path / "few.csv"), tmp_path)
    assert (ran_on["bcomb-3"], ran_on["sanity"]) == ("few.csv", "sample")


@pytest.mark.slow
@pytest.mark.parametrize("data", ["sample-russian", "sample-search", "semeval2013"])
def test_another_language_search_results_and_a_benchmark(data, tmp_path, request):
    if data == "semeval2013":
        request.getfixturevalue("benchmarks")
    assert run_chapters(data, tmp_path)["task"] == data
