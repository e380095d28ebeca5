"""The settings of `auto` and `best`: one recipe for each language and kind of input.

All were chosen on development sets: English on SemCor-WSI dev and TWSI, the multilingual ones on
the two Russian development sets, and those for headless uses on AMBIENT.
"""

from dataclasses import dataclass, replace

from wsi_lib.clustering.evidence import Rule
from wsi_lib.errors import WsiError
from wsi_lib.methods.auto.space import Blend
from wsi_lib.methods.auto.views import View
from wsi_lib.models.one_sided import is_elmo
from wsi_lib.substitutes.languages import ENGLISH_MODEL, MULTILINGUAL_MODEL
from wsi_lib.uses import Uses


@dataclass(frozen=True)
class Recipe:
    """How uses become vectors, and how their tree is cut."""

    blend: Blend
    rule: Rule


def _english(model: str, state: float, substitutes: float, layers: int = 5) -> View:
    return View(model, state=state, substitutes=substitutes, layers=layers)


def _multilingual(model: str, window: int = 24, layers: int = 1, **weights: float) -> View:
    # Inflections cut one word into different pieces, and a twin gave poor Russian substitutes.
    return View(model, window=window, layers=layers, as_lemma=True, mask="inline", **weights)


_SENTENCES = "sentence-transformers/all-mpnet-base-v2"
_PARAPHRASES = "sentence-transformers/paraphrase-multilingual-mpnet-base-v2"
_TRANSLATIONS = "sentence-transformers/LaBSE"

_SEARCH = Recipe(
    Blend((View(_SENTENCES, topic=0.4, window=32),), words=0.6, centre=0.5),
    Rule(base=0.463, slope=0.5, doubt=0.03, scale=0.075),
)
# No development set has search results in another language: the cut is relative.
_OTHER_SEARCH = Recipe(
    replace(_SEARCH.blend, views=(View(_PARAPHRASES, topic=0.4, window=32),)),
    Rule(base=-0.007, slope=1, doubt=0.03, scale=0.075),
)

#: (method, English or not, headless or not) -> recipe
RECIPES = {
    ("auto", True, False): Recipe(
        Blend((_english(ENGLISH_MODEL, 0.6, 0.4),), inflection=0.5),
        Rule(base=0.347, slope=0.35, doubt=0.04, scale=0.1),
    ),
    ("best", True, False): Recipe(
        Blend(
            (
                _english("google-bert/bert-large-uncased", 0.28, 0.16, layers=7),
                _english(ENGLISH_MODEL, 0.15, 0.08),
                View(ENGLISH_MODEL, substitutes=0.12, mask="inline"),
                View(_SENTENCES, state=0.14, topic=0.07, layers=5),
            ),
            inflection=0.5,
        ),
        Rule(base=0.334, slope=0.35, doubt=0.04, scale=0.1),
    ),
    ("auto", False, False): Recipe(
        Blend(
            (
                _multilingual(MULTILINGUAL_MODEL, substitutes=0.22),
                _multilingual(_TRANSLATIONS, layers=4, state=0.25),
                _multilingual(_PARAPHRASES, state=0.1, topic=0.06),
            ),
            words=0.37,
            centre=0.3,
        ),
        Rule(base=0.211, slope=0.7, doubt=0.068, scale=0.075),
    ),
    ("best", False, False): Recipe(
        Blend(
            (
                _multilingual("FacebookAI/xlm-roberta-large", window=20, substitutes=0.22),
                _multilingual(MULTILINGUAL_MODEL, substitutes=0.12),
                _multilingual(_TRANSLATIONS, layers=4, state=0.2),
                _multilingual(_PARAPHRASES, state=0.08, topic=0.05),
            ),
            words=0.33,
            centre=0.3,
        ),
        Rule(base=0.208, slope=0.7, doubt=0.076, scale=0.085),
    ),
    ("auto", True, True): _SEARCH,
    ("best", True, True): _SEARCH,
    ("auto", False, True): _OTHER_SEARCH,
    ("best", False, True): _OTHER_SEARCH,
}


def recipe_for(uses: Uses, method: str = "auto", model: str | None = None) -> Recipe:
    """The recipe of `auto` or `best` for this word, or one built round another `model`.

    Distances differ in size from model to model, so a height that was set for one means nothing
    for another. With another model the cut is therefore relative to the word's mean distance.
    """
    english = uses.language == "en"
    if (method, english, uses.headless) not in RECIPES:
        raise WsiError(f"The recipe must be auto, best or a Recipe, not {method!r}.")
    recipe = RECIPES[method, english, uses.headless]
    views = recipe.blend.views
    if model is None or model in (views[0].model, views[0].model.partition("/")[2]):
        return recipe
    if is_elmo(model):
        raise WsiError(f"{method} cannot use ELMo. Choose a substitute method, such as bcomb-3.")
    if uses.headless:
        blend = replace(recipe.blend, views=(replace(views[0], model=model),))
        return Recipe(blend, _OTHER_SEARCH.rule)
    view = replace(views[0], model=model, state=0.5, substitutes=0.5, layers=5)
    return Recipe(Blend((view,), inflection=0.5), Rule(base=0, slope=1.05, doubt=0.04, scale=0.08))
