"""How each shipped adapter is trained."""

from collections.abc import Mapping
from dataclasses import dataclass

from wsi_lib.models.adapter import ENGLISH, MULTILINGUAL


@dataclass(frozen=True)
class Plan:
    """Adapt `model` from layer `first` (counting from 1) up to the `layers` that are averaged.

    Higher layers are never run: they serve to predict words, and leaving them out saves time.
    `shares` gives each inventory's part of the examples, and `rate` is the peak learning rate.
    """

    model: str
    first: int
    layers: tuple[int, ...]
    rate: float
    steps: int
    shares: Mapping[str, float]


_OTHER_LANGUAGES = {"omw-bg": 0.06, "omw-sl": 0.02, "omw-it": 0.01, "omw-ja": 0.03, "am2ico": 0.1}

PLANS = {
    ENGLISH: Plan(
        "google-bert/bert-base-uncased",
        first=4,
        layers=(9, 10, 11),
        rate=5e-4,
        steps=2000,
        shares={"wordnet": 0.5, "wiktionary": 0.32, "framenet": 0.18},
    ),
    MULTILINGUAL: Plan(
        "FacebookAI/xlm-roberta-large",
        first=9,
        layers=(18, 19, 20),
        rate=3e-4,
        steps=1700,
        shares={"wordnet": 0.35, "wiktionary": 0.3, "framenet": 0.13, **_OTHER_LANGUAGES},
    ),
}
