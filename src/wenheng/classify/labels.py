"""Labels as class numbers, and the folds that rows are held out in."""

import ast
import re
from collections import Counter
from collections.abc import Iterable, Mapping
from contextlib import suppress
from typing import Any

import numpy as np

from wenheng.classify.weights import Weights, sparse
from wenheng.core.arrays import Array, offsets_of
from wenheng.core.columns import check_ordered, in_order, is_missing
from wenheng.core.errors import InputError
from wenheng.text.batch import Texts, as_list
from wenheng.vectors.weighting import Rows

Labels = Iterable[Any]

NONE = -1
"""The class number of a row that is none of the classes."""
NEVER_HELD_OUT = -1
_SEPARATORS = re.compile(r"[,，;；、|\n]")
# A list that was written into a cell: by JSON, by Python, or without commas by NumPy.
_ITEM = re.compile(r"""'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*"|-?\d+(?!\d)""")
_WRITTEN_LIST = re.compile(rf"[\[({{]\s*(?:(?:{_ITEM.pattern})[,\s]*)*[\])}}]")
# What else people put between labels. Underscores, dots and hyphens hold names together.
_OTHER_SEPARATOR = re.compile(r"[^\w.\-]")


def labelled_texts(
    texts: Texts, labels: Labels, several: bool = False
) -> tuple[list[str], list[Any]]:
    """Lists of the texts and of plain Python labels. A missing label becomes None.

    With `several`, each text has a list of labels.
    """
    check_ordered(texts, "texts")
    texts, values = as_list(texts), list(in_order(labels, "labels"))
    if len(values) != len(texts):
        raise InputError(
            "there are {texts:,} texts and {values:,} labels; give one each",
            texts=len(texts),
            values=len(values),
        )
    if several:
        return texts, list(map(_label_list, values))
    return texts, values if set(map(type, values)) <= {str, int} else list(map(_plain, values))


def encode(labels: list[Any]) -> tuple[Array, Array]:
    """The sorted classes, and each label's int32 position among them, or NONE."""
    distinct = set(labels) - {None}
    if len({isinstance(label, str) for label in distinct}) > 1:
        raise InputError("the labels mix strings and numbers; convert them to one kind")
    classes = sorted(distinct)
    numbers = {label: number for number, label in enumerate(classes)} | {None: NONE}
    return class_array(classes), np.fromiter(map(numbers.get, labels), np.int32, len(labels))


def encode_lists(lists: list[list[Any]]) -> tuple[Array, Weights]:
    """The sorted classes, and a sparse array that marks those of each list."""
    classes, codes = encode([label for labels in lists for label in labels])
    offsets = offsets_of(np.fromiter(map(len, lists), np.int64))
    return classes, sparse(Rows(offsets, codes, np.ones(len(codes), np.bool_)), len(classes))


def rarest_labels(marks: Weights) -> Array:
    """Each row's rarest class, or NONE. Folds that go by it spread every class."""
    rows, codes = marks.nonzero()
    order = np.lexsort((codes, np.bincount(codes)[codes], rows))
    marked, firsts = np.unique(rows[order], return_index=True)
    rarest = np.full(marks.shape[0], NONE)
    rarest[marked] = codes[order][firsts]
    return rarest


def split_labels(cell: str) -> list[str]:
    """The labels of a cell such as 价格,服务 or ['价格', '服务']."""
    parts = _SEPARATORS.split(cell)
    if _WRITTEN_LIST.fullmatch(cell.strip()):
        with suppress(SyntaxError, ValueError):  # Then it only looked like a list.
            parts = [str(ast.literal_eval(item)) for item in _ITEM.findall(cell)]
    return list(dict.fromkeys(filter(None, map(str.strip, parts))))


def other_separator(labels: Iterable[str]) -> str | None:
    """A mark, such as a slash or a space, at which these labels are evidently several.

    They then have fewer parts than there are labels, and some label is made of parts that can each
    come first and last. The levels of 体育/足球 cannot, and nor can the words of "very good".
    """
    distinct, found = set(labels), []
    for mark in set(_OTHER_SEPARATOR.findall("".join(distinct))):
        rows = [parts for label in distinct if (parts := split_at(label, mark))]
        free = {parts[0] for parts in rows} & {parts[-1] for parts in rows}
        count = len({part for parts in rows for part in parts})
        if count < len(distinct) and any(parts[1:] and free.issuperset(parts) for parts in rows):
            # Of the marks in "a / b", the space leaves the slash as one more part.
            found.append((count, mark))
    return min(found)[1] if found else None


def split_at(label: str, mark: str) -> list[str]:
    return list(filter(None, map(str.strip, label.split(mark))))


def joined_labels(labels: Iterable[Any]) -> str | None:
    """A label that is surely several, since a part of it is in another label too."""
    parts = {label: split_labels(label) for label in labels if isinstance(label, str)}
    uses = Counter(part for each in parts.values() for part in each)
    joined = (
        label for label, each in parts.items() if each[1:] and max(map(uses.__getitem__, each)) > 1
    )
    if mark := other_separator(parts):
        return next(label for label in parts if split_at(label, mark)[1:])
    return next(joined, None)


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


def _label_list(row: object) -> list[Any]:
    if isinstance(row, str):
        return split_labels(row)
    if isinstance(row, Mapping):
        raise InputError("a text's labels are a list, not {row!r:.40}", row=row)
    labels = list(map(_plain, row if isinstance(row, Iterable) else [row]))
    if len(labels) > 2 and set(labels) <= {0, 1}:
        raise InputError(
            "{labels!r:.40} marks columns; give each text the list of its own labels", labels=labels
        )
    return [label for label in dict.fromkeys(labels) if label not in (None, "")]


def _plain(label: object) -> Any:
    if isinstance(label, np.generic):
        label = label.item()
    if is_missing(label):
        return None
    if isinstance(label, float):  # A column of integers turns to floats once one is missing.
        return int(label) if label.is_integer() else label
    if isinstance(label, str | int):
        return label
    raise InputError(
        "a label is one string or number, not {kind} {label!r:.40}",
        kind=type(label).__name__,
        label=label,
        advice="for a list of labels on each text, use {multi_label:=True}",
    )
