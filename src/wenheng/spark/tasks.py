"""What every Spark job shares: the text column, the shipped model and the task's cores."""

from collections.abc import Callable
from contextlib import AbstractContextManager
from typing import Any, TypeVar

import pyarrow as pa
from pyspark import TaskContext
from pyspark.sql import Column, DataFrame, functions
from pyspark.sql.types import DataType, NullType, StringType

from wenheng.core.errors import InputError
from wenheng.core.threads import thread_limit

Model = TypeVar("Model")


def named_column(df: DataFrame, name: str, option: str) -> Column:
    if name not in df.columns:
        raise InputError(
            "there is no column {name!r}; pass {option}= one of {columns}",
            name=name,
            option=option,
            columns=df.columns,
        )
    # Quoted, since the name may hold a dot or a backtick.
    return functions.col("`" + name.replace("`", "``") + "`")


def text_column(df: DataFrame, name: str) -> Column:
    column, found = named_column(df, name, "column"), df.schema[name].dataType
    if not isinstance(found, StringType | NullType):
        raise InputError(
            "column {name!r} holds {kind}, not strings", name=name, kind=found.simpleString()
        )
    return column.cast("string")


def check_new_columns(df: DataFrame, names: list[str], option: str) -> None:
    """Spark would silently replace a column of the same name, in any letter case."""
    for name in names:
        if name.lower() in map(str.lower, df.columns):
            raise InputError(
                "the frame already has a column {name!r}; rename it or pass {option}=",
                name=name,
                option=option,
            )


def ship(df: DataFrame, model: object) -> Any:
    """A broadcast: each executor fetches it once, and each Python worker loads it once."""
    return df.sparkSession.sparkContext.broadcast(model)


def task_cores() -> AbstractContextManager[None]:
    """Keeps our threads to the cores that Spark gave this task."""
    return thread_limit(TaskContext.get().cpus())


def computed(
    df: DataFrame,
    column: str,
    model: Model,
    work: Callable[[Model, pa.Array], pa.Array],
    result_type: DataType,
) -> Column:
    """A column of `work(model, texts)`. Only the text column crosses into Python."""
    texts, shipped = text_column(df, column), ship(df, model)

    def wenheng(batch: pa.Array) -> pa.Array:
        with task_cores():
            return work(shipped.value, batch)

    return functions.arrow_udf(wenheng, result_type)(texts)
