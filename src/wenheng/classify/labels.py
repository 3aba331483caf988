"""Labels as class numbers, and the folds that rows are held out in."""

from collections.abc import Iterable
from typing import Any

import numpy as np

from wenheng.core.arrays import Array
from wenheng.core.columns import check_ordered, in_order, is_missing
from wenheng.core.errors import InputError
from wenheng.text.batch import Texts, as_list

Labels = Iterable[Any]

NONE = -1
"""The class number of a row that is none of the classes."""
NEVER_HELD_OUT = -1


def labelled_texts(texts: Texts, labels: Labels) -> tuple[list[str], list[Any]]:
    """Lists of the texts and of plain Python labels. A missing label becomes None."""
    check_ordered(texts, "texts")
    texts, values = as_list(texts), list(in_order(labels, "labels"))
    if len(values) != len(texts):
        raise InputError(
            f"there are {len(texts):,} texts and {len(values):,} labels; give one each"
        )
    return texts, values if set(map(type, values)) <= {str, int} else list(map(_plain, values))


def encode(labels: list[Any]) -> tuple[Array, Array]:
    """The sorted classes, and each label's int32 position among them, or NONE."""
    distinct = set(labels) - {None}
    if len({isinstance(label, str) for label in distinct}) > 1:
        raise InputError("the labels mix strings and numbers; convert them to one kind")
    classes = sorted(distinct)
    numbers = {label: number for number, label in enumerate(classes)} | {None: NONE}
    return class_array(classes), np.fromiter(map(numbers.get, labels), np.int32, len(labels))


def class_array(classes: list[Any]) -> Array:
    """Strings stay Python strings, so that a long label does not pad every prediction.

    So do numbers that NumPy would round, as it does a 64-bit hash beside a negative one.
    """
    if any(isinstance(label, str) for label in classes) or np.array(classes).tolist() != classes:
        return np.array(classes, object)
    return np.array(classes)


def assign_folds(texts: list[str], codes: Array, fold_count: int) -> Array:
    """Deal each class's distinct texts over the folds. Identical texts share a fold.

    The only text of a class is NEVER_HELD_OUT: without it, there would be no such class to find.
    """
    fold_count = min(fold_count, max(len(texts), 2))
    seen: dict[str, int] = {}
    firsts = np.fromiter(map(seen.setdefault, map(str.strip, texts), range(len(texts))), np.int64)
    leaders = np.random.default_rng(0).permutation(np.flatnonzero(firsts == np.arange(len(texts))))
    leaders = leaders[np.argsort(codes[leaders], kind="stable")]
    folds = np.empty(len(texts), np.int64)
    folds[leaders] = np.arange(len(leaders)) % fold_count
    # Copies of one text may disagree on its class, so a class is counted over all of its rows.
    places = np.zeros((codes.max() + 2, fold_count), np.bool_)
    places[codes, folds[firsts]] = True
    folds[firsts[places.sum(axis=1)[codes] == 1]] = NEVER_HELD_OUT
    assigned: Array = folds[firsts]
    return assigned


def _plain(label: object) -> Any:
    if isinstance(label, np.generic):
        label = label.item()
    if is_missing(label):
        return None
    if isinstance(label, float):  # A column of integers turns to floats once one is missing.
        return int(label) if label.is_integer() else label
    if isinstance(label, str | int):
        return label
    raise InputError(f"a label is one string or number, not {type(label).__name__} {label!r:.40}")
