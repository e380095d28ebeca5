"""The five equations of Arefyev, Sheludko and Panchenko (2019), section 3.2.

Every distribution is a tensor of log-probabilities whose last axis runs over the vocabulary, so
a product is a sum and nothing underflows. `log_softmax` supplies the constant that each
"proportional to" leaves out.
"""

import math

import torch
from torch import Tensor


def average(forward: Tensor, backward: Tensor) -> Tensor:
    """Equation 1: a word is likely if either side finds it likely.

    >>> average(torch.tensor([0.8, 0.2]).log(), torch.tensor([0.4, 0.6]).log()).exp()
    tensor([0.6000, 0.4000])
    """
    return torch.logaddexp(forward, backward) - math.log(2)


def bcomb_lms(forward: Tensor, backward: Tensor, prior: Tensor) -> Tensor:
    """Equation 2: a word is likely if both sides find it likely.

    Each side already contains the prior, so their product counts it twice.
    """
    return (forward + backward - prior).log_softmax(dim=-1)


def zipf_prior(ranks: Tensor, k: float, s: float) -> Tensor:
    """Equation 3: a word's probability out of context, from its frequency rank (from 1).

    >>> zipf_prior(torch.tensor([1, 2, 3]), k=0, s=1).exp() * 11
    tensor([6.0000, 3.0000, 2.0000])
    """
    return (-s * torch.log(k + ranks)).log_softmax(dim=-1)


def target_similarity(embeddings: Tensor, target: Tensor, temperature: float) -> Tensor:
    """Equation 4: a word is likely if its embedding is close to the target's.

    `embeddings` is (words, dimensions) and `target` is (dimensions,).
    """
    return (embeddings @ target / temperature).log_softmax(dim=-1)


def bcomb_3(forward: Tensor, backward: Tensor, similarity: Tensor, prior: Tensor) -> Tensor:
    """Equation 5: three sources of evidence, so the prior is divided out twice."""
    return (forward + backward + similarity - 2 * prior).log_softmax(dim=-1)


def joint(both: Tensor, similarity: Tensor, prior: Tensor) -> Tensor:
    """Not in the paper: equation 5, with a model that reads `both` sides in place of equation 2."""
    return (both + similarity - prior).log_softmax(dim=-1)
