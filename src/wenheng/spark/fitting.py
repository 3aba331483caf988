"""Fitting across partitions: each counts its own texts, and Spark sums and prunes the counts."""

from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np
import pyarrow as pa
from pyspark import TaskContext
from pyspark.sql import DataFrame, functions
from pyspark.sql.pandas.types import from_arrow_schema

from wenheng.core.errors import InputError, check_names
from wenheng.spark.tasks import ship, task_cores, text_column
from wenheng.text.analyzer import Analyzer
from wenheng.vectors.bag import Features
from wenheng.vectors.idf_table import IdfTable
from wenheng.vectors.vectorizer import Vectorizer
from wenheng.vectors.vocabulary import Vocabulary
from wenheng.vectors.vocabulary_arrow import IDENTITY, SCHEMA, from_table, to_table

# A task hands over its counts when it holds this many features, which bounds its memory.
MAX_TASK_FEATURES = 2_000_000
# The key of a row that carries the numbers of texts and of occurrences. No feature's is negative.
_SUMS = -1
# A feature's `place` is its partition above its order of appearance there.
_PARTITION_SHIFT = 40
_COUNTS = SCHEMA.append(pa.field("place", pa.int64()))


def fit_vectorizer(
    df: DataFrame, column: str = "text", *, min_df: float = 2, **options: Any
) -> Vectorizer:
    """`Vectorizer(min_df=min_df, **options).fit` on the frame's rows, in their order.

    Only the features that pass `min_df`, `max_df` and `max_features` reach the driver.
    """
    check_names("fit_vectorizer", options, Vectorizer().get_params())
    vectorizer = Vectorizer(min_df=min_df, **options)

    def count(features: Features) -> Vocabulary:
        if not len(vocabulary := _count(df, column, features, vectorizer)):
            raise InputError("there are no terms to count: the texts, min_df and max_df leave none")
        return vocabulary

    return vectorizer.fit_counts(count)


def fit_idf(
    df: DataFrame, column: str = "text", *, min_df: int = 2, analyzer: Analyzer | None = None
) -> IdfTable:
    """`IdfTable().update` on the frame. Terms in fewer than `min_df` texts count as unseen."""
    table = IdfTable(analyzer=analyzer)
    return table.merge(_count(df, column, table.features, Vectorizer(min_df=min_df)))


def _count(df: DataFrame, column: str, features: Features, limits: Vectorizer) -> Vocabulary:
    limits.df_limits(1)  # So that a bad limit fails before the work.
    texts = df.select(text_column(df, column))
    count_partition = partial(_count_partition, ship(df, features), MAX_TASK_FEATURES)
    merged = (
        texts.mapInArrow(count_partition, from_arrow_schema(_COUNTS))
        .groupBy(*IDENTITY)
        .agg(
            functions.min_by("spelling", "place").alias("spelling"),
            functions.sum("df").alias("df"),
            functions.sum("total").alias("total"),
            functions.min("place").alias("place"),
        )
        .persist()
    )
    try:
        sums = merged.where(merged["key"] == _SUMS).select("df", "total").collect()
        text_count, occurrences = sums[0] if sums else (0, 0)
        kept = merged.where(merged["key"] != _SUMS)
        kept = kept.where(merged["df"].between(*limits.df_limits(text_count)))
        if limits.max_features is not None:
            kept = kept.orderBy(merged["total"].desc(), "place").limit(int(limits.max_features))
        return from_table(
            features.lexicon, kept.toArrow().sort_by("place"), text_count, occurrences
        )
    finally:
        merged.unpersist()


def _count_partition(
    shipped: Any, max_features: int, batches: Iterator[pa.RecordBatch]
) -> Iterator[pa.RecordBatch]:
    features = shipped.value
    vocabulary = Vocabulary(features.lexicon)
    place = TaskContext.get().partitionId() << _PARTITION_SHIFT
    for batch in batches:
        with task_cores():
            for bag in features.bags(batch.column(0)):
                vocabulary.add(bag)
        if len(vocabulary) >= max_features:
            yield from _rows(vocabulary, place)
            place, vocabulary = place + len(vocabulary), Vocabulary(features.lexicon)
    yield from _rows(vocabulary, place)


def _rows(vocabulary: Vocabulary, place: int) -> Iterator[pa.RecordBatch]:
    places = pa.array(place + np.arange(len(vocabulary)))
    yield from to_table(vocabulary).append_column("place", places).to_batches(100_000)
    sums = {"key": _SUMS, "df": vocabulary.text_count, "total": vocabulary.occurrences}
    yield pa.RecordBatch.from_pylist([sums], _COUNTS)
