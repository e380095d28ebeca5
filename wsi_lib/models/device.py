"""Where models run, and in what precision."""

import os
from typing import TYPE_CHECKING

from wsi_lib.errors import WsiError

if TYPE_CHECKING:
    import torch


def device() -> torch.device:
    """`WSI_DEVICE`, or else the GPU (CUDA or Apple) if there is one, or else the CPU."""
    import torch

    if not (setting := os.environ.get("WSI_DEVICE")) or setting == "auto":
        return torch.accelerator.current_accelerator(check_available=True) or torch.device("cpu")
    try:
        return torch.device(setting.lower())
    except RuntimeError:
        raise WsiError(f"WSI_DEVICE must be like cpu, cuda:1 or mps, not {setting!r}.") from None


def product_type(place: torch.device | None = None) -> torch.dtype:
    """The type for matrix products on a device: half precision wherever the hardware has it.

    `WSI_PRECISION=float32` rules out half precision.
    """
    import torch

    if _wants_float32():
        return torch.float32
    if (place or device()).type != "cpu":
        return torch.float16
    return torch.bfloat16 if torch.cpu.get_capabilities().get("avx512_bf16") else torch.float32


def precision(place: torch.device | None = None) -> str:
    """The name of that type, such as `bfloat16`."""
    return str(product_type(place)).removeprefix("torch.")


def has_quick_integers() -> bool:
    """Whether this CPU can multiply 8-bit integers, and `WSI_PRECISION` lets it."""
    import torch

    built = torch.backends.mkldnn.is_available() and hasattr(torch.ops.onednn, "qlinear_pointwise")
    return built and bool(torch.cpu.get_capabilities().get("avx2")) and not _wants_float32()


def _wants_float32() -> bool:
    setting = os.environ.get("WSI_PRECISION") or "auto"
    if setting not in ("auto", "float32"):
        raise WsiError(f"WSI_PRECISION must be auto or float32, not {setting!r}.")
    return setting == "float32"


def is_out_of_memory(error: RuntimeError) -> bool:
    """CUDA has a class for it, but Apple's MPS raises a plain `RuntimeError`.

    >>> is_out_of_memory(RuntimeError("MPS backend out of memory (MPS allocated: 9 GB)"))
    True
    """
    return "out of memory" in str(error).lower()
