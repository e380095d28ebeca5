"""What int8 would gain and lose in the English model. The library does not use it."""

from dataclasses import replace

import numpy as np
import torch
from measure import call, empty_cache, report

from wsi_lib import induce, load, score
from wsi_lib.experiments.learnt import ambiguous_part, pair_auc
from wsi_lib.methods.auto import Auto
from wsi_lib.methods.auto.recipes import RECIPES
from wsi_lib.models.adapter import ENGLISH, load_adapter
from wsi_lib.models.device import precision


class Int8(torch.nn.Module):
    """oneDNN's quantised product, with a scale for each output and for each piece."""

    def __init__(self, linear):
        super().__init__()
        weight, self.bias = linear.weight.float(), linear.bias.float()
        self.weight = torch.zeros(())  # `packed` asks it in what type to give the input
        self.scales, self.zero = weight.abs().amax(dim=1) / 127, torch.zeros(1, dtype=torch.long)
        steps = (weight / self.scales[:, None]).round().to(torch.int8)
        self.packed = torch.ops.onednn.qlinear_prepack(steps, None)

    def forward(self, x):
        x = x.float()
        step = torch.maximum(x.amax(dim=1), -x.amin(dim=1)).clamp(min=1e-9)[:, None] / 127
        # Unsigned, because a signed input can fall back on a kernel that takes minutes.
        steps = (x * (1 / step)).add_(128.5).to(torch.uint8)
        factors = steps, 1.0, 128, self.packed, self.scales, self.zero, None
        product = torch.ops.onednn.qlinear_pointwise(*factors, 1.0, 0, x.dtype, "none", [], "")
        return product.mul_(step).add_(self.bias)


def quantise(body):
    for name, module in list(body.named_modules()):
        if isinstance(module, torch.nn.Linear):
            body.set_submodule(name, Int8(module))


def accuracy(dataset):
    method = Auto(recipe=replace(RECIPES["auto", True, False], labels=None))
    with empty_cache():
        found = induce(dataset, method, whole_vectors=True)
    auc = [pair_auc(found[u.word].vectors, [use.main_gold for use in u]) for u in dataset]
    return f"pair AUC {100 * np.mean(auc):.2f}, ARI {100 * score(dataset, found)['ari']:.2f}"


def speed(dataset):
    """The model alone, once its kernels are compiled, on one use of each word."""
    encoder = load_adapter(ENGLISH)
    windows = [encoder.base.window(uses[0], 20) for uses in dataset]
    passages = [(a + b + c, [range(len(a), len(a + b))]) for a, b, c in windows]
    return call(lambda: encoder.vectors(passages, 20), repeat=4)


def main():
    dataset, body = ambiguous_part(load("twsi")), load_adapter(ENGLISH).network.body
    print(f"{sum(map(len, dataset)):,} uses of {len(dataset)} words of TWSI")
    print(f"{precision()}: {accuracy(dataset)}")
    baseline = speed(dataset)
    report("quantising the weights, in every run", call(lambda: quantise(body)))
    report(f"the model in int8, against {precision()}", speed(dataset), baseline)
    print(f"int8: {accuracy(dataset)}")


if __name__ == "__main__":
    if torch.cpu.get_capabilities().get("avx512_vnni") and not torch.accelerator.is_available():
        main()
    else:
        print("This needs a CPU with VNNI, and no GPU.")
