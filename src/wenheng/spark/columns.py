"""Adding results to a frame, row by row."""

from functools import partial

import numpy as np
import pyarrow as pa
from pyspark.ml.linalg import VectorUDT
from pyspark.sql import DataFrame
from pyspark.sql.functions import array, explode
from pyspark.sql.pandas.types import from_arrow_type

from wenheng.classify import BaseClassifier
from wenheng.core.errors import InputError, check_type
from wenheng.keywords import KeywordExtractor
from wenheng.spark.tasks import check_new_columns, computed, text_column
from wenheng.vectors.vectorizer import Vectorizer

_KEYWORDS = pa.list_(pa.struct({"text": pa.string(), "score": pa.float64()}))


def classify(
    df: DataFrame, classifier: BaseClassifier, column: str = "text", *, prefix: str = ""
) -> DataFrame:
    """Add `label` and `confidence`, as `classifier.classify` gives them, named after `prefix`."""
    if not isinstance(classifier, BaseClassifier):
        raise InputError("expected a fitted classifier, not {value!r:.40}", value=classifier)
    labels = pa.array(classifier.classes_.tolist())
    result_type = pa.struct({"label": labels.type, "confidence": pa.float64()})
    check_new_columns(df, [prefix + field.name for field in result_type], "prefix")
    result = computed(df, column, classifier, _classify, from_arrow_type(result_type))
    return df.withColumns({prefix + field.name: result[field.name] for field in result_type})


def keywords(
    df: DataFrame,
    extractor: KeywordExtractor | None = None,
    column: str = "text",
    *,
    top: int = 10,
    output: str = "keywords",
) -> DataFrame:
    """Add an array of each text's keywords, each a struct of `text` and `score`."""
    check_type("extractor", extractor, KeywordExtractor)
    extractor = extractor or KeywordExtractor()
    extractor.extract([], top=top)  # So that a bad option fails here, not in every task.
    check_new_columns(df, [output], "output")
    work = partial(_keywords, top=top)
    return df.withColumn(output, computed(df, column, extractor, work, from_arrow_type(_KEYWORDS)))


def vectorize(
    df: DataFrame, vectorizer: Vectorizer, column: str = "text", *, output: str = "features"
) -> DataFrame:
    """Add each text's row of `vectorizer.transform`, as a sparse vector of Spark ML."""
    if not isinstance(vectorizer, Vectorizer):
        raise InputError("expected a fitted Vectorizer, not {value!r:.40}", value=vectorizer)
    check_new_columns(df, [output], "output")
    # Spark 4.3 cannot add vectors straight to a columnar scan, such as Parquet's. Exploding an
    # array of one puts a row-based step between, and keeps the partitions and filter pushdown.
    rows = df.withColumn(output, explode(array(text_column(df, column))))
    # Spark ML reads the width here, and would otherwise run a job to find it.
    width = {"ml_attr": {"num_attrs": len(vectorizer.idf_)}}
    vectors = computed(rows, output, vectorizer, _vectorize, VectorUDT())
    return rows.withColumn(output, vectors.alias(output, metadata=width))


def _classify(classifier: BaseClassifier, texts: pa.Array) -> pa.Array:
    decisions = classifier.decide(texts)
    best = pa.array(decisions.best, mask=~decisions.labelled)
    labels = pa.array(classifier.classes_.tolist()).take(best)
    confidence = pa.array(decisions.confidence, pa.float64())
    return pa.StructArray.from_arrays([labels, confidence], ["label", "confidence"])


def _keywords(extractor: KeywordExtractor, texts: pa.Array, top: int) -> pa.Array:
    found = extractor.extract(texts, top=top)
    return pa.array([[(word.text, word.score) for word in row] for row in found], _KEYWORDS)


def _vectorize(vectorizer: Vectorizer, texts: pa.Array) -> pa.Array:
    matrix = vectorizer.transform(texts)
    matrix.sort_indices()
    rows, width = matrix.shape
    fields = {
        "type": np.zeros(rows, np.int8),  # Spark's mark for a sparse vector.
        "size": np.full(rows, width, np.int32),
        "indices": pa.ListArray.from_arrays(matrix.indptr, matrix.indices),
        "values": pa.ListArray.from_arrays(matrix.indptr, matrix.data),
    }
    return pa.StructArray.from_arrays(list(fields.values()), list(fields))
