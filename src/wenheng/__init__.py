"""Keywords, similarity and classification for Chinese and English text.

Names load on first use, so that importing the package costs nothing.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from wenheng.errors import WenhengError as WenhengError

if TYPE_CHECKING:
    from wenheng.text.analyzer import Analyzer as Analyzer
    from wenheng.text.analyzer import segment as segment
    from wenheng.vectors.vectorizer import Vectorizer as Vectorizer

__version__ = "0.1.0"

_HOMES = {
    "Analyzer": "text.analyzer",
    "segment": "text.analyzer",
    "Vectorizer": "vectors.vectorizer",
}
__all__ = ["WenhengError", *_HOMES]  # noqa: PLE0604


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'wenheng' has no attribute {name!r}")
    value = globals()[name] = getattr(import_module(f"wenheng.{_HOMES[name]}"), name)
    return value


def __dir__() -> list[str]:
    return sorted(__all__)
