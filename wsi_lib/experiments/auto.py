"""`auto` and `best`: their scores, what each idea adds, and how well they count senses."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import linear_sum_assignment

from wsi_lib.answers.inducing import induce, make_method
from wsi_lib.clustering.agglomerative import by_silhouette, cosine_distances, cut, tree
from wsi_lib.clustering.evidence import Rule, fast_divide
from wsi_lib.experiments.harness import Run, Tagged
from wsi_lib.experiments.learnt import gold_of, unlabelled
from wsi_lib.methods.auto import Auto
from wsi_lib.methods.auto.recipes import RECIPES, Recipe, plain_view
from wsi_lib.methods.substitution import LISTING, WITH_JOINT
from wsi_lib.metrics import CONVENTIONS, Scores, score
from wsi_lib.metrics.hard import contingency
from wsi_lib.senses import Senses
from wsi_lib.substitutes.languages import ENGLISH_MODEL
from wsi_lib.uses import Dataset

_RUSSIAN = ("bts-rnc-test-public", "bts-rnc-test", "active-dict-test")
_ENGLISH = ("semeval2013", "semeval2010")
TEST_SETS = (*_ENGLISH, *_RUSSIAN, "task11")
_FEW = ("ari", "bcubed")


def headline() -> Iterator[Run]:
    """The methods on every test set of sentences, and `auto` on the development sets."""
    for method in ("auto", "best", "unsupervised"):
        # Outside English unsupervised has no tuned recipe.
        for data in _ENGLISH if method == "unsupervised" else (*_ENGLISH, *_RUSSIAN):
            yield Run(data, method, tags={"senses": "chosen"})
        yield Run("semeval2013", method, {"n_senses": 7}, tags={"senses": 7})
    for data in ("semcor-dev", "twsi", "bts-rnc-dev", "active-dict-dev", "nordiachange"):
        yield Run(data, "auto", tags={"senses": "chosen"}, keep=_FEW)


def search_results() -> Iterator[Run]:
    """Search results, for which `auto`, `best` and `unsupervised` have one recipe."""
    yield Run("task11", "auto", tags={"senses": "chosen"})
    yield Run("ambient", "auto", tags={"senses": "chosen"}, keep=_FEW)


def rivals() -> Iterator[Run]:
    """The substitute methods with their defaults on the same test sets; patterns on the first."""
    keep = ("avg", "ari")
    for data in (name for name in TEST_SETS if not name.endswith("public")):
        for method in WITH_JOINT if data == TEST_SETS[0] else ("original-no-pat", *LISTING[1:]):
            yield Run(data, method, tags={"senses": "silhouette"}, keep=keep)
        yield Run(data, "bcomb-3", {"n_senses": 7}, tags={"senses": 7}, keep=keep)


def ablation() -> Iterator[Run]:
    """From BComb-3 to `unsupervised`, one idea at a time, on English development words."""
    for data in ("semcor-dev", "twsi"):
        yield Run(data, "auto", {"model": ENGLISH_MODEL}, keep=_FEW, evaluate=_steps)


def counting() -> Iterator[Run]:
    """Rules for the number of senses on `auto`'s own trees, and its confidence."""
    for data in ("semcor-dev", "twsi"):
        yield Run(data, "auto", keep=_FEW, evaluate=_rules)
        yield Run(data, "auto", evaluate=_confidence)


def _steps(dataset: Dataset, _: Auto) -> Tagged:
    # Words with several senses only: until the last step, no variant can answer "one".
    several = [uses for uses in dataset if 20 <= len(uses) <= 60 and len(set(gold_of(uses))) > 1]
    dataset = replace(dataset, words=tuple(several))
    final = RECIPES["unsupervised", True, False]
    both, relative = (
        plain_view(ENGLISH_MODEL, english=True),
        Rule(base=0, slope=1, doubt=0, scale=0.1),
    )

    def variant(inflection: float = 0, rule: Rule = relative, **view: Any) -> Auto:
        blend = replace(final.blend, views=(replace(both, **view),), inflection=inflection)
        return Auto(recipe=Recipe(blend, rule))

    fused = {}
    for uses in dataset:  # at the same relative cut as the steps that follow
        method = make_method("bcomb-3", n_senses=1).fit(uses)
        distances = cosine_distances(method.senses_.vectors)
        labels = fast_divide(distances, tree(distances), relative.height(distances), 0)
        fused[uses.word] = Senses.from_labels(uses.word, uses.ids, labels)
    yield {"step": "BComb-3's substitutes"}, score(dataset, fused)
    inflection = final.blend.inflection
    steps = {
        "both sides at once": variant(state=0, substitutes=1, mask="none"),
        "a twin mask": variant(state=0, substitutes=1),
        "hidden states": variant(),
        "inflection removed": variant(inflection),
        "the rule of evidence": variant(inflection, final.rule),
        "states alone": variant(inflection, state=1, substitutes=1e-9),
        "a window of 10": variant(inflection, window=10),
    }
    for step, estimator in steps.items():
        yield {"step": step}, score(dataset, induce(dataset, estimator))


def _rules(dataset: Dataset, estimator: Auto) -> Tagged:
    answers: dict[tuple[str, float | None], dict[str, Senses]] = {}
    for uses in dataset:
        fitted = unlabelled(estimator, uses).fit(uses)
        distances, merges, rule = fitted.distances_, fitted.merges_, fitted.recipe_.rule
        cuts = {
            ("always one", None): cut(merges, 1),
            ("always three", None): cut(merges, 3),
            ("always seven", None): cut(merges, 7),
            ("silhouette", None): cut(merges, by_silhouette(distances, merges)[0]),
            ("relative cut", None): fast_divide(
                distances, merges, Rule(0, 1.05, 0, 0).height(distances), 0
            ),
            ("height alone", None): fast_divide(distances, merges, rule.height(distances), 0),
        }
        steps = (-1, -0.5, -0.25, 0, 0.25, 0.5, 1)
        found = cuts | {("evidence", g): rule.senses(distances, merges, g) for g in steps}
        rows = {(use.text, use.span): row for row, use in enumerate(fitted.sample_)}
        places = [rows[use.text, use.span] for use in uses]
        for name, labels in found.items():
            senses = Senses.from_labels(uses.word, uses.ids, labels[places])
            answers.setdefault(name, {})[uses.word] = senses
    for (rule_name, granularity), answer in answers.items():
        yield {"rule": rule_name, "granularity": granularity}, score(dataset, answer)


def _confidence(dataset: Dataset, estimator: Auto) -> Tagged:
    """How often uses are right, in bands of confidence, for words with ten uses or more."""
    edges = (0, 0.4, 0.55, 0.7, 0.85, 1)
    bands: dict[int, dict[str, dict[str, float]]] = {}
    for uses in (uses for uses in dataset if len(uses) >= 10):
        senses = unlabelled(estimator, uses).fit(uses).senses_
        right = is_right(gold_of(uses), senses.labels)
        band = np.digitize(senses.confidence, edges[1:-1])
        for b in np.unique(band).tolist():
            inside = band == b
            row = {"right": right[inside].mean(), "confidence": senses.confidence[inside].mean()}
            bands.setdefault(b, {})[uses.word] = {"uses": int(inside.sum()), **row}
    for b, rows in sorted(bands.items()):
        yield {"band": edges[b]}, Scores.from_rows(rows, CONVENTIONS["semcor"])


def is_right(gold: list[str], labels: NDArray[np.intp]) -> NDArray[np.bool_]:
    """Whether each use's cluster stands for its gold sense, matching the two one to one."""
    senses, clusters = (np.unique(x, return_inverse=True)[1] for x in (gold, labels))
    matched = np.full(clusters.max() + 1, -1)
    rows, columns = linear_sum_assignment(contingency(senses, clusters), maximize=True)
    matched[columns] = rows
    return matched[clusters] == senses
