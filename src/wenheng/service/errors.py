"""The service's own errors. No message holds a secret, so any may be shown or logged."""

import json
from collections.abc import Mapping
from typing import Any, NamedTuple

from wenheng.core.errors import WenhengError
from wenheng.core.messages import tr


class Reason(NamedTuple):
    """A message of the catalogue with its fields, kept apart so that each reader gets their own."""

    message: str
    fields: Mapping[str, object] = {}

    def __str__(self) -> str:
        return tr(self.message, **self.fields)

    def stored(self) -> str:
        return json.dumps(self)

    @classmethod
    def shown(cls, stored: str | None) -> str | None:
        return stored and str(cls(*json.loads(stored)))


class RemoteError(WenhengError):
    """A feed or a destination that could not be reached, or whose answer is of no use."""

    def __init__(self, message: str, /, **fields: Any) -> None:
        super().__init__(message, **fields)
        self.reason = Reason(message, fields)


class NoAnswerError(RemoteError):
    """The request may have arrived, and have been acted on."""


class ConflictError(WenhengError):
    """A judgement of something that another reviewer has changed meanwhile."""
