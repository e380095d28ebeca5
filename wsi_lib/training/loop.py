"""The training loop. A step depends only on its number, so a run resumes exactly."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
import torch

from wsi_lib.paths import replacing
from wsi_lib.training.learner import Learner
from wsi_lib.training.plans import Plan

BATCH = 48
_WARM_UP = 0.04  # of the steps
_SAVE_EVERY = 50  # steps
_LOSS_SCALE = 1024.0


def run_steps(learner: Learner, plan: Plan, checkpoint: Path, seed: int = 0) -> Iterator[int]:
    """Train, and yield the number of each step. Those that `checkpoint` holds take no time."""
    n_steps, rate = plan.steps, plan.rate
    trained = {name: p for name, p in learner.named_parameters() if p.requires_grad}
    optimiser = torch.optim.AdamW(trained.values(), rate, (0.9, 0.98), weight_decay=0, fused=True)
    # In float16, as on a GPU, small gradients round to zero unless the loss is scaled up first.
    scaled = learner.network.dtype == torch.float16
    scaler = torch.GradScaler(learner.device.type, _LOSS_SCALE, enabled=scaled)
    done = 0
    if checkpoint.exists():
        saved = torch.load(checkpoint, map_location="cpu")
        learner.load_state_dict(saved["weights"], strict=False)
        optimiser.load_state_dict(saved["optimiser"])
        done = saved["done"]
    yield from range(1, done + 1)
    for step in range(done + 1, n_steps + 1):
        rng = np.random.default_rng([seed, step])
        rising, falling = step / (_WARM_UP * n_steps), 1 - (step - 1) / n_steps
        optimiser.param_groups[0]["lr"] = rate * min(rising, 1.5 * falling, 1)
        losses = learner.losses(*learner.read(learner.pool.draw(BATCH, rng), rng))
        optimiser.zero_grad()
        scaler.scale(torch.stack(list(losses.values())).sum()).backward()
        scaler.unscale_(optimiser)
        torch.nn.utils.clip_grad_norm_(trained.values(), 1.0)
        scaler.step(optimiser)  # which skips a step whose gradients overflowed
        scaler.update()
        if step % _SAVE_EVERY == 0 or step == n_steps:
            weights = {**trained, "centre": learner.centre, "spread": learner.spread}
            with replacing(checkpoint) as file:
                state = {"weights": weights, "optimiser": optimiser.state_dict(), "done": step}
                torch.save(state, file)
        yield step
