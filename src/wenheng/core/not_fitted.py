"""Apart from the other errors, since it loads scikit-learn. Import it only to raise it."""

from sklearn import exceptions

from wenheng.core.errors import WenhengError


class NotFittedError(WenhengError, exceptions.NotFittedError):  # type: ignore[misc]
    """A model was used before `fit`. Catching scikit-learn's error of this name catches it too."""
