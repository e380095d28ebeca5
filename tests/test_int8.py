"""Adapters in 8-bit integers, against float32."""

import numpy as np
import pytest
import torch

import wsi_lib
from wsi_lib.models import adapter
from wsi_lib.models.device import has_quick_integers
from wsi_lib.models.encoder import Encoder
from wsi_lib.models.int8 import Int8

pytestmark = pytest.mark.skipif(not has_quick_integers(), reason="needs AVX2")


@pytest.fixture
def english(monkeypatch):
    """The English adapter for a `WSI_PRECISION`, on a processor without bfloat16."""
    capabilities = {**torch.cpu.get_capabilities(), "avx512_bf16": False}
    monkeypatch.setattr(torch.cpu, "get_capabilities", lambda: capabilities)
    monkeypatch.setattr(adapter, "load_encoder", Encoder)
    monkeypatch.setenv("WSI_DEVICE", "cpu")

    def load(setting):
        monkeypatch.setenv("WSI_PRECISION", setting)
        return adapter.SenseEncoder(adapter.SHIPPED / adapter.ENGLISH)

    return load


def vectors(encoder, uses):
    windows = [encoder.base.window(use, 20) for use in uses]
    return encoder.vectors([(a + b + c, [range(len(a), len(a + b))]) for a, b, c in windows], 20)


def test_it_is_the_default_and_nearly_float32_but_cached_apart(english):
    uses = wsi_lib.load("sample")["bank"].items[:12]
    exact = english("float32")
    wanted, signature = vectors(exact, uses), exact.signature
    quick = english("auto")
    assert quick.precision == "int8" and quick.signature != signature
    cosines = (vectors(quick, uses) * wanted).sum(axis=2)
    assert 0.99 < cosines.min() < 0.9999
    plain = quick.base.network.body.modules()
    assert not any(isinstance(module, Int8) for module in plain)


def test_a_vector_depends_neither_on_its_batch_nor_on_what_was_read_before(english):
    uses = wsi_lib.load("sample")["bat"].items[:6]
    together, alone = vectors(english("auto"), uses), vectors(english("auto"), uses[-1:])
    assert np.allclose(together[-1:], alone, atol=1e-6)


def test_the_largest_products_do_not_overflow():
    linear = torch.nn.Linear(64, 16).requires_grad_(False)
    linear.weight.fill_(1)
    quick, rows = Int8(linear), torch.ones(32, 64)
    quick(0 * rows)
    assert torch.allclose(quick(rows), linear(rows), rtol=1e-3)


def test_a_dimension_that_is_always_huge_costs_the_others_nothing():
    torch.manual_seed(0)
    linear, rows = torch.nn.Linear(64, 16).requires_grad_(False), torch.randn(32, 64)
    rows[:, 0] += 1000
    assert torch.allclose(Int8(linear)(rows), linear(rows), atol=0.05)
