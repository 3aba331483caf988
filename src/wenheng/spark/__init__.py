"""The same engine on Spark: each task runs the library on its Arrow batches."""

from importlib.util import find_spec

from wenheng.core.errors import missing_extra

if find_spec("pyspark") is None:
    raise missing_extra("wenheng.spark", "spark")

from wenheng.spark.columns import classify, keywords, vectorize
from wenheng.spark.duplicates import mark_duplicates
from wenheng.spark.fitting import fit_idf, fit_vectorizer

__all__ = ["classify", "fit_idf", "fit_vectorizer", "keywords", "mark_duplicates", "vectorize"]
