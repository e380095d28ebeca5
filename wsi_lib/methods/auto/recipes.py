"""The settings of `auto`, `best` and `unsupervised`: a recipe for each language and kind of input.

All were chosen on development sets. `wsi reproduce auto-rule` searches for the learnt recipes'
rules. That of `unsupervised` was chosen on SemCor-WSI dev and TWSI, and that for search on AMBIENT.
"""

from dataclasses import dataclass, replace

from wsi_lib.clustering.evidence import Rule
from wsi_lib.errors import WsiError
from wsi_lib.methods.auto.calibration import calibrated_rule
from wsi_lib.methods.auto.gap import Gap
from wsi_lib.methods.auto.space import Blend
from wsi_lib.methods.auto.views import Learnt, View
from wsi_lib.models.adapter import ENGLISH, MULTILINGUAL, adapter_folder, load_adapter
from wsi_lib.models.hub import full_name
from wsi_lib.models.one_sided import is_elmo
from wsi_lib.substitutes.languages import ENGLISH_MODEL, MULTILINGUAL_MODEL
from wsi_lib.text.frequencies import commonest
from wsi_lib.text.tokens import UNSPACED
from wsi_lib.uses import Uses


@dataclass(frozen=True)
class Recipe:
    """How uses become vectors, how their tree is cut, and whose substitutes make the `labels`."""

    blend: Blend
    rule: Rule
    labels: View | None = None


def plain_view(model: str, english: bool) -> View:
    """Hidden states and substitutes from a model that has seen no sense labels."""
    view = View(model, state=0.6, substitutes=0.4, layers=5)
    # Inflections cut one word into different pieces, and a twin gave poor Russian substitutes.
    return view if english else replace(view, as_lemma=True, mask="inline")


def _labels(model: str, english: bool) -> View:
    """A label needs the words next to the target, and not the topic."""
    return replace(plain_view(model, english), state=0, substitutes=1, window=10, layers=1)


_SMALLER = "FacebookAI/xlm-roberta-base"
_SENTENCES = "sentence-transformers/all-mpnet-base-v2"
_PARAPHRASES = "sentence-transformers/paraphrase-multilingual-mpnet-base-v2"

_PLAIN = plain_view(ENGLISH_MODEL, english=True)
_LEARNT = Rule(base=0.77, slope=0, doubt=0.2, scale=0.15, drop=0.12, fewest=3, grain=2)
_OTHER_LANGUAGES = Recipe(
    Blend((Learnt(MULTILINGUAL),), centre=0.3, context=0.7),
    replace(_LEARNT, base=0.8),
    _labels(MULTILINGUAL_MODEL, english=False),
)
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
        Blend((Learnt(ENGLISH),), centre=0.3, context=0.4),
        _LEARNT,
        _labels(ENGLISH_MODEL, english=True),
    ),
    ("best", True, False): Recipe(
        Blend(
            (
                Learnt(ENGLISH, 0.25),
                Learnt(MULTILINGUAL, 0.5),
                replace(_PLAIN, state=0.15, substitutes=0.1),
            ),
            centre=0.3,
            inflection=0.5,
        ),
        replace(_LEARNT, base=0.6, drop=0.06),
        _PLAIN,
    ),
    ("auto", False, False): _OTHER_LANGUAGES,
    ("best", False, False): replace(
        _OTHER_LANGUAGES,
        blend=replace(
            _OTHER_LANGUAGES.blend,
            views=(Learnt(MULTILINGUAL, 0.65), Gap(MULTILINGUAL_MODEL, 0.35)),
        ),
        rule=replace(_LEARNT, base=0.64),
    ),
    ("unsupervised", True, False): Recipe(
        Blend((_PLAIN,), inflection=0.5),
        Rule(base=0.347, slope=0.35, doubt=0.04, scale=0.1),
        _PLAIN,
    ),
    # Search results have no target, and their recipes use no sense labels.
    **{(name, True, True): _SEARCH for name in ("auto", "best", "unsupervised")},
    **{(name, False, True): _OTHER_SEARCH for name in ("auto", "best", "unsupervised")},
}


def recipe_for(uses: Uses, method: str = "auto", model: str | None = None) -> Recipe:
    """The recipe of `method` for this word, or one built round another `model`."""
    english = uses.language == "en"
    if method == "best" and (uses.language in UNSPACED or not commonest(uses.language, 1)):
        method = "auto"  # without spaces and a list of words, pieces cannot be told from words
    recipe = RECIPES.get((method, english, uses.headless))
    if recipe and (model is None or full_name(model) in _own_models(recipe)):
        return recipe
    model = model or _SMALLER
    if is_elmo(model):
        raise WsiError(f"{method} cannot use ELMo. Choose a substitute method, such as bcomb-3.")
    if adapter_folder(model):
        if method == "unsupervised":
            raise WsiError(f"{model} has learnt from sense labels. Use it with the method auto.")
        base = load_adapter(model).model
        shipped = RECIPES["auto", base == ENGLISH_MODEL, False]
        blend = replace(shipped.blend, views=(Learnt(model),))
        return Recipe(blend, shipped.rule, _labels(base, english))
    if uses.headless:
        blend = replace(_SEARCH.blend, views=(View(model, topic=0.4, window=32),))
        return Recipe(blend, _OTHER_SEARCH.rule)
    view = plain_view(model, english)
    blend = Blend((view,), inflection=0.5)
    return Recipe(blend, calibrated_rule(blend, uses.language), view)


def _own_models(recipe: Recipe) -> set[str]:
    """The names under which a user may ask for the model that the recipe has anyway."""
    return {recipe.blend.views[0].model, *([recipe.labels.model] if recipe.labels else [])}
