"""Marking duplicates across partitions: texts meet by key, and meet no others."""

from collections.abc import Iterator

import pyarrow as pa
from pyspark.sql import DataFrame, Window, functions
from pyspark.sql.types import LongType, StructField, StructType

from wenheng.core.errors import InputError
from wenheng.similarity.distinct import collapse
from wenheng.similarity.duplicates.form_kernels import NO_TERMS
from wenheng.similarity.duplicates.forms import KeptForms, form_keys, forms_of
from wenheng.spark.tasks import check_new_columns, named_column, text_column
from wenheng.text.batch import as_list

# The marks' columns while they are joined to the frame.
_ID, _ORIGINAL, _SIZE = "_wenheng_id", "_wenheng_original", "_wenheng_size"


def mark_duplicates(
    df: DataFrame, column: str = "text", *, id_column: str = "id", prefix: str = ""
) -> DataFrame:
    """Add `duplicate_of` and `group_size`, as `find_duplicates` marks the rows in their order.

    `duplicate_of` is the id of the row that this one repeats, or null if it stays. Every row needs
    an id of its own, which is checked at once. The result comes in no particular order.
    """
    texts, ids = text_column(df, column), named_column(df, id_column, "id_column")
    original, size = f"{prefix}duplicate_of", f"{prefix}group_size"
    check_new_columns(df, [original, size], "prefix")
    _check_ids(df.select(ids.alias("id")), id_column)

    # Spark may number the rows differently each time that it reads them. So they are numbered only
    # here, and the marks go back to them by id.
    rows = df.select(
        ids.alias("id"),
        texts.alias("text"),
        functions.monotonically_increasing_id().alias("position"),
    )
    # The window brings each key's rows into one partition, and only those that repeat go on.
    repeated = (
        rows.mapInArrow(_with_keys, _and_long(rows, "key"))
        .withColumn("holders", functions.count("*").over(Window.partitionBy("key")))
        .where("holders > 1")
        .drop("holders")
        .sortWithinPartitions("key", "position")
    )
    placed = repeated.mapInArrow(_first_equals, _and_long(rows.drop("text"), "first"))
    group = Window.partitionBy("first")
    marks = placed.select(
        functions.col("id").alias(_ID),
        functions.when(
            functions.col("position") > functions.col("first"),
            functions.min_by("id", "position").over(group),
        ).alias(_ORIGINAL),
        functions.count("*").over(group).alias(_SIZE),
    )
    return (
        df.join(marks, ids == marks[_ID], "left")
        .withColumns(
            {original: marks[_ORIGINAL], size: functions.coalesce(_SIZE, functions.lit(1))}
        )
        .drop(*marks.columns)
    )


def _check_ids(ids: DataFrame, name: str) -> None:
    """A row with another's id would get that one's mark, and might be dropped for it."""
    counts = ids.groupBy("id").count()
    if bad := counts.where("count > 1 OR id IS NULL").first():
        if bad.id is None:
            raise InputError("the column {name!r} lacks an id in some rows", name=name)
        raise InputError(
            "the column {name!r} has the id {id!r} more than once", name=name, id=bad.id
        )


def _and_long(df: DataFrame, name: str) -> StructType:
    return StructType([*df.schema, StructField(name, LongType())])


def _with_keys(batches: Iterator[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
    """Texts with no terms repeat nothing, and are left out."""
    for batch in batches:
        distinct, _, row_of = collapse(as_list(batch["text"]))
        keys = form_keys(distinct)[row_of]
        yield batch.append_column("key", pa.array(keys)).filter(keys != NO_TERMS)


def _first_equals(batches: Iterator[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
    """The rows come by key and then by position. A key's may fill any number of batches."""
    kept, kept_key = KeptForms(), NO_TERMS
    for batch in batches:
        distinct, rows, row_of = collapse(as_list(batch["text"]))
        keys, firsts = (batch[name].to_numpy()[rows] for name in ("key", "position"))
        for row, form in enumerate(forms_of(distinct)):
            if keys[row] != kept_key:
                kept, kept_key = KeptForms(), keys[row]
            firsts[row] = kept.first_equal(form, firsts[row])
        yield batch.select(["id", "position"]).append_column("first", pa.array(firsts[row_of]))
