"""Training an adapter from start to finish: a shipped one, or one for the user's own labels."""

from collections.abc import Sequence
from dataclasses import asdict, replace
from pathlib import Path

import numpy as np
import torch

from wsi_lib.errors import WsiError
from wsi_lib.models.adapter import load_adapter, shipped_for
from wsi_lib.models.cache import digest
from wsi_lib.progress import track
from wsi_lib.training.examples import GROUP, Example, Pool
from wsi_lib.training.learner import Learner
from wsi_lib.training.loop import BATCH, run_steps
from wsi_lib.training.plans import PLANS, Plan
from wsi_lib.uses import Dataset

_OWN_RATE = 2e-4  # gentler than a shipped adapter's, whose knowledge is to be kept
_OWN_PASSES = 4  # over the user's labelled uses
_OWN_STEPS = (20, 500)  # the fewest and the most
_STANDARDISING_BATCHES = 40


def train(
    out: str | Path,
    source: Dataset | str,
    *,
    steps: int | None = None,
    seed: int = 0,
) -> Path:
    """Write an adapter to the folder `out`, which `model=` then takes. A stopped run resumes.

    Given a data set, the shipped adapter for its language learns further from its gold senses.
    Given a shipped adapter's name, that one is trained afresh from the public sources.
    """
    dataset = source if isinstance(source, Dataset) else None
    name = shipped_for(dataset.language) if dataset else str(source)
    if name not in PLANS:
        raise WsiError(f"Give a data set from load(), or one of {', '.join(PLANS)}, not {name!r}.")
    plan = PLANS[name]
    if dataset is None:
        from wsi_lib.training.sources import public_examples

        examples = list(public_examples())
    else:
        examples = own_examples(dataset)
        per_step = min(BATCH, GROUP * len(dataset))
        enough = int(np.clip(_OWN_PASSES * len(examples) / per_step, *_OWN_STEPS))
        plan = replace(plan, rate=_OWN_RATE, steps=enough, shares={"own": 1.0})
    plan = replace(plan, steps=steps or plan.steps)
    return fit(plan, examples, Path(out).expanduser(), seed, start=name if dataset else None)


def own_examples(dataset: Dataset) -> list[Example]:
    """The uses that have both a target and a gold sense."""
    examples = [
        Example("own", uses.word, use.main_gold, "", use.text, use.span)
        for uses in dataset
        for use in uses
        if use.gold and use.span
    ]
    senses = {(example.lemma, example.sense) for example in examples}
    if not len({lemma for lemma, _ in senses}) < len(senses) < len(examples):
        raise WsiError(
            f"{dataset.name} has nothing to learn from. It needs a column 'gold', with two senses "
            "of some word and two uses of some sense."
        )
    return examples


def fit(
    plan: Plan,
    examples: Sequence[Example],
    out: Path,
    seed: int = 0,
    start: str | None = None,
    kind: type[Learner] = Learner,
) -> Path:
    """Carry out `plan`, from the plain model or from the adapter `start`, and save in `out`."""
    out.mkdir(parents=True, exist_ok=True)
    checkpoint = out / f"unfinished-{digest([asdict(plan), examples, seed, start])}.pt"
    pool, rng = Pool(examples, plan.shares), np.random.default_rng(seed)
    torch.manual_seed(seed)
    learner = kind(plan, pool)
    if start:
        learner.start_from(load_adapter(start))
    elif not checkpoint.exists():
        batches = [pool.draw(BATCH, rng) for _ in range(_STANDARDISING_BATCHES)]
        learner.standardise([example for batch in batches for example in batch[::GROUP]], rng)
    for _ in track(run_steps(learner, plan, checkpoint, seed), "Training", plan.steps):
        pass
    learner.save(out)
    checkpoint.unlink()
    return out
