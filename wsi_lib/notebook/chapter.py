"""A chapter's standard parameters, checked, and the data that they select."""

import json
import re
import warnings
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from wsi_lib import datasets
from wsi_lib.answers.inducing import induce, make_method
from wsi_lib.errors import WsiError
from wsi_lib.methods.base import Method
from wsi_lib.metrics import MEASURES, score
from wsi_lib.models.one_sided import is_elmo
from wsi_lib.notebook import show
from wsi_lib.paths import write_text
from wsi_lib.report import summary
from wsi_lib.uses import Dataset, Uses

#: The most uses of a word that a chapter works on live.
LIVE_USES = 100
#: The fewest uses with a gold sense from whose scores a chapter draws a conclusion.
ENOUGH_GOLD = 20

#: What a chapter may ask of a word: name -> (the need in words, its test).
NEEDS: dict[str, tuple[str, Callable[[Uses], bool]]] = {
    "several": ("at least six uses of a word", lambda uses: len(uses) >= 6),
    "targets": ("a target word in each text", lambda uses: not uses.headless),
    "gold": ("gold senses", lambda uses: _labelled([uses]) >= 2),
    "english": ("English text", lambda uses: uses.language == "en"),
}


def check_types(kind: type, **parameters: object) -> None:
    """Refuse parameters that are not a `kind`: `papermill -p` reads `007` and `nan` as numbers."""
    for name, value in parameters.items():
        if type(value) is not kind and (kind, type(value)) != (float, int):
            hint = f" To pass it as text, use -r {name} VALUE." if kind is str else ""
            raise WsiError(f"{name} must be of type {kind.__name__}, not {value!r}.{hint}")


def read(
    data: str, word: str, language: str, seed: int, reading: Mapping[str, Any] | None
) -> Dataset:
    """The data that a chapter's standard parameters name."""
    if unknown := sorted(set(reading or ()) - {"columns", "max_uses", "exact"}):
        raise WsiError(f"reading takes columns, max_uses and exact, not {unknown[0]!r}.")
    words = [word] if word else None
    return datasets.load(data, words=words, language=language or None, seed=seed, **reading or {})


def _in_a_notebook(message: str) -> str:
    """A message that advises options of the command line, with a notebook's parameters for them.

    >>> _in_a_notebook("Give --word, or --column text=NAME.")
    'Give the parameter word, or reading = {"columns": {"text": "NAME"}}.'
    """

    def columns(options: re.Match[str]) -> str:
        return f"reading = {json.dumps({'columns': dict(re.findall(column, options[0]))})}"

    column = r"--column (\w+)=(\w*)"
    message = re.sub(f"{column}( {column})*", columns, message)
    message = re.sub(r"--(word|language|seed)\b", r"the parameter \1", message)
    return message.replace("--max-uses", "max_uses in the parameter reading")


def _labelled(words: Iterable[Uses]) -> int:
    return sum(bool(use.gold) for uses in words for use in uses)


class Chapter:
    """Checks the standard parameters, loads the data, and says what the chapter will run on.

    `uses` is the featured word: `word`, else `prefer` if the data has it, else the word with most
    uses. `dataset` holds it and others like it, `words` in all, with at most `LIVE_USES` uses
    each; `full` is all the data. If no word meets the `needs` (keys of `NEEDS`), the chapter says
    why and runs on the sample, of which `sample` names the part that suits it. `model` and
    `senses` are None where the method should choose. `reading` holds further arguments of `load`.
    """

    def __init__(
        self,
        name: str,
        data: str,
        word: str,
        language: str,
        model: str,
        senses: int,
        seed: int,
        out: str,
        reading: Mapping[str, Any] | None = None,
        *,
        needs: Collection[str] = ("several",),
        prefer: str = "bank",
        words: int = 1,
        sample: str = "sample",
    ) -> None:
        check_types(str, data=data, word=word, language=language, model=model, out=out)
        check_types(dict, reading=reading or {})
        check_types(int, senses=senses, seed=seed)
        if senses < 0 or seed < 0:
            raise WsiError("senses and seed cannot be negative; senses=0 lets the method choose.")
        warnings.filterwarnings("ignore", "IProgress not found")  # of a bar that we never draw
        self.name, self.seed, self.out = name, seed, Path(out)
        self.model, self.senses = model or None, senses or None

        if data == "sample" and not (word or language):
            data = sample
        try:
            self.full = read(data, word, language, seed, reading)
        except WsiError as error:
            raise WsiError(_in_a_notebook(str(error))) from None
        fit = list(self.full)
        for need in needs:
            wording, test = NEEDS[need]
            if not (fit := [uses for uses in fit if test(uses)]):
                show.note(
                    "This chapter needs {}, which **{}** lacks. It runs on the book's sample "
                    "instead: nothing below describes your data.",
                    wording,
                    word or Path(self.full.name).name,
                )
                self.full, self.model, data, word = datasets.load(sample), None, sample, ""
                fit = list(self.full)
                break
        #: Whether the chapter runs on the book's own sample.
        self.on_sample = data in datasets.SAMPLES
        #: Whether the standard parameters select the very run that the book's prose was written on.
        self.is_default = data == sample and not (word or self.model or senses or seed)

        featured = max(fit, key=lambda uses: (prefer in (uses.word, uses.lemma), len(uses)))
        others = [u for u in fit if u is not featured and u.headless == featured.headless]
        live = tuple(self._bounded(uses) for uses in [featured, *others][:words])
        self.uses: Uses = live[0]
        self.dataset: Dataset = replace(self.full, words=live, skipped=())
        #: Whether `dataset` has gold senses, and whether it has enough to draw conclusions from.
        self.has_gold = self.dataset.has_gold
        self.enough_gold = _labelled(self.dataset) >= ENOUGH_GOLD
        self._announce(len(featured))

    def _bounded(self, uses: Uses) -> Uses:
        drawn = np.random.default_rng(self.seed).permutation(len(uses))[:LIVE_USES]
        return uses.take(sorted(drawn))

    def _announce(self, available: int) -> None:
        drawn = f", drawn from {available:,}" if available > len(self.uses) else ""
        if 0 < (labelled := _labelled([self.uses])) < len(self.uses):
            drawn += f"; {labelled} of {len(self.uses)} have a gold sense"
        origin = " The sample is model-written and model-labelled: it is no evidence of accuracy."
        if self.full.name == "sample-sotu":
            origin = " It is real text, from the State of the Union messages."
        show.say(
            "Data: **{}**. Featured word: **{}** ({}{})." + origin * self.on_sample,
            Path(self.full.name).name,
            self.uses.word,
            show.count(len(self.uses), "use"),
            drawn,
        )
        if not self.on_sample:
            for line in summary.reading(self.full)[1:]:
                (show.say if line in self.full.notes else show.note)("{}", _in_a_notebook(line))

    @cached_property
    def encoder(self) -> str | None:
        """`model` for a method that reads both sides at once, which ELMo cannot serve."""
        if self.model and is_elmo(self.model):
            show.note("This method cannot use ELMo, so it runs on its default model.")
            return None
        return self.model

    def applies(self, condition: object, need: str) -> bool:
        """Whether `condition` holds. If not, tell the reader that the step needs `need`."""
        if not condition:
            show.note("Skipped: this step needs {}, which this data lacks.", need)
        return bool(condition)

    def basis(self, words: Iterable[Uses] | None = None) -> str:
        """For the caption of any score: how many uses of `words`, or of `dataset`, it rests on."""
        words = list(self.dataset if words is None else words)
        labelled, total = _labelled(words), sum(map(len, words))
        if not labelled:
            return "No scores, for lack of gold senses."
        part = f"the {labelled:,} of {total:,} uses that have a gold sense"
        doubt = " That is too few to tell good from bad." * (labelled < ENOUGH_GOLD)
        return f"Scored on {part if labelled < total else show.count(total, 'use')}.{doubt}"

    def compare(
        self,
        methods: Mapping[str, Method | str],
        measures: Sequence[str] = ("ari", "bcubed"),
        baselines: Collection[str] = ("one-sense", "singletons", "random"),
    ) -> pd.DataFrame:
        """Run each method and the baselines on `dataset`, and show and save a row for each.

        A row has the mean number of senses and, where there is gold, the `measures` as fractions.
        """
        rows: dict[str, dict[str, Any]] = {}
        for name, method in {**methods, **{name: name for name in baselines}}.items():
            if isinstance(method, str):
                method = make_method(method, random_state=self.seed)
            found = induce(self.dataset, method)
            rows[name] = {"senses": np.mean([senses.n_senses for senses in found.values()])}
            if self.has_gold:
                scores = score(self.dataset, found)
                rows[name] |= {measure: scores[measure] for measure in measures}
        frame = pd.DataFrame.from_dict(rows, orient="index")
        words = ", ".join(uses.word for uses in self.dataset)
        scored = ", and scores out of 100" * self.has_gold
        points = frame.apply(lambda column: column if column.name == "senses" else 100 * column)
        caption = f"On {words}: senses found{scored}. {self.basis()}"
        show.table(points.rename(columns=MEASURES), caption, 1)
        self.save(frame)
        return frame

    def save(self, scores: pd.DataFrame) -> None:
        """Write `scores`, a row for each method, and the settings to `out`/scores/`name`.json."""
        record: dict[str, Any] = {
            "chapter": self.name,
            "data": Path(self.full.name).name,
            "words": [uses.word for uses in self.dataset],
            "uses": sum(map(len, self.dataset)),
            "labelled": _labelled(self.dataset),
            "model": self.model,
            "senses": self.senses,
            "seed": self.seed,
            "scores": json.loads(
                scores.rename_axis("method").reset_index().to_json(orient="records")
            ),
        }
        text = json.dumps(record, indent=1, ensure_ascii=False)
        write_text(self.out / "scores" / f"{self.name}.json", text)
