"""The service's own errors. No message holds a secret, so any may be shown or logged."""

from wenheng.core.errors import WenhengError


class NotFoundError(WenhengError):
    """No such item, subscription, feed or judgement."""


class TooLargeError(WenhengError):
    """Input past one of the stated limits."""


class RemoteError(WenhengError):
    """A feed or a destination that could not be reached, or whose answer is of no use."""
