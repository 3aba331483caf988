"""`Weighting`: every tf, idf and norm formula, for every job."""

from __future__ import annotations

import math
from collections.abc import Iterable
from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from wenheng.core.arrays import Array
from wenheng.core.errors import InputError, check_choice
from wenheng.vectors import weighting_kernels as kernels

if TYPE_CHECKING:
    from scipy.sparse import csr_matrix

# In the order of the numbers in `weighting_kernels`.
TF_SCHEMES = ("raw", "relative", "log", "binary", "augmented", "bm25")
IDF_SCHEMES = ("smooth", "plain", "plain+1", "probabilistic", "bm25", "none")
NORMS = {"l2": kernels.L2, "l1": kernels.L1, "none": kernels.NO_NORM, None: kernels.NO_NORM}


class Rows(NamedTuple):
    """Sparse rows in CSR form: int64 offsets, int32 columns in no order, and their values."""

    offsets: Array
    columns: Array
    values: Array

    @classmethod
    def stack(cls, parts: Iterable[Rows], capacity: int = 0, dtype: str = "float64") -> Rows:
        """One after another. Given the `capacity` in entries, no part is held once it is copied."""
        if not capacity:
            parts = list(parts)
            capacity = sum(len(part.columns) for part in parts)
        offsets = [np.zeros(1, np.int64)]
        columns, values = np.empty(capacity, np.int32), np.empty(capacity, dtype)
        filled = 0
        for part in parts:
            end = filled + len(part.columns)
            columns[filled:end], values[filled:end] = part.columns, part.values
            offsets.append(part.offsets[1:] + filled)
            filled = end
        return cls(np.concatenate(offsets), columns[:filled], values[:filled])

    def select(self, kept: Array, width: int) -> Rows:
        """With the `kept` columns alone, numbered in that order."""
        columns = column_numbers(kept, width).take(self.columns)
        entries = np.flatnonzero(columns >= 0)
        return Rows(np.searchsorted(entries, self.offsets), columns[entries], self.values[entries])

    def to_csr(self, width: int) -> csr_matrix:
        from scipy.sparse import csr_matrix

        shape = (len(self.offsets) - 1, width)
        return csr_matrix((self.values, self.columns, self.offsets), shape)


def column_numbers(kept: Array, width: int) -> Array:
    """Each column's place among the `kept`, or -1. A last -1 serves unknown features."""
    numbers = np.full(width + 1, -1, np.int32)
    numbers[kept] = np.arange(len(kept))
    return numbers


@dataclass(frozen=True)
class Weighting:
    """A term's weight is tf times idf, and each text's weights are then divided by their norm.

    For a term that occurs c times in a text of n terms, and in df of N texts, with logarithms in
    `base`:

        tf    raw            c
              relative       c / n
              log            1 + log(c)
              binary         1
              augmented      0.5 + 0.5 c / (the largest c among the text's known terms)
              bm25           c (k1 + 1) / (c + k1 (1 - b + b n / mean n))
        idf   smooth         1 + log((1 + N) / (1 + df))     scikit-learn's default
              plain          log(N / df)                     the textbook's, and gensim's in base 2
              plain+1        1 + log(N / df)                 scikit-learn's smooth_idf=False
              probabilistic  max(0, log((N - df) / df))
              bm25           log(1 + (N - df + 0.5) / (df + 0.5))
              none           1

    Unlike "plain", the default never gives zero to a term that every text has.
    """

    tf: str = "raw"
    idf: str | None = "smooth"
    norm: str | None = "l2"
    base: float = math.e
    k1: float = 1.2
    b: float = 0.75

    def __post_init__(self) -> None:
        check_choice("tf", self.tf, TF_SCHEMES)
        check_choice("idf", self.idf or "none", IDF_SCHEMES)
        check_choice("norm", self.norm, NORMS)
        if not (isinstance(self.base, int | float) and 1 < self.base < math.inf):
            raise InputError(
                "is {value!r}; it must be a number above 1", value=self.base, about="base"
            )
        if not (0 <= self.k1 < math.inf and 0 <= self.b <= 1):
            raise InputError(
                "BM25 needs k1 from 0 up and b from 0 to 1, not {k1}, {b}", k1=self.k1, b=self.b
            )

    def idf_of(self, df: Array, text_count: int) -> Array:
        """The float64 idf of each df. Where a formula divides by df, 0 counts as 1."""
        if self.idf in (None, "none"):
            return np.ones(len(df))
        if self.idf == "smooth":
            ratio = (1 + text_count) / (1 + df)
        elif self.idf == "bm25":
            ratio = kernels.bm25_idf_ratio.py_func(df, text_count)  # type: ignore[attr-defined]
        elif self.idf == "probabilistic":
            ratio = np.maximum((text_count - df) / np.maximum(df, 1), 1)
        else:
            ratio = max(text_count, 1) / np.maximum(df, 1)
        idf: Array = np.log(ratio) / math.log(self.base) + (self.idf in ("smooth", "plain+1"))
        return idf

    def weigh(self, counts: Rows, idf: Array, mean_length: float = 1.0) -> Rows:
        """Weigh rows of int32 counts, given each column's float64 `idf`.

        An entry with a negative column counts towards its text's length and is then dropped, as
        are weights of zero. Only BM25 reads `mean_length`.
        """
        formula = kernels.Formula(
            TF_SCHEMES.index(self.tf),
            NORMS[self.norm],
            math.log(self.base),
            float(self.k1),
            float(self.b),
        )
        return Rows(*kernels.weigh_rows(*counts, idf, formula, float(mean_length)))
