"""The named data sets against their makers' counts; downloads, keys and Task 11's answers."""

import gzip
import hashlib
import re
import socket
import subprocess
import sys
import threading
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler
from types import SimpleNamespace

import pytest
from twelve import INPUTS, cuts, uses

from wsi_lib import Senses, WsiError, datasets, load
from wsi_lib.datasets import catalogue, downloads
from wsi_lib.formats.readers.search import read_answer
from wsi_lib.formats.writers.keys import read_key
from wsi_lib.formats.writers.search import write_answer
from wsi_lib.paths import ROOT
from wsi_lib.text.targets import find_target, is_whole

# Words, uses, uses with gold, senses and uses without a target.
COUNTS = {
    "semeval2013": (50, 4664, 4664, 339, 0),
    "semeval2010": (100, 8915, 8915, 385, 5),
    "twsi": (463, 6165, 6165, 1233, 0),
    "semcor-dev": (1271, 15308, 15308, 2402, 0),
    "lexsub2007": (201, 2010, 0, 0, 0),
    "lexsub2007-trial": (30, 300, 0, 0, 0),
    "lexsub2007-test": (171, 1710, 0, 0, 0),
    "task11": (100, 6400, 6400, 769, 6400),
    "ambient": (44, 4400, 2224, 349, 4400),
    "bts-rnc-dev": (30, 3491, 3491, 96, 0),
    "bts-rnc-test": (51, 6556, 6556, 153, 0),
    "bts-rnc-test-public": (17, 2221, 2221, 50, 0),
    "active-dict-dev": (85, 2073, 2073, 312, 22),
    "active-dict-test": (168, 3729, 3729, 555, 31),
    "dwug-en": (46, 9107, 8835, 434, 0),
    "dwug-de": (50, 9125, 8888, 251, 0),
    "nordiachange": (40, 875, 828, 99, 0),
    "ud-pud-en": (200, 4075, 0, 0, 0),
    "ud-pud-de": (200, 3812, 0, 0, 0),
    "ud-pud-ru": (200, 3213, 0, 0, 0),
}


@pytest.mark.parametrize("name", datasets.BENCHMARKS)
def test_benchmarks(benchmarks, name):
    dataset = load(name)
    found = uses(dataset)
    senses = sum(len({sense for use in word for sense in use.gold}) for word in dataset)
    headless = sum(use.span is None for use in found)
    gold = sum(bool(use.gold) for use in found)
    assert (len(dataset), len(found), gold, senses, headless) == COUNTS[name]
    assert not dataset.skipped and not dataset.notes
    cut = [use for use in found if use.span and not is_whole(use.text, use.span)]
    assert all(name == "ud-pud-en" and re.match("n['’]t", use.right) for use in cut)  # do|n't
    targets = {(word.lemma, use.target) for word in dataset for use in word if use.span}
    odd = [
        t
        for lemma, t in targets
        if " " not in lemma and not find_target(t, lemma, dataset.language)
    ]
    # Old spellings, and a treebank's lemmas, are not all forms that we know.
    assert len(odd) <= (0.3 if re.match("dwug|nordia|ud-", name) else 0.02) * len(targets)


@pytest.mark.parametrize("name", ["dwug-de", "nordiachange"])
def test_each_word_has_two_periods_and_a_gold_change(benchmarks, name):
    dataset, change = load(name), datasets.graded_change(name)
    assert set(change) == {word.word for word in dataset}
    assert 0 <= min(change.values()) < max(change.values()) <= 1
    assert dataset.extra["grouping"].nunique() == 2 and all(dataset.extra["date"])


@pytest.mark.parametrize(("language", "count"), [("zh", 2532), ("es", 621), ("sv", 871)])
def test_judged_pairs_name_uses(benchmarks, language, count):
    dataset, pairs = datasets.judged_pairs(language)
    assert (dataset.language, len(pairs)) == (language, count)
    assert all({pair.first, pair.second} <= set(dataset[pair.word].ids) for pair in pairs[::20])
    assert all(is_whole(use.text, use.span) for use in uses(dataset))


@pytest.mark.parametrize(("name", "shift"), [("bts-rnc-dev", 1), ("active-dict-dev", -1)])
def test_russe_spans_follow_each_sets_convention(benchmarks, name, shift):
    dataset = load(name)
    cells = list(dataset.extra["positions"])
    for use in uses(dataset):
        if numbers := re.match(r"(\d+)-(\d+)", cells[use.row]):
            assert len(use.target) == int(numbers[2]) + shift - int(numbers[1])
            assert 0 <= int(numbers[1]) - use.span[0] <= 3  # leading spaces are trimmed


def test_benchmark_files_read_the_same_by_path(benchmarks):
    twsi = benchmarks / "twsi2/context-eval/data/Dataset-TWSI-dev.csv.gz"
    assert load(twsi).checksum == load("twsi").checksum
    assert load(benchmarks / "ambient").checksum == load("ambient").checksum
    contexts = benchmarks / "semeval2013-task13/contexts"
    assert cuts(load(contexts / "xml-format")) == cuts(load("semeval2013"))
    assert len(uses(load(contexts / "senseval2-format"))) == 4672


def test_peoples_substitutes(benchmarks):
    lexsub = datasets.substitutes(load("lexsub2007"))
    assert sum(bool(found) for word in lexsub.values() for found in word.values()) == 2003
    twsi = datasets.substitutes(load("twsi"))
    assert all(found for word in twsi.values() for found in word.values())
    with pytest.raises(WsiError, match="no substitutes"):
        datasets.substitutes(load("sample"))


def test_a_file_laid_out_like_the_full_twsi(read):
    header = "context_id target target_pos target_position gold_sense_ids predict_sense_ids"
    header += " golden_related predict_related context"
    row = '9\tbank\tn\t{}\t{}\t\tshore:3, river side:1\t\t"A café \\"" bank \\"" by a bank ."\n'
    content = header.replace(" ", "\t") + "\n" + row.format("11,15", 1) + row.format("24,28", 2)
    dataset = read("Dataset-TWSI-2-GOLD.csv.gz", gzip.compress(content.encode()))
    assert cuts(dataset) == [
        ('A café "', "bank", '" by a bank .'),
        ('A café " bank " by a', "bank", "."),
    ]
    assert datasets.substitutes(dataset)["bank"]["9#2"] == {"shore": 3, "river side": 1}


def test_the_sample_finds_its_part():
    assert load("sample", language="ru").name == "sample-russian"
    query = load("sample-search").words[0].word
    assert load("sample", words=[query]).words[0].headless
    with pytest.raises(WsiError, match="No use of 'zzz' is in sample"):
        load("sample", words=["zzz"])


def test_loading_imports_no_model_library():
    code = "import sys, wsi_lib; wsi_lib.load(sys.argv[1]); print(*sys.modules)"
    run = subprocess.run(
        [sys.executable, "-c", code, INPUTS / "same/clean.csv"],
        capture_output=True,
        text=True,
        check=True,
    )
    assert not {"torch", "transformers", "sklearn"} & set(run.stdout.split())


@pytest.fixture
def server(tmp_path, monkeypatch):
    """A loopback server in place of the host, with a benchmark `toy`. Yields its file and log."""
    served = tmp_path / "host" / "pinned" / "toy.csv"
    served.parent.mkdir(parents=True)
    served.write_text("word,text,gold\nbank,A bank.,money\n")
    (tmp_path / "sums").write_text(f"{hashlib.sha256(served.read_bytes()).hexdigest()} toy/toy.csv")
    toy = catalogue.Benchmark(downloads.Remote("toy", "pinned"), catalogue._table, "textbook", "")
    monkeypatch.setitem(datasets.BENCHMARKS, "twsi", toy)
    monkeypatch.setattr(downloads, "_CHECKSUMS", tmp_path / "sums")
    monkeypatch.delenv("WSI_DATA", raising=False)
    monkeypatch.setenv("WSI_CACHE", str(tmp_path / "cache"))
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.setattr("pooch.core.time", SimpleNamespace(sleep=lambda seconds: None))
    log = []

    class Handler(SimpleHTTPRequestHandler):
        def do_GET(self):
            busy = served.with_name("busy")  # holds how many requests to refuse
            if busy.exists() and len(log) < int(busy.read_text()):
                self.send_error(503)
            else:
                super().do_GET()

        def log_request(self, *_):
            log.append(self.path)

    with HTTPServer(("127.0.0.1", 0), partial(Handler, directory=tmp_path / "host")) as host:
        monkeypatch.setattr(downloads, "HOST", f"http://127.0.0.1:{host.server_port}")
        threading.Thread(target=host.serve_forever, args=[0.01], daemon=True).start()
        yield served, log
        host.shutdown()


def test_a_benchmark_is_downloaded_once_and_checked_each_time(server, tmp_path):
    assert load("twsi").checksum == load("twsi").checksum
    assert server[1] == ["/pinned/toy.csv"]
    (tmp_path / "cache/data/toy/toy.csv").write_text("word,text\nbank,Another bank.\n")
    with pytest.raises(WsiError, match="toy.csv has the wrong SHA-256"):
        load("twsi")


def test_a_bad_download_is_not_kept(server, tmp_path):
    server[0].write_text("word,text\nbank,Another bank.\n")
    with pytest.raises(WsiError, match="wrong SHA-256"):
        load("twsi")
    assert not (tmp_path / "cache/data/toy/toy.csv").exists()


def test_a_download_is_tried_again_and_saved_like_any_file(server, tmp_path):
    server[0].with_name("busy").write_text("5")
    with pytest.raises(WsiError, match=r"\(HTTP 503, after 3 tries\)"):
        load("twsi")
    assert load("twsi").has_gold and len(server[1]) == 6
    assert (tmp_path / "cache/data/toy/toy.csv").stat().st_mode == server[0].stat().st_mode


def test_offline_the_message_says_what_to_put_where(server, tmp_path, monkeypatch):
    with socket.socket() as deaf:  # our own port, on which nothing listens
        deaf.bind(("127.0.0.1", 0))
        monkeypatch.setattr(downloads, "HOST", f"http://127.0.0.1:{deaf.getsockname()[1]}")
        with pytest.raises(WsiError, match="Cannot download http.*/pinned/toy.csv") as error:
            load("twsi")
        place = tmp_path / "cache/data/toy/toy.csv"
        assert f"Save it as {place}" in str(error.value)
        place.parent.mkdir(parents=True)
        place.write_bytes(server[0].read_bytes())
        assert load("twsi").has_gold


def test_wsi_data_is_never_downloaded_to(server, tmp_path, monkeypatch):
    monkeypatch.setenv("WSI_DATA", str(tmp_path))
    with pytest.raises(WsiError, match="WSI_DATA lacks .*toy.csv"):
        load("twsi")
    (tmp_path / "toy").mkdir()
    (tmp_path / "toy/toy.csv").write_text("word,text\nbank,Another bank.\n")
    assert "another checksum" in load("twsi").notes[0]
    assert not server[1]


def test_key_files(tmp_path):
    path = tmp_path / "a.key"
    path.write_bytes(b"\xef\xbb\xbfa.v 1 a%2:32:01::/4  b/2 !! why\r\n\r\na.v\t2\tx y\r\na.v 3\r\n")
    assert read_key(path) == {"a.v": {"1": {"a%2:32:01::": 4, "b": 2}, "2": {"x": 1, "y": 1}}}
    for content, cause in [("a 1 x/-1", "line 1: .* not '-1'"), ("a b", "not a key file")]:
        path.write_text(content)
        with pytest.raises(WsiError, match=cause):
            read_key(path)


def test_search_results_and_their_answer(tmp_path):
    (tmp_path / "topics.txt").write_text("id\tdescription\n1\tbald_eagle")
    (tmp_path / "STRel.txt").write_text("subTopicID\tresultID\n1.1\t1.1\n1.2\t1.1\n1.2\t1.2\n")
    results = ['1.1\tu\t"Eagle\tA <b>bird</b> &amp;amp; co', "1.10\tu\tPub\t", "1.2\tu\tA\tB"]
    (tmp_path / "results.txt").write_text("\n".join(["ID\turl\ttitle\tsnippet", *results]))
    dataset = load(tmp_path)
    (word,) = dataset
    assert (word.lemma, word.headless, dataset.convention) == ("bald eagle", True, "task11")
    assert [(use.id, use.text, list(use.gold)) for use in word] == [
        ("1.1", '"Eagle\nA bird & co', ["1.1", "1.2"]),
        ("1.10", "Pub", []),
        ("1.2", "A\nB", ["1.2"]),
    ]
    answer = tmp_path / "answer.txt"
    write_answer({word.word: Senses.from_labels(word.word, word.ids, [5, 7, 7])}, answer)
    assert answer.read_text() == "subTopicID\tresultID\n1.1\t1.10\n1.1\t1.2\n1.2\t1.1\n"
    assert read_answer(answer, dataset) == {
        "bald_eagle": {"1.10": {"1.1": 1}, "1.2": {"1.1": 1}, "1.1": {"1.2": 1}}
    }


def test_the_manual_gives_the_counts_that_are_tested():
    page = (ROOT / "book/manual/datasets.md").read_text(encoding="utf-8")
    listed = re.findall(r"^\| `(\S+)` \| \w+ \| ([\d,]+) \| ([\d,]+) \|", page, re.MULTILINE)
    assert listed == [(name, f"{n[0]:,}", f"{n[1]:,}") for name, n in COUNTS.items()]
