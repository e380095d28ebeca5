"""Would other training give a better English adapter? Each trial trains the shipped one further."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass, replace
from typing import Any

import torch
from torch import Tensor
from torch.nn.functional import normalize

from wsi_lib.experiments.harness import Run
from wsi_lib.experiments.learnt import ENGLISH_SETS, ambiguous_part, pair_aucs
from wsi_lib.methods.auto import Auto
from wsi_lib.methods.auto.views import Learnt
from wsi_lib.metrics import Scores
from wsi_lib.models.adapter import ENGLISH, MULTILINGUAL, adapter_folder, load_adapter
from wsi_lib.models.cache import digest
from wsi_lib.paths import cache_dir
from wsi_lib.training.examples import Example
from wsi_lib.training.learner import Learner
from wsi_lib.training.plans import PLANS
from wsi_lib.training.run import fit
from wsi_lib.training.sources import public_examples
from wsi_lib.uses import Dataset, Use, Uses, joined

RATE = 3e-4
SEED = 1  # the shipped adapter has seen the batches of seed 0
TEACHING = 20.0  # makes the teacher's loss about as large as each of the others


class Pupil(Learner):
    """Learns besides to give the pairs of a word the cosines that the large adapter gives them."""

    def losses(self, examples: Sequence[Example], states: Tensor) -> dict[str, Tensor]:
        """The usual parts of the loss, and the teacher's."""
        counts = Counter(example.word for example in examples)
        rows = [row for row, example in enumerate(examples) if counts[example.word] > 1]
        paired = [examples[row] for row in rows]
        uses = Uses("", "", tuple(Use(str(i), e.text, e.span) for i, e in enumerate(paired)))
        taught = torch.tensor(next(Learnt(MULTILINGUAL).parts(uses)).matrix, device=self.device)
        own = normalize(states[rows])
        errors = (own @ own.T - taught @ taught.T)[self._compared(paired)]
        return super().losses(examples, states) | {"teacher": TEACHING * errors.square().mean()}


def marked(one: Use | Example) -> dict[str, Any]:
    """The fields that change when its target is put between quotation marks.

    >>> marked(Use("1", "a bank loan", (2, 6)))
    {'text': 'a " bank " loan', 'span': (4, 8)}
    """
    start, end = one.span or (0, 0)
    shown = joined(one.text[:start] + '" ', one.text[start:end], ' "' + one.text[end:])
    return {"text": shown.text, "span": shown.span}


@dataclass(frozen=True)
class Trial:
    """`steps` more of training by a `kind` of learner, maybe with `markers` round every target."""

    steps: int
    kind: type[Learner] = Learner
    markers: bool = False

    def adapter(self) -> str:
        """The trained adapter. It is kept in the cache folder, and a stopped trial resumes."""
        if not self.steps:
            return ENGLISH
        plan = replace(PLANS[ENGLISH], steps=self.steps, rate=RATE)
        start = load_adapter(ENGLISH).signature
        out = cache_dir() / "trials" / digest([asdict(plan), start, repr(self)])
        if not adapter_folder(str(out)):
            examples = [e._replace(**marked(e)) if self.markers else e for e in public_examples()]
            fit(plan, examples, out, SEED, ENGLISH, self.kind)
        return str(out)

    def evaluate(self, dataset: Dataset, estimator: Auto) -> Scores:
        """Pair AUC on the same uses as in `learnt.distance`."""
        estimator.prepare(dataset)
        words = ambiguous_part(dataset).words
        if self.markers:
            shown = [tuple(replace(use, **marked(use)) for use in uses) for uses in words]
            words = tuple(replace(uses, items=own) for uses, own in zip(words, shown, strict=True))
        return pair_aucs(words, replace(estimator, model=self.adapter()))


TRIALS = {
    "as shipped": Trial(0),
    "200 more steps": Trial(200),
    "200 with markers": Trial(200, markers=True),
    "200 with a teacher": Trial(200, Pupil),
    "1,000 more steps": Trial(1000),
}


def further_training() -> Iterator[Run]:
    """Every trial on the English development sets."""
    for name, trial in TRIALS.items():
        for data in ENGLISH_SETS:
            yield Run(data, "auto", tags={"trial": name}, evaluate=trial.evaluate)
