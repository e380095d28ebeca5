"""What training rewards. Each loss is a mean, and is 0 where a batch gives it nothing to judge."""

import torch
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits

RANKING_TEMPERATURE = 0.1


def pair_loss(logits: Tensor, sameness: Tensor, compared: Tensor) -> Tensor:
    """Logistic loss on whether two uses of a word share a sense. All three are (uses, uses).

    One scale serves every word, so the distance comes to mean the same for all of them.
    """
    losses = binary_cross_entropy_with_logits(logits, sameness, reduction="none")
    return (losses * compared).sum() / compared.sum().clamp(min=1)


def ranking_loss(cosines: Tensor, same: Tensor, compared: Tensor) -> Tensor:
    """Each use of the same sense should be nearer than all those of the word's other senses."""
    scores = cosines / RANKING_TEMPERATURE
    rivals = compared & ~same
    nearest_rival = scores.masked_fill(~rivals, -1e4).logsumexp(dim=1, keepdim=True)
    judged = compared & same & rivals.any(dim=1, keepdim=True)
    losses = torch.nn.functional.softplus(nearest_rival - scores)
    return (losses * judged).sum() / judged.sum().clamp(min=1)


def gloss_loss(scores: Tensor, right: Tensor, own_word: Tensor) -> Tensor:
    """A use should pick its own gloss: among all, and among its word's. All are (uses, glosses).

    This lets a sense with one example count, and tells which senses of other words are alike.
    """
    chosen = scores[right]
    among_all = scores.logsumexp(dim=1) - chosen
    among_own = scores.masked_fill(~own_word, -1e4).logsumexp(dim=1) - chosen
    return (among_all / 4 + among_own).sum() / max(len(chosen), 1)
