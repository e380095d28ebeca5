"""Where models run, and in what precision."""

import os
from functools import cache
from typing import TYPE_CHECKING

from wsi_lib.errors import WsiError

if TYPE_CHECKING:
    import torch


@cache
def device() -> "torch.device":
    """The GPU (CUDA or Apple) if there is one, or else the CPU."""
    import torch

    return torch.accelerator.current_accelerator(check_available=True) or torch.device("cpu")


def product_type() -> "torch.dtype":
    """The type for matrix products: half precision wherever the hardware has it.

    `WSI_PRECISION=float32` rules out half precision.
    """
    import torch

    setting = os.environ.get("WSI_PRECISION") or "auto"
    if setting not in ("auto", "float32"):
        raise WsiError(f"WSI_PRECISION must be auto or float32, not {setting!r}.")
    if setting == "float32":
        return torch.float32
    if device().type != "cpu":
        return torch.float16
    return torch.bfloat16 if torch.cpu.get_capabilities().get("avx512_bf16") else torch.float32


def precision() -> str:
    """The name of that type, such as `bfloat16`."""
    return str(product_type()).removeprefix("torch.")
