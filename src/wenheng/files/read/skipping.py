"""Warnings about input that was skipped."""

from collections.abc import Callable
from typing import ClassVar

from wenheng.core.errors import WenhengError


class SkippedWarning(UserWarning):
    """Part of the input was skipped. `error` says which, and why."""

    # The command swaps in its own wording while it runs.
    describe: ClassVar[Callable[[WenhengError], str]] = str

    def __init__(self, error: WenhengError) -> None:
        super().__init__(error)
        self.error = error

    def __str__(self) -> str:
        return f"skipped {SkippedWarning.describe(self.error)}"


class UnreadableFileWarning(SkippedWarning):
    """One file among several could not be read."""
