"""Downloading the training sources, from a loopback server with tiny model-written files."""

import json
import threading
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler
from types import SimpleNamespace
from zipfile import ZipFile

import nltk
import pytest

from wsi_lib import WsiError
from wsi_lib.training import downloads, sources

PAIRS = "context1\tcontext2\tlabel\nEin <word>Kran</word> hebt.\tA <word>crane</word> flew.\tF\n"


def entry(word, *etymologies):
    """Each etymology maps parts of speech to senses, and those map glosses to examples."""

    def part(pos, senses):
        senses = [{"sense": gloss, "date": "", "examples": uses} for gloss, uses in senses.items()]
        return {"partOfSpeech": pos, "senses": senses}

    parts = [{"partsOfSpeech": [part(*item) for item in one.items()]} for one in etymologies]
    return {word: {"word": word, "etymologies": parts}}


DICTIONARY = {
    "api/y/ya.json": entry("yak", {"Noun": {"An ox.": ['"Yaks\tgraze\nhere."', "No such word."]}}),
    "api/c/cr.json": entry(
        "crane",
        {"Noun": {"A bird.": []}},
        {
            "Interjection": {"Look up!": ["Crane!"]},
            "Verb": {"To lift.": [], "To stretch.": ["The 2<sup>nd</sup> &amp; I craned."]},
        },
    )
    | entry("crane fly", {"Noun": {"An insect.": ["A crane fly landed."]}}),
    "package.json": {"name": "no dictionary"},
}


@pytest.fixture
def server(tmp_path, monkeypatch):
    """Stands in for both repositories. Yields its folder and its log."""
    root, log = tmp_path / "host", []
    for name in downloads._AM2ICO_FILES.values():
        (root / "data" / name).parent.mkdir(parents=True, exist_ok=True)
        (root / "data" / name).write_text(PAIRS)
    with ZipFile(root / "pinned.zip", "w") as archive:
        for name, content in DICTIONARY.items():
            archive.writestr(f"open-dictionary-pinned/{name}", json.dumps(content))
    monkeypatch.delenv("WSI_DATA", raising=False)
    monkeypatch.setenv("WSI_CACHE", str(tmp_path / "cache"))
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.setattr("pooch.core.time", SimpleNamespace(sleep=lambda seconds: None))

    class Handler(SimpleHTTPRequestHandler):
        def log_request(self, *_):
            log.append(self.path)

    with HTTPServer(("127.0.0.1", 0), partial(Handler, directory=root)) as host:
        address = f"http://127.0.0.1:{host.server_port}"
        monkeypatch.setattr(downloads, "WIKTIONARY", f"{address}/pinned.zip")
        monkeypatch.setattr(downloads, "AM2ICO", f"{address}/data")
        threading.Thread(target=host.serve_forever, args=[0.01], daemon=True).start()
        yield root, log
        host.shutdown()


def test_wiktionarys_examples_are_extracted_once(server):
    file = downloads.wiktionary_file()
    assert [example[1:] for example in sources.wiktionary(file)] == [
        ("crane", "v 1.1.1", "To stretch.", "The 2nd & I craned.", (12, 18)),
        ("yak", "n 0.0.0", "An ox.", '"Yaks graze here."', (1, 5)),
    ]
    assert downloads.wiktionary_file() == file and server[1] == ["/pinned.zip"]
    assert list(file.parent.iterdir()) == [file]


def test_am2ico_goes_on_where_it_failed(server):
    root, log = server
    (root / "data/zh/test.tsv").unlink()
    with pytest.raises(WsiError, match=r"zh/test.tsv \(HTTP 404"):
        downloads.am2ico_folder()
    (root / "data/zh/test.tsv").write_text(PAIRS)
    log.clear()
    folder = downloads.am2ico_folder()
    assert log == ["/data/zh/test.tsv"] and len(list(folder.iterdir())) == 33
    first = next(sources.am2ico(folder))
    assert first.lemma.startswith("ar-dev.tsv.gz 0|") and first.text[slice(*first.span)] == "Kran"


def test_the_command_says_in_one_line_what_to_put_where(server, wsi, tmp_path):
    archive = (server[0] / "pinned.zip").rename(tmp_path / "aside.zip")
    said = wsi("train", fails=True).err.splitlines()[-1]
    place = tmp_path / "cache/data/sense-training/open-dictionary.zip"
    assert said.startswith("wsi: Cannot download http") and f"Save it as {place}" in said
    place.parent.mkdir(parents=True)
    archive.rename(place)
    assert downloads.wiktionary_file().is_file()


@pytest.mark.parametrize(
    ("served", "fetch"),
    [("pinned.zip", downloads.wiktionary_file), ("data/ar/dev.tsv", downloads.am2ico_folder)],
)
def test_a_bad_download_is_not_kept(server, tmp_path, served, fetch):
    (server[0] / served).write_text("<html>Sign in to use this network.</html>")
    with pytest.raises(WsiError, match=f"{served} is not as expected"):
        fetch()
    assert not any(path.is_file() for path in (tmp_path / "cache").rglob("*"))


def test_wsi_data_is_never_downloaded_to(server, tmp_path, monkeypatch):
    own = tmp_path / "own/sense-training/am2ico"
    own.mkdir(parents=True)
    monkeypatch.setenv("WSI_DATA", str(tmp_path / "own"))
    for path in downloads.wiktionary_file(), downloads.am2ico_folder():
        assert path.is_relative_to(tmp_path / "cache")
    assert list(own.parent.rglob("*")) == [own]


def test_own_copies_are_the_same_files_and_need_no_request(server, benchmarks, monkeypatch):
    monkeypatch.setenv("WSI_DATA", str(benchmarks))
    own = benchmarks / "sense-training"
    assert downloads.wiktionary_file().parent == downloads.am2ico_folder().parent == own
    assert sorted(own.glob("am2ico/*")) == [own / name for name in downloads._AM2ICO_FILES]
    assert not server[1]


def test_a_withdrawn_unit_of_framenet_is_skipped_and_an_unreadable_one_is_not(
    tmp_path, monkeypatch
):
    root = tmp_path / "framenet"
    (root / "lu").mkdir(parents=True)
    units = "".join(f'<lu ID="{n}" name="yak.n" status="New"/>' for n in (1, 2))
    (root / "luIndex.xml").write_text(f"<luIndex>{units}</luIndex>")
    (root / "lu/lu2.xml").write_text(
        '<lexUnit xmlns="http://framenet.icsi.berkeley.edu" name="yak.n" frame="Animals">'
        "<definition>An ox.</definition><sentence><text>A yak.</text>"
        '<layer name="Target"><label start="2" end="4"/></layer></sentence></lexUnit>'
    )
    monkeypatch.setattr(nltk.data, "path", [str(tmp_path)])
    reader = nltk.corpus.FramenetCorpusReader(str(root), [])
    monkeypatch.setitem(vars(nltk.corpus), "framenet", reader)
    assert list(sources.framenet()) == [
        ("framenet", "yak", "2", "Animals: An ox.", "A yak.", (2, 5))
    ]
    (root / "lu/lu1.xml").mkdir()
    with pytest.raises(OSError, match="lu1.xml"):
        list(sources.framenet())
