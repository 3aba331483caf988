"""scikit-learn's estimator protocol, without the second that importing scikit-learn takes."""

import inspect
from abc import ABC, abstractmethod
from typing import Any, Self

from wenheng.core.errors import WenhengError, check_names
from wenheng.core.model_file import Stored


def not_fitted(problem: str) -> WenhengError:
    from wenheng.core.not_fitted import NotFittedError

    return NotFittedError(problem, advice="call fit first")


class Estimator(ABC):
    """Parameters are the constructor's arguments, kept unchanged under their own names."""

    @abstractmethod
    def __sklearn_is_fitted__(self) -> bool: ...

    @abstractmethod
    def _to_stored(self) -> Stored:
        """All that was fitted, and arguments that name no file."""

    @abstractmethod
    def _restore(self, stored: Stored) -> dict[str, Any]:
        """Take over a stored fit. Returns the arguments that it was made with."""

    def __getstate__(self) -> dict[str, Any]:
        stored = tuple(self._to_stored()) if self.__sklearn_is_fitted__() else None
        return {"parameters": self.get_params(), "stored": stored}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state["parameters"])
        if state["stored"]:
            self._restore(Stored(*state["stored"]))

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        return {name: getattr(self, name) for name in inspect.signature(type(self)).parameters}

    def set_params(self, **params: Any) -> Self:
        check_names(type(self).__name__, params, self.get_params())
        for name, value in params.items():
            setattr(self, name, value)
        return self

    def __repr__(self) -> str:
        defaults = inspect.signature(type(self)).parameters
        changed = (
            f"{name}={value!r:.60}"
            for name, value in self.get_params().items()
            if value is not defaults[name].default and repr(value) != repr(defaults[name].default)
        )
        return f"{type(self).__name__}({', '.join(changed)})"

    def __sklearn_tags__(self) -> Any:
        from sklearn.utils import InputTags, Tags, TargetTags

        takes_texts = InputTags(one_d_array=True, two_d_array=False, string=True)
        return Tags(None, TargetTags(required=False), input_tags=takes_texts)
