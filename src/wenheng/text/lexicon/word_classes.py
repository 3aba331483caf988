"""jieba's word-class tags. The lexicon stores a word's position in this list."""

from collections.abc import Iterable

import numpy as np

from wenheng.core.arrays import Array
from wenheng.core.errors import check_choice

_TAGS = """
    x a ad ag an b c d df dg e f g h i j k l m mg mq n ng nr nrfg nrt ns nt nz o p q r rg rr rz
    s t tg u ud ug uj ul uv uz v vd vg vi vn vq y z zg
"""
WORD_CLASSES = tuple(_TAGS.split())
UNKNOWN_CLASS = WORD_CLASSES.index("x")
# The classes of a word in letters, and of a Han word that the lexicon lacks.
LATIN_CLASS, UNLISTED_CLASS = "eng", "nz"
CLASS_NAMES = (*WORD_CLASSES, LATIN_CLASS)


def class_mask(classes: Iterable[str]) -> Array:
    """Whether each of `CLASS_NAMES` is one of these, or a kind of one: "nr" is a kind of "n"."""
    is_many = isinstance(classes, Iterable) and not isinstance(classes, str)
    wanted = tuple(classes) if is_many else (str(classes),)
    for name in wanted or (None,):
        check_choice("word_classes", name, CLASS_NAMES)
    mask = np.array([name.startswith(wanted) for name in CLASS_NAMES])
    mask[-1] = LATIN_CLASS in wanted  # "eng" is no kind of "e", the interjections.
    return mask
