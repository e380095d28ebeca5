import errno
import gc
import os
import subprocess
import sys
from itertools import cycle
from pathlib import Path

import pandas as pd
import pytest

import wsi_lib
from wsi_lib.models import cache
from wsi_lib.models.adapter import SenseEncoder
from wsi_lib.models.encoder import Encoder, load_encoder
from wsi_lib.models.masked import load_masked

PIPES = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
INDUCE = ["induce", "uses.csv", "--out"]
posix = pytest.mark.skipif(sys.platform == "win32", reason="needs signals and resource limits")

# The command, killed outright when its third entry has been written but not yet put in place.
KILLED = """
import os, pathlib, signal
from wsi_lib.cli import main
replace, calls = pathlib.Path.replace, []
def dying(scratch, path):
    calls.append(path)
    return os.kill(os.getpid(), signal.SIGKILL) if len(calls) == 3 else replace(scratch, path)
pathlib.Path.replace = dying
main()
"""

# Waits for the others, and then writes and reads the same entries as they do.
SHARING = """
import sys, numpy as np
from wsi_lib.models.cache import cached
print("ready", flush=True), sys.stdin.read()
for key in [*range(40)] * 2:
    assert (cached(key, lambda: {"x": np.full(50_000, key)})["x"] == key).all()
"""


@pytest.fixture(autouse=True)
def uses(wsi, tmp_path, monkeypatch):
    """Four words in `uses.csv`, and an empty cache."""
    monkeypatch.setenv("WSI_CACHE", str(tmp_path / "cache"))
    words = wsi_lib.load("sample").words[:4]
    frame = pd.DataFrame([(u.word, use.text) for u in words for use in u.items[:4]])
    frame.to_csv("uses.csv", header=["word", "text"], index=False)


def entries():
    """Each entry, and what tells whether it was written again."""
    return {path: path.stat().st_mtime_ns for path in cache.folder().glob("*/[!.]*.npz")}


def same(*names):
    return len({Path(name).read_bytes() for name in names}) == 1


@posix
def test_a_killed_run_resumes_and_leaves_the_old_output(wsi):
    Path("a.key").write_text("earlier")
    assert subprocess.run([sys.executable, "-c", KILLED, *INDUCE, "a.key"]).returncode == -9
    finished = entries()
    assert len(finished) == 2 and Path("a.key").read_text() == "earlier"
    wsi(*INDUCE, "a.key")
    assert finished.items() < entries().items()
    assert ": 0 entries" in wsi("cache", "--clear").out
    wsi(*INDUCE, "b.key")
    assert same("a.key", "b.key")


def test_an_added_row_is_the_only_one_that_is_read(wsi, monkeypatch):
    wsi(*INDUCE, "a.key")
    with Path("uses.csv").open("a") as file:
        file.write("bank,The bank is shut on Sundays.\n")
    read, vectors = [], SenseEncoder.vectors
    monkeypatch.setattr(
        SenseEncoder,
        "vectors",
        lambda it, new, window: read.extend(new) or vectors(it, new, window),
    )
    wsi(*INDUCE, "b.key")
    assert len(read) == 1


def test_another_precision_is_another_entry(monkeypatch):
    monkeypatch.setenv("WSI_DEVICE", "cpu")
    for setting in ("auto", "float32"):
        monkeypatch.setenv("WSI_PRECISION", setting)
        encoder = Encoder("google-bert/bert-base-uncased")
        assert f"torch.{encoder.signature[-1]}" == str(encoder.network.dtype)


def test_runs_share_the_cache(wsi):
    runs = [subprocess.Popen([sys.executable, "-c", SHARING], **PIPES) for _ in range(3)]
    assert all(run.stdout.readline() for run in runs)
    for run in runs:
        run.stdin.close()
    assert [run.wait() for run in runs] == [0, 0, 0]
    assert ": 40 entries, 16.0 MB" in wsi("cache").out and len(entries()) == 40


def test_damaged_entries_are_recomputed(wsi):
    wsi(*INDUCE, "a.key")
    whole = {path: path.read_bytes() for path in entries()}
    damages = [
        lambda data: data[: len(data) // 2],
        lambda data: b"",
        lambda data: bytes(len(data)),
        lambda data: data[:300] + bytes(byte ^ 1 for byte in data[300:310]) + data[310:],
    ]
    for damage, (path, data) in zip(cycle(damages), whole.items()):
        path.write_bytes(damage(data))
    wsi(*INDUCE, "b.key")
    assert same("a.key", "b.key") and all(path.read_bytes() == it for path, it in whole.items())


@pytest.fixture
def small_disk():
    """Call it, and the system refuses to let this process write a file beyond 400 bytes."""
    import resource

    before = resource.getrlimit(resource.RLIMIT_FSIZE)

    def limited(command, *arguments):
        resource.setrlimit(resource.RLIMIT_FSIZE, (400, before[1]))
        try:
            return command(*arguments, fails=True).err.splitlines()[-1]
        finally:
            resource.setrlimit(resource.RLIMIT_FSIZE, before)

    return limited


@posix
@pytest.mark.filterwarnings("error::pytest.PytestUnraisableExceptionWarning")
@pytest.mark.parametrize("name", ["a.csv", "a.xlsx", "a.html", "a.wsi"])
def test_no_room_for_the_output(wsi, small_disk, name):
    wsi(*INDUCE, name)
    before = {path: path.read_bytes() for path in Path().glob("*.*")}
    said = small_disk(wsi, *INDUCE, name, "--senses", 3)
    gc.collect()
    assert said == f"wsi: Cannot write {name}: {os.strerror(errno.EFBIG)}."
    assert before == {path: path.read_bytes() for path in Path().glob("*.*")}


@posix
def test_no_room_for_the_cache(wsi, small_disk):
    assert f"Cannot write {cache.folder()}" in small_disk(wsi, *INDUCE, "a.key")
    assert not any(path.is_file() for path in cache.folder().rglob("*"))


def save_model(seed):
    import torch
    from transformers import AutoTokenizer, BertConfig, BertForMaskedLM

    torch.manual_seed(seed)
    sizes = BertConfig(hidden_size=8, num_attention_heads=1, intermediate_size=8)
    BertForMaskedLM(sizes).save_pretrained("model")
    AutoTokenizer.from_pretrained("google-bert/bert-base-uncased").save_pretrained("model")


@pytest.mark.parametrize(
    ("method", "setting"), [("auto", ["--language", "de"]), ("bcomb-3", ["-p", "window", 3])]
)
def test_an_entry_is_reused_only_for_the_same_work(wsi, tmp_path, method, setting):
    def computes(*options, model=tmp_path / "model"):
        before = entries()
        wsi(*INDUCE, "a.key", "--word", "bank", "--method", method, "--model", model, *options)
        return entries() != before

    save_model(0)
    assert computes()
    assert not computes("--senses", 2)
    assert computes(*setting)
    assert computes(model="google-bert/bert-base-uncased")
    Path("uses.csv").write_text(Path("uses.csv").read_text().replace("canal", "river"))
    assert computes()
    save_model(1)
    for loader in (load_encoder, load_masked):
        loader.cache_clear()  # as in a new process
    assert computes()
