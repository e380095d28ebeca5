"""One more view of a use: the lemmas that could fill its place, were the target taken out."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from wsi_lib.methods.auto.views import TEMPERATURE, Part
from wsi_lib.substitutes.contexts import around_target
from wsi_lib.uses import Uses


@dataclass(frozen=True)
class Gap:
    """What the masked `model` predicts for the method `joint`, and its `weight`.

    It never sees the target, so it makes other mistakes than a view that does.
    """

    model: str
    weight: float

    def parts(self, uses: Uses) -> Iterator[Part]:
        """The square root of each use's distribution, which is a unit vector."""
        from wsi_lib.methods.fusion import Fusion  # a default run should not pay for this import

        generator = Fusion(bias=False, model=self.model).generator(uses)
        blocks = generator.both([around_target(use, uses) for use in uses])
        flattened = (block[:, generator.allowed] / TEMPERATURE for block in blocks)
        roots = [block.softmax(dim=1).sqrt().cpu().numpy() for block in flattened]
        yield Part("gap", self.weight, np.concatenate(roots))
