"""The same engine on Spark: each task runs the library on its Arrow batches."""

from importlib.util import find_spec

from wenheng.errors import MissingExtraError

if find_spec("pyspark") is None:
    raise MissingExtraError("wenheng.spark", "spark")

from wenheng.spark.columns import classify, keywords, vectorize
from wenheng.spark.fitting import fit_idf, fit_vectorizer

__all__ = ["classify", "fit_idf", "fit_vectorizer", "keywords", "vectorize"]
