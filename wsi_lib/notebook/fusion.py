"""Recorded comparisons between the substitute methods, for the chapters that introduce them."""

import pandas as pd

from wsi_lib.answers.inducing import make_method
from wsi_lib.experiments import results
from wsi_lib.experiments.records import Result
from wsi_lib.notebook import show


def _on_task_13(name: str) -> Result:
    """The run with 7 senses of a method, such as `avg` or `avg with patterns`."""
    method = name.removesuffix(" with patterns")
    pattern = name != method or make_method(method).get_params()["pattern"]
    return results.recorded("fusion", method=method, pattern=pattern, senses=7)


def show_gains(*pairs: tuple[str, str]) -> None:
    """For each pair of methods, by how much the first is ahead of the second."""
    rows = []
    for first, second in pairs:
        gain = _on_task_13(first).scores.compare(_on_task_13(second).scores, "avg")
        interval = f"{100 * gain.low:+z.1f} to {100 * gain.high:+z.1f}"
        verdict = "better" if gain.low > 0 else "worse" if gain.high < 0 else "no clear difference"
        rows.append([first, second, f"{100 * gain.value:+z.1f}", interval, verdict])
    show.table(
        pd.DataFrame(rows, columns=["method", "against", "gain in AVG", "95% interval", "verdict"]),
        "Recorded differences in the score AVG, out of 100, on SemEval-2013 with 7 senses and "
        f"{_on_task_13(pairs[0][0]).model}. The intervals resample words.",
    )
