"""scikit-learn's convention for estimators, without the second that importing it takes."""

import inspect
from collections.abc import Callable
from dataclasses import dataclass, fields
from functools import cache
from typing import Annotated, Any, Self, get_type_hints

import numpy as np
from annotated_types import Ge
from numpy.typing import NDArray

from wsi_lib.descriptions.labels import describe
from wsi_lib.errors import WsiError
from wsi_lib.senses import Senses
from wsi_lib.uses import Dataset, Uses


@dataclass(eq=False, repr=False)
class Method:
    """Induces the senses of one word. A subclass declares its settings and writes `_induce`.

    After `fit`: `senses_`, `labels_` (uses,) and `n_senses_`. Every method takes `n_senses`
    (None lets it choose) and `random_state`.
    """

    n_senses: Annotated[int, Ge(1)] | None = None
    random_state: Annotated[int, Ge(0)] = 0

    def __repr__(self) -> str:
        declared, settings = inspect.signature(type(self)).parameters, self.get_params()
        changed = (f"{k}={v!r}" for k, v in settings.items() if v != declared[k].default)
        return f"{type(self).__name__}({', '.join(changed)})"

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        """The settings by name. None holds another estimator, so `deep` changes nothing."""
        names = inspect.signature(type(self)).parameters
        return {name: getattr(self, name) for name in sorted(names)}

    def set_params(self, **settings: Any) -> Self:
        """Change some settings, and `check` them."""
        if unknown := sorted(settings.keys() - self.get_params().keys()):
            known = ", ".join(self.get_params())
            raise WsiError(f"The method has no setting {unknown[0]!r}. Its settings are: {known}.")
        for name, value in settings.items():
            setattr(self, name, value)
        self.check()
        return self

    def check(self) -> None:
        """Refuse any setting that is outside the type and range that the class declares."""
        hints = get_type_hints(type(self), include_extras=True)
        for setting in fields(self):
            if (value := getattr(self, setting.name)) is not setting.default:
                _require(setting.name, value, hints[setting.name])

    def prepare(self, dataset: Dataset) -> Self:
        """Learn what all the words share. After it, words are independent."""
        return self

    def fit(self, uses: Uses) -> Self:
        """Induce and describe the senses of `uses`."""
        self.check()
        if not len(uses):
            raise WsiError(f"There is no use of {uses.word!r} to cluster.")
        self.senses_ = describe(uses, self._induce(uses))
        self.labels_ = self.senses_.labels
        self.n_senses_ = self.senses_.n_senses
        return self

    def fit_predict(self, uses: Uses) -> NDArray[np.intp]:
        """The sense of each use, from 0 for the most frequent."""
        return self.fit(uses).labels_

    def _induce(self, uses: Uses) -> Senses:
        raise NotImplementedError


def _require(name: str, value: object, declared: Any) -> None:
    from pydantic import ValidationError  # a default run is spared this import

    try:
        _validator(declared)(value.item() if isinstance(value, np.generic) else value)
    except ValidationError as error:
        wanted = error.errors()[0]["msg"].removeprefix("Input should be ")
        raise WsiError(f"{name} must be {wanted}, not {value!r}.") from None


@cache
def _validator(declared: Any) -> Callable[[object], object]:
    from pydantic import ConfigDict, TypeAdapter

    config = ConfigDict(strict=True, allow_inf_nan=False, arbitrary_types_allowed=True)
    return TypeAdapter(declared, config=config).validate_python
