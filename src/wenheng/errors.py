"""Every error that the library raises on purpose."""

from collections.abc import Collection
from numbers import Integral


class WenhengError(Exception):
    """The base of them all. Its message is one line, fit to show to a user."""


class InputError(WenhengError, ValueError, TypeError):
    """An argument, a text or an input file that cannot be used as it is."""


class NotFittedError(WenhengError, ValueError, AttributeError):
    """A model was used before `fit`. Its bases are those of scikit-learn's error of this name."""


class StoredFileError(WenhengError):
    """A model, table, index or database that cannot be opened or written."""


class DamagedFileError(StoredFileError):
    """A stored file that is truncated or fails its checksum."""


class NewerFormatError(StoredFileError):
    """A stored file that a later release wrote."""


class MissingExtraError(WenhengError, ImportError):
    """A feature whose optional dependencies are not installed."""

    def __init__(self, feature: str, extra: str) -> None:
        super().__init__(
            f"{feature} needs the '{extra}' extra: in wenheng's folder, "
            f'run pip install ".[{extra}]"'
        )


class AnalysisVersionWarning(UserWarning):
    """A stored model was made under other segmentation or folding rules than today's."""


def check_choice(name: str, value: object, choices: Collection[object]) -> None:
    """Refuse an option's value unless it is one of `choices`."""
    if value not in tuple(choices):
        raise InputError(f"{name} is {value!r}; choose from {', '.join(map(repr, choices))}")


def check_count(name: str, value: object) -> None:
    """Refuse an option's value unless it is a whole number from 1 up."""
    if isinstance(value, bool) or not isinstance(value, (int, Integral)) or int(value) < 1:
        raise InputError(f"{name} is {value!r}; it must be a whole number from 1 up")
