"""scikit-learn's convention for settings, without the second that importing it takes."""

import inspect
from typing import Any, Self


class Estimator:
    """Its settings are the arguments of its constructor, so `sklearn.clone` can copy it."""

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        """The settings by name. None holds another estimator, so `deep` changes nothing."""
        return {name: getattr(self, name) for name in sorted(self._defaults())}

    def set_params(self, **settings: Any) -> Self:
        """Change some settings."""
        for name, value in settings.items():
            setattr(self, name, value)
        return self

    def __repr__(self) -> str:
        defaults = self._defaults()
        changed = (f"{k}={v!r}" for k, v in self.get_params().items() if v != defaults[k])
        return f"{type(self).__name__}({', '.join(changed)})"

    def _defaults(self) -> dict[str, Any]:
        return {name: it.default for name, it in inspect.signature(type(self)).parameters.items()}
