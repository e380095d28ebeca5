import json
import subprocess
import sys
from dataclasses import replace

import numpy as np
import pandas as pd
import peft
import pytest
import torch
import transformers

import wsi_lib
from wsi_lib.methods.auto.views import Learnt
from wsi_lib.models import adapter
from wsi_lib.models.encoder import load_encoder
from wsi_lib.training import loop, run
from wsi_lib.training.examples import GROUP, Example, Pool
from wsi_lib.training.losses import gloss_loss, pair_loss, ranking_loss
from wsi_lib.training.plans import PLANS, Plan
from wsi_lib.training.sources import HELD_OUT, allowed, am2ico, wiktionary

BERT = "google-bert/bert-base-uncased"
SAMPLE = wsi_lib.load("sample")
EXAMPLES = run.own_examples(SAMPLE.select(["bank", "bat"]))


@pytest.fixture
def plan(tmp_path, monkeypatch):
    """Training for a tiny generated model with BERT's vocabulary."""
    monkeypatch.setattr(run, "_STANDARDISING_BATCHES", 3)
    torch.manual_seed(0)
    sizes = {"hidden_size": 32, "intermediate_size": 32, "num_attention_heads": 2}
    config = transformers.BertConfig(num_hidden_layers=2, initializer_range=0.2, **sizes)
    transformers.BertForMaskedLM(config).save_pretrained(tmp_path / "tiny")
    load_encoder(BERT).tokenizer.save(str(tmp_path / "tiny" / "tokenizer.json"))
    return Plan(str(tmp_path / "tiny"), 1, (1, 2), rate=1e-2, steps=40, shares={"own": 1})


def separation(model, word):
    """How much more alike uses of one sense are than uses of two."""
    uses = SAMPLE[word]
    vectors, gold = next(Learnt(str(model)).parts(uses)).matrix, [use.main_gold for use in uses]
    same, cosines = np.equal.outer(gold, gold), vectors @ vectors.T
    return cosines[same & ~np.eye(len(uses), dtype=bool)].mean() - cosines[~same].mean()


def test_training_draws_the_senses_apart(plan, tmp_path):
    before = run.fit(replace(plan, steps=1, rate=0), EXAMPLES, tmp_path / "before")
    after = run.fit(plan, EXAMPLES, tmp_path / "after")
    assert separation(after, "bat") > separation(before, "bat") + 0.1
    assert sorted(file.name for file in after.iterdir()) == sorted(adapter.FILES)


def test_float16_learns_from_gradients_too_small_for_it(plan, tmp_path, monkeypatch):
    monkeypatch.setattr("wsi_lib.models.network.product_type", lambda _: torch.float16)
    losses = run.Learner.losses
    monkeypatch.setattr(run.Learner, "losses", lambda *a: {"": 1e-6 * losses(*a)["pairs"]})
    folder = run.fit(replace(plan, steps=1), EXAMPLES, tmp_path)
    weights = adapter.SenseEncoder(folder).weights
    moved = np.concatenate([w.ravel() for name, w in weights.items() if "lora_B" in name]) != 0
    assert moved.mean() > 0.8  # they start at zero


def test_a_stopped_run_resumes_to_the_same_weights(plan, tmp_path, monkeypatch):
    plan, taken = replace(plan, steps=6), []
    whole = run.fit(plan, EXAMPLES, tmp_path / "whole")
    losses = run.Learner.losses

    def interrupted(*arguments):
        taken.append(1)
        if len(taken) == 5:
            raise KeyboardInterrupt
        return losses(*arguments)

    monkeypatch.setattr(loop, "_SAVE_EVERY", 2)
    monkeypatch.setattr(run.Learner, "losses", interrupted)
    with pytest.raises(KeyboardInterrupt):
        run.fit(plan, EXAMPLES, tmp_path / "parts")
    parts = run.fit(plan, EXAMPLES, tmp_path / "parts")
    assert len(taken) == 7
    assert all((whole / f).read_bytes() == (parts / f).read_bytes() for f in adapter.FILES)


def test_merging_agrees_with_peft_and_leaves_the_plain_model_alone(plan, tmp_path, monkeypatch):
    monkeypatch.setenv("WSI_PRECISION", "float32")
    folder = run.fit(replace(plan, steps=5), EXAMPLES, tmp_path / "out")
    encoder, pieces = adapter.load_adapter(str(folder)), [2057, 2938, 2006, 1996, 2924]
    plain = encoder.base.states([pieces], [[1]])
    ours = encoder.vectors([(pieces, [range(3, 5)])], window=1)[0]
    body = transformers.AutoModelForMaskedLM.from_pretrained(plan.model).bert
    with torch.no_grad():
        ids = torch.tensor([[101, *pieces, 102]])
        hidden = peft.PeftModel.from_pretrained(body, folder)(ids, output_hidden_states=True)
    states = torch.stack(hidden.hidden_states[1:])[:, 0].mean(dim=0).numpy()
    for vector, places in zip(ours, (states[4:6], states[3:6]), strict=True):  # target, context
        theirs = (places.mean(axis=0) - encoder.centre) / encoder.spread
        np.testing.assert_allclose(vector, theirs / np.linalg.norm(theirs), atol=1e-4)
    np.testing.assert_array_equal(encoder.base.states([pieces], [[1]]), plain)


def test_the_command_adapts_to_a_file_and_its_result_is_a_model(wsi):
    uses = [use for use in SAMPLE["bat"] if use.gold][:10]
    rows = {"word": "bat", "text": [u.text for u in uses], "gold": [u.main_gold for u in uses]}
    pd.DataFrame(rows).to_csv("own.csv", index=False)
    wsi("train", "--data", "own.csv", "--out", "mine", "--steps", 2)
    assert 0 < separation("mine", "bat") - separation(adapter.ENGLISH, "bat") < 0.3
    wsi("induce", "own.csv", "--model", "mine", "--out", "senses.csv")
    assert pd.read_csv("senses.csv")["sense"].nunique() == 2
    pd.DataFrame(rows).drop(columns="gold").to_csv("bare.csv", index=False)
    assert "nothing to learn from" in wsi("train", "--data", "bare.csv", fails=True).err


def test_a_file_without_labels_gets_one_line_and_nothing_after_it(tmp_path):
    (tmp_path / "uses.csv").write_text("word,text\nbat,A [bat] flew over the old barn.\n")
    command = [sys.executable, "-m", "wsi_lib", "train", "--data", "uses.csv"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 1 and "nothing to learn from" in done.stderr.splitlines()[-1]


@pytest.mark.parametrize(
    ("file", "change", "said"),
    [
        (adapter.CONFIG, {"revision": "0" * 40}, "another revision"),
        (adapter.READING, {"version": 99}, "later release"),
        (adapter.CONFIG, {"r": None}, "damaged"),
    ],
)
def test_an_adapter_that_would_mislead_is_refused(tmp_path, file, change, said):
    for name in adapter.FILES:
        (tmp_path / name).write_bytes((adapter.SHIPPED / adapter.ENGLISH / name).read_bytes())
    (tmp_path / file).write_text(json.dumps(json.loads((tmp_path / file).read_text()) | change))
    with pytest.raises(wsi_lib.WsiError, match=said):
        adapter.SenseEncoder(tmp_path)


@pytest.mark.parametrize("name", PLANS)
def test_a_shipped_adapter_is_the_one_that_its_plan_makes(name):
    config, reading = (
        json.loads((adapter.SHIPPED / name / file).read_text())
        for file in (adapter.CONFIG, adapter.READING)
    )
    assert config["base_model_name_or_path"] == PLANS[name].model
    assert tuple(reading["layers"]) == PLANS[name].layers
    assert sum(file.stat().st_size for file in adapter.SHIPPED.rglob("*")) < 40e6


def test_a_held_out_word_is_dropped_in_any_spelling():
    def example(lemma, target):
        return Example("wordnet", lemma, "1", "", f"a {target}", (2, 2 + len(target)))

    held = [("bank", "banks"), ("rule_out", "ruled out"), ("x|Banks|bank", "y"), ("z", "Bank")]
    kept = example("bicycle pump", "pumps")
    assert list(allowed([*(example(*pair) for pair in held), kept])) == [kept]


@pytest.mark.parametrize("name", ["semeval2013", "twsi", "bts-rnc-test", "active-dict-test"])
def test_the_benchmarks_words_are_held_out(benchmarks, name):
    examples = [Example("", uses.lemma, "", "", "-", (0, 1)) for uses in wsi_lib.load(name)]
    assert examples and not list(allowed(examples)), HELD_OUT


def test_the_tables_give_examples_at_their_targets(benchmarks):
    folder = benchmarks / "sense-training"
    first = next(wiktionary(folder / "wiktionary-en.tsv.gz"))
    assert first.text[slice(*first.span)] == first.lemma and first.gloss
    one, other = next(pairs := am2ico(folder / "am2ico")), next(pairs)
    assert one.word == other.word and "<word>" not in one.text + other.text
    assert other.text[slice(*other.span)] in other.lemma.split("|")


def test_a_batch_holds_groups_of_different_uses_of_one_word():
    batch = Pool(run.own_examples(SAMPLE), {"own": 1}).draw(20, np.random.default_rng(0))
    assert len(set(batch)) == 20
    assert [len({e.word for e in batch[i : i + GROUP]}) for i in (0, GROUP)] == [1, 1]


def test_the_losses_on_a_worked_example():
    cosines = torch.tensor([[1, 0.3, 0.1], [0.3, 1, 0.3], [0.1, 0.3, 1]])
    same = torch.tensor([[1, 1, 0], [1, 1, 0], [0, 0, 1]]).bool()
    compared = ~torch.eye(3).bool()
    assert ranking_loss(cosines, same, compared) == pytest.approx(np.log(2 + 2 / np.e**2) / 2)
    assert pair_loss(0 * cosines, same.float(), compared) == pytest.approx(np.log(2))
    own = torch.tensor([[True, True, False, False]])
    right = torch.tensor([[True, False, False, False]])
    assert gloss_loss(torch.zeros(1, 4), right, own) == pytest.approx(np.log(4) / 4 + np.log(2))
