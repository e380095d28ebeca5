"""ELMo on generated weights: against AllenNLP's recorded outputs, and on faulty files."""

import functools
import http.server
import json
import shutil
import threading
from dataclasses import replace
from pathlib import Path
from types import SimpleNamespace

import h5py
import numpy as np
import pytest
from scipy.special import log_softmax
from sklearn.metrics import adjusted_rand_score

import wsi_lib
from wsi_lib.errors import WsiError
from wsi_lib.methods.substitution import SUBSTITUTE_METHODS, marked_use
from wsi_lib.models import elmo
from wsi_lib.models.elmo_generated import TOY, generate_elmo
from wsi_lib.models.one_sided import load_one_sided
from wsi_lib.text.lemmas import lemmatise

ALLENNLP = json.loads(
    (Path(__file__).parent / "elmo_reference/toy_outputs.json").read_text(encoding="utf-8")
)
CONTEXTS = dict(zip(("forward", "backward"), zip(*ALLENNLP["contexts"], strict=True), strict=True))
WORDS = ["the", ",", "a", "bank", "...", "river", "Paris", "1990", "shore", "ключ", "lender"]


@pytest.fixture
def folder(tmp_path):
    return generate_elmo(tmp_path / "my elmo [1]", WORDS)


def load(folder):
    return load_one_sided(str(folder))


def distance_from_allennlp(model, direction):
    return np.abs(model.states(CONTEXTS[direction], direction, 1000) - ALLENNLP[direction]).max()


def softmax_arrays(folder):
    with h5py.File(folder / "softmax_weights.hdf5") as file:
        return file["softmax/W"][...], file["softmax/b"][...]


@pytest.mark.parametrize("direction", CONTEXTS)
def test_states_equal_allennlps(folder, direction):
    assert distance_from_allennlp(load(folder), direction) < 1e-4


@pytest.mark.parametrize(
    "change",
    [{"cell_clip": None}, {"projection_clip": None}, {"skip_connections": False},
     {"activation": "tanh"}],
)  # fmt: skip
def test_each_option_is_read_and_matters_to_the_recorded_case(tmp_path, change):
    model = load(generate_elmo(tmp_path, WORDS, replace(TOY, **change)))
    assert distance_from_allennlp(model, "forward") > 1e-2


@pytest.mark.parametrize("direction", CONTEXTS)
def test_states_ignore_row_order_batch_and_history(folder, direction):
    rng = np.random.default_rng(0)
    texts = [" ".join(map(str, rng.integers(500, size=rng.integers(12)))) for _ in range(300)]
    fresh = elmo.Elmo(load(folder).files).states(texts, direction, 50)

    model, order = load(folder), rng.permutation(len(texts))
    alone = np.concatenate([model.states([text], direction, 50) for text in texts[:20]])
    shuffled = model.states([texts[i] for i in order], direction, 50)
    np.testing.assert_array_equal(shuffled, fresh[order])
    np.testing.assert_allclose(alone, fresh[:20], atol=1e-5)
    assert model.states([], direction, 50).shape == (0, TOY.dim)


def test_the_window_keeps_the_tokens_beside_the_gap(folder):
    model = load(folder)
    for direction, near in (("forward", "c d"), ("backward", "a b")):
        cut = model.states(["a b c d"], direction, 2)
        np.testing.assert_array_equal(cut, model.states([near], direction, 9))


def test_a_marker_in_the_text_is_ordinary_text():
    assert not {"<S>", "</S>"} & set(elmo.elmo_tokens("<S> a </S>"))


def test_probabilities_are_the_softmax_with_its_bias_over_the_words(folder):
    model = load(folder)
    assert model.words == ["the", "bank", "river", "Paris", "shore", "ключ", "lender"]
    rows = [3 + WORDS.index(word) for word in model.words]
    weights, biases = softmax_arrays(folder)
    expected = log_softmax(np.array(ALLENNLP["forward"]) @ weights[rows].T + biases[rows], axis=1)
    states = model.states(CONTEXTS["forward"], "forward", 1000)
    np.testing.assert_allclose(model.log_probs(states, "forward").cpu(), expected, atol=1e-4)
    np.testing.assert_array_equal(model.embeddings.cpu(), weights[rows])


def test_any_target_has_an_embedding(folder, monkeypatch):
    monkeypatch.setattr(elmo, "CANDIDATES", 8)
    model = load(folder)
    row = dict(zip(WORDS, softmax_arrays(folder)[0][3:], strict=True))
    assert model.words == ["the", "bank"]
    expected = {
        "lender": row["lender"],
        "Paris": row["Paris"],
        "BANK": row["bank"],
        "river bank": (row["river"] + row["bank"]) / 2,
        "zyzzyva": np.zeros(TOY.dim),
    }
    for target, vector in expected.items():
        np.testing.assert_allclose(model.embed(target).cpu(), vector, atol=1e-6)


def test_a_dump_with_one_hdf5_file_and_a_windows_vocabulary_loads_alike(folder, tmp_path):
    other = shutil.copytree(folder, tmp_path / "other")
    softmax, weights = other / "softmax_weights.hdf5", other / "weights.hdf5"
    with h5py.File(softmax) as source, h5py.File(weights, "a") as target:
        source.copy("softmax", target)
    softmax.unlink()
    weights.rename(other / "model.hdf5")
    lines = (folder / "vocab.txt").read_text(encoding="utf-8") + "!!!MAXTERMID\n"
    (other / "vocab.txt").write_text(lines, encoding="utf-8-sig", newline="\r\n")
    model = load_one_sided(str(other), "ru")
    assert model.words == load(folder).words
    assert distance_from_allennlp(model, "backward") < 1e-4


def test_new_weights_in_the_same_folder_are_another_model(folder):
    before = load(folder)
    assert load(folder) is before
    after = load(generate_elmo(folder, WORDS, seed=1))
    assert json.dumps(after.signature) != json.dumps(before.signature)
    assert distance_from_allennlp(after, "forward") > 1e-2


def without(array):
    def damage(path):
        with h5py.File(path, "a") as file:
            del file[array]

    return damage


def edited(change):
    return lambda path: path.write_bytes(change(path.read_bytes()))


@pytest.mark.parametrize(
    ("name", "damage", "message"),
    [
        ("softmax_weights.hdf5", Path.unlink, "no ELMo softmax weights"),
        ("softmax_weights.hdf5", without("softmax/W"), "softmax/W.*\n.*softmax_weights.hdf5"),
        ("vocab.txt", edited(lambda b: b + b"more\n"), "vocab.txt has 15 words.* 14 rows"),
        ("vocab.txt", edited(lambda b: b[5:].lstrip()), "vocab.txt has 13 words.* 14 rows"),
        ("vocab.txt", edited(lambda b: b"\xff" + b), "vocab.txt as UTF-8"),
        ("vocab.txt", Path.unlink, "no ELMo vocabulary"),
        ("vocab.txt", lambda p: shutil.copy(p, p.with_stem("vocab2")), "vocab.txt, vocab2.txt"),
        ("weights.hdf5", edited(lambda b: b[:3000]), "weights.hdf5 as HDF5"),
        ("weights.hdf5", without("CNN_proj/b_proj"), "CNN_proj/b_proj .* missing"),
        ("options.json", edited(lambda b: b.replace(b": 32", b": 16")), "not match options.json"),
        ("options.json", edited(lambda b: b"{}"), "options.json is not an options file"),
        ("options.json", edited(lambda b: b[:-9]), "options.json is not an options file"),
    ],
)
def test_a_faulty_file_is_refused_by_name(folder, name, damage, message):
    damage(folder / name)
    with pytest.raises(WsiError, match=message) as refusal:
        load(folder)
    assert str(refusal.value).count("\n") <= 1


def test_the_english_model_is_refused_for_another_language():
    with pytest.raises(WsiError, match="only English"):
        load_one_sided("elmo", "ru")


def test_elmo_by_name_is_downloaded_once_or_says_what_to_put_where(folder, tmp_path, monkeypatch):
    handler = functools.partial(http.server.SimpleHTTPRequestHandler, directory=folder)
    ours = ["options.json", "weights.hdf5", "softmax_weights.hdf5", "vocab.txt"]
    monkeypatch.setenv("WSI_CACHE", str(tmp_path / "cache"))
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.setattr("pooch.core.time", SimpleNamespace(sleep=lambda seconds: None))
    with http.server.HTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        monkeypatch.setattr(elmo, "ADDRESS", f"http://127.0.0.1:{server.server_port}/")
        for name, published in zip(ours, elmo.FILE_NAMES, strict=True):
            with pytest.raises(WsiError, match=f"{published}.*\nSave it as .*cache"):
                load_one_sided("elmo")
            (folder / name).rename(folder / published)
        load_one_sided("elmo")
        shutil.rmtree(folder)
        assert distance_from_allennlp(load_one_sided("elmo"), "forward") < 1e-4
        server.shutdown()


@pytest.mark.parametrize("name", SUBSTITUTE_METHODS)
def test_a_folder_serves_every_substitute_method_in_any_row_order(tmp_path, monkeypatch, name):
    uses = wsi_lib.load("sample", words=["bank"])["bank"].take(range(12))
    words = sorted({token for use in uses for token in elmo.elmo_tokens(use.text)} | {"Bank"})
    model = str(generate_elmo(tmp_path / "elmo", words))

    def fitted(uses, cache):
        monkeypatch.setenv("WSI_CACHE", str(tmp_path / cache))
        return wsi_lib.make_method(name, model=model, n_senses=3, top_k=10).fit(uses)

    first, second = fitted(uses, "a"), fitted(uses.take(range(11, -1, -1)), "b")
    assert first.n_senses_ == 3
    assert second.bags_[::-1] == first.bags_
    assert adjusted_rand_score(second.labels_[::-1], first.labels_) == 1
    known = {lemmatise(word, "en").lower() for word in words} - {"bank"}
    assert {word.lower() for word in first.vocabulary_} <= known


def test_fusion_gets_both_directions_the_ranks_and_the_output_embeddings(folder):
    method = wsi_lib.make_method("bcomb-3", model=str(folder), zipf_k=4, zipf_s=1, temperature=0.5)
    left, right = ALLENNLP["contexts"][0]
    found = method.distributions(marked_use(f"{left} [bank] {right}", "en"))

    weights, biases = (a[[3 + WORDS.index(w) for w in found.index]] for a in softmax_arrays(folder))
    forward, backward = (weights @ ALLENNLP[direction][0] + biases for direction in CONTEXTS)
    similarity = weights @ weights[found.index.get_loc("bank")] / 0.5
    prior = -np.log(4 + np.arange(1, len(found) + 1))
    expected = log_softmax(forward + backward + similarity - 2 * prior)
    np.testing.assert_allclose(found["bcomb-3"], expected, atol=1e-4)
