"""The service's own errors. No message holds a secret, so any may be shown or logged."""

from wenheng.core.errors import WenhengError


class RemoteError(WenhengError):
    """A feed or a destination that could not be reached, or whose answer is of no use."""


class ConflictError(WenhengError):
    """A judgement of something that another reviewer has changed meanwhile."""
