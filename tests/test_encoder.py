import shutil

import numpy as np
import pytest
import torch
import transformers
from safetensors.torch import load_file, save_file

from wsi_lib import Use, WsiError
from wsi_lib.models import hub
from wsi_lib.models.bert import Body
from wsi_lib.models.encoder import TAKE_TWINS, Encoder, load_encoder
from wsi_lib.models.inputs import Input
from wsi_lib.models.packing import BERT_LIKE

BERT = "google-bert/bert-base-uncased"
TEXTS = ["We sat on the bank.", "The bank raised its rates again.", "Banks fail.", "A bank fell."]


SIZES = {"hidden_size": 32, "num_hidden_layers": 3, "num_attention_heads": 4}
OWN_SETTINGS = {
    "flaubert": {"pad_index": 1},
    "eurobert": {"num_key_value_heads": 4, "bos_token_id": 2, "eos_token_id": 3},
    "longformer": {"attention_window": 4},
    "mobilebert": {"embedding_size": 16, "intra_bottleneck_size": 16},
}
HEADLESS = ("longformer", "mobilebert")  # their heads cannot be run apart from their bodies
OTHERS = ["mpnet", "roformer", "megatron-bert", "big_bird", "deberta", "deberta-v2", *OWN_SETTINGS]


def generated(kind, **settings):
    torch.manual_seed(0)
    settings = {"vocab_size": 50, "pad_token_id": 1} | SIZES | OWN_SETTINGS.get(kind, {}) | settings
    config = transformers.AutoConfig.for_model(kind, **settings)
    return transformers.AutoModelForMaskedLM.from_config(config).eval()


def framed(encoder, text):
    return [encoder.start, *encoder.pieces(text), encoder.end]


@pytest.mark.parametrize("kind", [*TAKE_TWINS, *OTHERS])
def test_states_and_head_agree_with_transformers(kind, tmp_path, monkeypatch):
    monkeypatch.setenv("WSI_PRECISION", "float32")
    reference = generated(kind)
    reference.save_pretrained(tmp_path)
    encoder = Encoder(str(tmp_path))
    sequences = [[2, 7, 9, 3], [2, 8, 3], [2, 5, 6, 3], [2, 9, 9, 11, 30, 3]]
    states = encoder.states(sequences, [[1, 2]] * 4, layers=(1, -1)).reshape(4, 2, 2, -1)
    ids = np.arange(5, 40)
    for sequence, ours in zip(sequences, states, strict=True):
        with torch.no_grad():
            out = reference(torch.tensor([sequence]), output_hidden_states=True)
        np.testing.assert_allclose(ours[:, 0], out.hidden_states[1][0, 1:3], atol=1e-4)
        if kind in HEADLESS:
            with pytest.raises(WsiError, match="cannot predict words"):
                encoder.log_probs(ours[:, 1], ids)
            continue
        expected = out.logits[0, 1:3, ids].log_softmax(dim=1)
        np.testing.assert_allclose(encoder.log_probs(ours[:, 1], ids).cpu(), expected, atol=1e-4)


@pytest.mark.parametrize("kind", BERT_LIKE)
def test_only_the_usual_form_is_read_without_transformers(kind, tmp_path, monkeypatch):
    monkeypatch.setenv("WSI_PRECISION", "float32")
    ids = np.arange(50)
    forms = [({}, True), ({"tie_word_embeddings": False}, True), ({"hidden_act": "relu"}, False)]
    for number, (settings, is_ours) in enumerate(forms):
        reference = generated(kind, **settings)
        for weight in reference.parameters():  # norms and biases start alike, and would hide a swap
            torch.nn.init.normal_(weight, std=0.3)
        reference.save_pretrained(tmp_path / str(number))
        encoder = Encoder(str(tmp_path / str(number)))
        ours = encoder.log_probs(encoder.states([[2, 7, 9, 3]], [range(4)])[:, 0], ids)
        expected = reference(torch.tensor([[2, 7, 9, 3]])).logits[0].detach().log_softmax(dim=1)
        np.testing.assert_allclose(ours.cpu(), expected, atol=1e-4)
        assert isinstance(encoder.network.body, Body) == is_ours


def test_states_do_not_depend_on_the_batch():
    encoder = load_encoder(BERT)
    sequences = [framed(encoder, text) for text in TEXTS]
    together = encoder.states(sequences * 20, [[2]] * 80)[:4]
    alone = np.concatenate([encoder.states([sequence], [[2]]) for sequence in sequences])
    np.testing.assert_allclose(together, alone, atol=1e-4)


def test_special_tokens_in_a_text_are_text():
    encoder = load_encoder(BERT)
    assert not {encoder.mask, encoder.end} & set(encoder.pieces("It saw [MASK] and [SEP]."))


def test_a_long_text_is_windowed_around_its_target():
    encoder = load_encoder(BERT)
    text = "one " * 5000 + "bank" + " two" * 5000
    window = encoder.window(Use("1", text, (20000, 20004)), 3)
    assert [encoder.tokenizer.decode(part) for part in window] == [
        "one one one",
        "bank",
        "two two two",
    ]


def test_whole_words_leave_out_endings_and_markers():
    words = set(load_encoder(BERT).whole_words()[1])
    assert "bank" in words
    assert all(word.isalpha() for word in words)


def test_a_folder_without_a_model_is_refused(tmp_path):
    with pytest.raises(WsiError, match="Cannot load the model"):
        Encoder(str(tmp_path))


@pytest.mark.parametrize("kind", TAKE_TWINS)
def test_a_twin_changes_nothing_else_and_starts_as_a_true_mask(kind, tmp_path, monkeypatch):
    monkeypatch.setenv("WSI_PRECISION", "float32")
    generated(kind).save_pretrained(tmp_path)
    encoder = Encoder(str(tmp_path))
    [twinned] = encoder.read([Input([2, 7, 9, 8, 3, 4], range(6), twin_of=[2])], layers=(1, -1))
    alone = encoder.states([[2, 7, 9, 8, 3]], [range(5)], layers=(1, -1))
    np.testing.assert_allclose(twinned[:5], alone, atol=1e-5)
    # In the first layer the other pieces have not yet seen the word, so nothing of it leaks.
    masked = encoder.states([[2, 7, 4, 8, 3]], [[2]], layers=(1,))
    np.testing.assert_allclose(twinned[5, 0], masked[0, 0], atol=1e-5)


@pytest.mark.parametrize("kind", ["mpnet", "roformer", "megatron-bert", "big_bird"])
def test_no_twin_is_given_to_a_model_that_would_not_hide_it(kind, tmp_path):
    transformers.AutoConfig.for_model(kind).save_pretrained(tmp_path)
    with pytest.raises(WsiError, match="twin"):
        Encoder(str(tmp_path)).read([Input([2, 7, 3, 4], range(4), twin_of=[1])], layers=(-1,))


def test_missing_weights_are_refused_by_name(tmp_path):
    generated("bert").save_pretrained(tmp_path)
    weights = load_file(tmp_path / "model.safetensors")
    del weights["bert.encoder.layer.1.output.dense.weight"]
    save_file({k: v.clone() for k, v in weights.items()}, tmp_path / "model.safetensors")
    with pytest.raises(WsiError, match=r"layer\.1\.output\.dense\.weight"):
        Encoder(str(tmp_path)).states([[2, 7, 3]], [[1]])


def test_a_folder_without_a_tokenizer_is_refused(tmp_path):
    generated("bert").save_pretrained(tmp_path)
    with pytest.raises(WsiError, match="has no tokenizer"):
        Encoder(str(tmp_path)).pieces("bank")


def test_a_sentencepiece_model_is_enough_of_a_tokenizer(tmp_path):
    import sentencepiece

    generated("xlm-roberta").save_pretrained(tmp_path)
    with (tmp_path / "sentencepiece.bpe.model").open("wb") as file:
        train = sentencepiece.SentencePieceTrainer.train
        train(sentence_iterator=iter(TEXTS), model_writer=file, vocab_size=27, minloglevel=2)
    encoder = Encoder(str(tmp_path))
    assert encoder.tokenizer.decode(encoder.window(Use("1", TEXTS[0], (14, 18)), 3)[1]) == "bank"


@pytest.mark.skipif(torch.cuda.is_available(), reason="needs a machine without CUDA")
def test_the_cpu_takes_over_from_a_device_that_cannot_run_the_model(tmp_path, monkeypatch, capsys):
    generated("bert").save_pretrained(tmp_path)
    monkeypatch.setenv("WSI_DEVICE", "cpu")
    chosen = Encoder(str(tmp_path))
    expected = chosen.signature, chosen.states([[2, 7, 3]], [[1]]).tolist()
    monkeypatch.setenv("WSI_DEVICE", "cuda")
    forced = Encoder(str(tmp_path))
    assert (forced.signature, forced.states([[2, 7, 3]], [[1]]).tolist()) == expected
    assert "so the CPU does" in capsys.readouterr().err
    monkeypatch.setenv("WSI_DEVICE", "graphics card")
    with pytest.raises(WsiError, match="WSI_DEVICE"):
        Encoder(str(tmp_path)).states([[2, 7, 3]], [[1]])


def test_a_cached_model_makes_no_request(tmp_path, monkeypatch):
    """Even one with only the old kind of weights, which transformers would offer to convert."""
    import socket

    from huggingface_hub import constants

    folder = tmp_path / "models--someone--old" / "snapshots" / ("a" * 40)
    model = generated("bert")
    model.config.save_pretrained(folder)
    torch.save(model.state_dict(), folder / "pytorch_model.bin")
    shutil.copyfile(load_encoder(BERT).folder / "tokenizer.json", folder / "tokenizer.json")
    (folder.parents[1] / "refs").mkdir()
    (folder.parents[1] / "refs" / "main").write_text(folder.name)
    monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path))
    looked_up = []
    monkeypatch.setattr(socket, "getaddrinfo", lambda host, *_, **__: looked_up.append(host) or [])
    assert Encoder("someone/old").states([[2, 7, 3]], [[1]]).shape == (1, 1, 32)
    assert not looked_up


def test_a_default_model_is_pinned_under_either_name():
    assert Encoder("bert-base-uncased").identity[:2] == [BERT, hub.REVISIONS[BERT]]
