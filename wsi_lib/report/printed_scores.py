"""What `wsi score` prints: the measure to read, every other, and answers side by side."""

import math
from collections.abc import Mapping, Sequence

from wsi_lib.metrics import MEASURES, Scores
from wsi_lib.metrics.scores import FEWEST_WORDS
from wsi_lib.report.wording import count, one_line

Answers = Mapping[str, Scores]  # by name, all against one gold


def score_report(answers: Answers, by_word: bool = False) -> str:
    """The totals out of 100. Several answers also get the paired test and each word's score."""
    first = next(iter(answers.values()))
    rules, several = first.convention, len(answers) > 1
    title = MEASURES[rules.headline]
    size = f"{count(int(first.columns['uses'].sum()), 'use')} of {count(len(first.words), 'word')}"
    lines = [
        f"{title}: {_total(scores, rules.headline).strip()}" + f"  {name}" * several
        for name, scores in answers.items()
    ]
    lines += _tests(answers)
    lines += ["", f"{size}. Convention: {rules.name} ({rules.averaging}). Out of 100."]
    if len(first.words) < FEWEST_WORDS:
        lines.append(f"An interval needs {FEWEST_WORDS} words or more.")
    names = MEASURES | {name: name for name in first.totals if name.startswith("s_")}
    rows = [[names[name], *(_total(it, name) for it in answers.values())] for name in names]
    rows.append(["Senses per word", *map(_senses, answers.values())])
    lines += _aligned([["", *answers]] * several + rows)
    if several or by_word:
        columns = [scores.by_word[rules.headline] for scores in answers.values()]
        rows = [
            [word, f"{uses:6,.0f}", *(_number(column[word]) for column in columns)]
            for word, uses in zip(first.words, first.columns["uses"], strict=True)
        ]
        lines += ["", f"{title} by word:", *_aligned([["", "  uses", *answers], *rows])]
    return "\n".join(lines)


def score_objects(answers: Answers, by_word: bool = False) -> list[dict[str, object]]:
    """For JSON: each answer's totals. Among several, its name and test against the first."""
    first, objects = next(iter(answers.values())), []
    for name, scores in answers.items():
        found: dict[str, object] = {"answer": name} if len(answers) > 1 else {}
        found |= scores.as_dict()
        if scores is not first:
            test = scores.compare(first, first.convention.headline)
            found |= zip(("difference", "low", "high", "p"), map(_finite, test), strict=True)
        if by_word:
            rows = scores.by_word.iterrows()
            found["by_word"] = {w: {k: _finite(v) for k, v in row.items()} for w, row in rows}
        objects.append(found)
    return objects


def _tests(answers: Answers) -> list[str]:
    (base, first), *others = answers.items()
    lines = []
    for name, scores in others:
        value, low, high, p = scores.compare(first, first.convention.headline)
        gap = f"{name} minus {base}: {100 * value:+.2f}{_interval(low, high)}"
        lines.append(f"{gap}, p = {p:.3f} by a paired test over words")
    return lines


def _total(scores: Scores, measure: str) -> str:
    return _number(scores[measure]) + _interval(*scores.interval(measure))


def _senses(scores: Scores) -> str:
    return f"{scores['clusters']:6.2f}  (gold: {scores['gold_senses']:.2f})"


def _number(value: float) -> str:
    return "undefined" if math.isnan(value) else f"{100 * value:6.2f}"


def _interval(low: float, high: float) -> str:
    """Nothing if there are too few words, or if they happen to agree and so show no spread."""
    ends = f"{100 * low:.1f}", f"{100 * high:.1f}"
    return "" if ends[0] == ends[1] else f"  (95%: {ends[0]} to {ends[1]})"


def _finite(value: float) -> float | None:
    return None if math.isnan(value) else float(value)


def _aligned(rows: Sequence[Sequence[str]]) -> list[str]:
    rows = [[one_line(row[0]), *row[1:]] for row in rows]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return ["  ".join(map(str.ljust, row, widths, strict=True)).rstrip() for row in rows]
