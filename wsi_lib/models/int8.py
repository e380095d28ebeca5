"""Matrix products in 8-bit integers, for a processor that has no half precision."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn

from wsi_lib.models.inputs import Input
from wsi_lib.models.network import Network
from wsi_lib.models.pieces import Pieces

#: A network's first input, which shows each of its products what is typical. Any prose would do.
_TYPICAL_TEXT = (
    "The old bridge was closed last winter, so people who worked in the town had to take a small "
    "boat across the river every morning and wait for hours to get back home again."
)
_TYPICAL_PIECES = 30  # with the two ends, a batch that `packed` need not fill with zero rows
_LARGEST_INPUT = 127
_LARGEST_WEIGHT = 63  # AVX2 adds two products in 16 bits, which larger weights would overflow
_ZERO = 128  # inputs are unsigned: signed ones can fall back on a kernel that takes minutes


class Int8(nn.Module):
    """Stands in for `linear`. Each row has its own scale, so none depends on its batch.

    A few dimensions are always huge, and would leave the others no steps. So only a row's
    difference from a typical one is rounded: the mean row of the first call.
    """

    def __init__(self, linear: nn.Linear) -> None:
        super().__init__()
        self.bias = linear.bias.data
        self._unpacked: Tensor | None = linear.weight.data

    def forward(self, x: Tensor) -> Tensor:
        """(rows, outputs), in float32."""
        if self._unpacked is not None:
            self._pack(self._unpacked, x)
        x = x - self._typical
        largest = torch.maximum(x.amax(dim=1), -x.amin(dim=1))  # abs() would copy x
        steps = largest.clamp(min=1e-9)[:, None] / _LARGEST_INPUT
        whole = x.div_(steps).add_(_ZERO + 0.5).to(torch.uint8)
        product = torch.ops.onednn.qlinear_pointwise(
            whole, 1.0, _ZERO, *self._weights, None, 1.0, 0, torch.float32, "none", [], ""
        )
        return torch.addcmul(self.bias, product, steps, out=product)

    def _pack(self, weight: Tensor, x: Tensor) -> None:
        # In double precision, or the order of the sums would show in how inputs are rounded.
        self._typical = x.double().mean(dim=0).float()
        self.bias = self.bias + (weight.double() @ self._typical.double()).float()
        steps = weight.abs().amax(dim=1).clamp(min=1e-9) / _LARGEST_WEIGHT
        whole = (weight / steps[:, None]).round_().to(torch.int8)
        packed = torch.ops.onednn.qlinear_prepack(whole, None)
        self._weights, self._unpacked = (packed, steps, torch.zeros(1, dtype=torch.long)), None


def quantise(network: Network, pieces: Pieces, layers: Sequence[int]) -> None:
    """Replace the linear maps of `network`, and make the first call of those that `layers` need."""
    for name, module in list(network.body.named_modules()):
        if isinstance(module, nn.Linear):
            network.body.set_submodule(name, Int8(module))
    first = [pieces.start, *pieces.pieces(_TYPICAL_TEXT)[:_TYPICAL_PIECES], pieces.end]
    network.states([Input(first, range(len(first)))], layers)
