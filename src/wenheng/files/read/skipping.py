"""Warnings about input that was skipped."""

from wenheng.core.errors import WenhengError
from wenheng.core.messages import tr


class SkippedWarning(UserWarning):
    """Part of the input was skipped. `error` says which, and why."""

    def __init__(self, error: WenhengError) -> None:
        super().__init__(error)
        self.error = error

    def __str__(self) -> str:
        return tr("skipped {problem}", problem=self.error)


class UnreadableFileWarning(SkippedWarning):
    """One file among several could not be read."""
