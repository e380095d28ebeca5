import os
import socket
from pathlib import Path

import numpy as np
import pytest

import wsi_lib
from wsi_lib.formats.corpora import stream
from wsi_lib.methods.duluth import Duluth

distributed = pytest.importorskip("distributed")


class Dying(Duluth):
    """Ends the first worker process that takes the word mercury."""

    marker = None

    def fit(self, uses):
        if uses.word == "mercury" and not self.marker.exists():
            self.marker.touch()
            os._exit(1)
        return super().fit(uses)


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    settings = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "threads_per_worker": 2}
    settings["memory_limit"] = "4GB"
    cache = {"WSI_CACHE": str(tmp_path_factory.mktemp("cache"))}
    with distributed.LocalCluster(n_workers=2, env=cache, **settings) as running:
        yield running


def test_a_worker_dies_and_the_answers_stay(cluster, tmp_path):
    dataset = wsi_lib.load("sample-search")
    method = Dying(**wsi_lib.make_method("duluth-sys1", n_senses=3).get_params())
    method.marker = tmp_path / "died"
    found = wsi_lib.induce(dataset, method, scheduler=cluster.scheduler_address)
    expected = wsi_lib.induce(dataset, "duluth-sys1", n_senses=3)
    assert method.marker.exists() and list(found) == list(expected)
    for word, senses in expected.items():
        assert senses.n_senses == 3 and np.array_equal(found[word].weights, senses.weights)


def test_each_worker_loads_the_model_once(cluster, wsi):
    words = wsi_lib.load("sample").words[:6]
    rows = [f"{uses.word}\t{use.text}\n" for uses in words for use in uses.items[:6]]
    Path("uses.tsv").write_text("word\ttext\n" + "".join(rows), encoding="utf-8")

    def loads():
        import gc

        # An adapted network is a second object, which shares the first one's loaded weights.
        return len({id(it.head) for it in gc.get_objects() if type(it).__name__ == "Network"})

    with distributed.Client(cluster) as client:
        client.wait_for_workers(2)
        wsi("induce", "uses.tsv", "-o", "many.key", "--scheduler", cluster.scheduler_address)
        assert list(client.run(loads).values()) == [1, 1]
    wsi("induce", "uses.tsv", "-o", "one.key")
    assert wsi_lib.score_files("one.key", "many.key")["ari"] == pytest.approx(1)


def test_a_mistake_on_a_worker_gets_a_line(cluster, wsi):
    Path("model").mkdir()
    options = ("--model", Path("model").resolve(), "--scheduler", cluster.scheduler_address)
    said = wsi("induce", "sample", "-w", "bat", *options, fails=True).err.splitlines()
    assert said[-1].startswith("wsi: ") and "model" in said[-1] and "Traceback" not in str(said)


def test_a_failure_on_a_worker_is_explained(cluster):
    broken = Dying()  # without its marker
    with pytest.raises(wsi_lib.WsiError, match="The cluster failed with AttributeError"):
        wsi_lib.induce(wsi_lib.load("sample-search"), broken, scheduler=cluster.scheduler_address)


def test_workers_with_too_little_memory_stop_the_run_at_once(wsi):
    settings = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "memory_limit": "1GB"}
    with distributed.LocalCluster(n_workers=1, **settings) as small:
        said = wsi("induce", "sample", "--scheduler", small.scheduler_address, fails=True).err
    assert "1.0 GB" in said and "--memory-limit" in said


def test_no_scheduler(wsi, monkeypatch):
    monkeypatch.setattr("wsi_lib.methods.workers._CONNECT_SECONDS", 0.3)
    with socket.create_server(("127.0.0.1", 0)) as silent:
        address = f"tcp://127.0.0.1:{silent.getsockname()[1]}"
        said = wsi("induce", "sample", "--method", "random", "--scheduler", address, fails=True).err
    assert said.splitlines()[-1].startswith(f"wsi: No Dask scheduler answers at {address}")


def test_a_survey_on_a_cluster_is_that_of_one_process(cluster):
    dataset = wsi_lib.load("sample", words=["bat", "organ"])
    spread = wsi_lib.survey(dataset, scheduler=cluster.scheduler_address)
    columns = ["word", "frequency", "senses", "uses"]
    assert spread.table[columns].equals(wsi_lib.survey(dataset).table[columns])


@pytest.mark.parametrize("asked", [{"top": 5}, {"words": ["bank", "take"], "by": "year"}])
def test_workers_read_the_files_that_they_have_and_the_draw_stays(
    cluster, tmp_path, monkeypatch, asked
):
    files = [tmp_path / f"{1900 + number}.txt" for number in range(4)]
    texts = [use.text for uses in wsi_lib.load("sample") for use in uses]
    for number, file in enumerate(files):
        file.write_text("\n\n".join(texts[number::4]), encoding="utf-8")
    expected = wsi_lib.load(tmp_path, max_uses=6, **asked)
    read_here, real_read, real_stamp = set(), stream._sentences, stream._stamp
    # These change this process only, so the workers seem to have another version of one file.
    monkeypatch.setattr(stream, "_stamp", lambda f: (0, 0) if f == files[2] else real_stamp(f))
    monkeypatch.setattr(stream, "_sentences", lambda f, *a: read_here.add(f) or real_read(f, *a))
    found = wsi_lib.load(tmp_path, max_uses=6, scheduler=cluster.scheduler_address, **asked)
    assert read_here == {files[2]}
    assert [(u.frequency, u.items) for u in found] == [(u.frequency, u.items) for u in expected]
    assert found.extra.equals(expected.extra)
