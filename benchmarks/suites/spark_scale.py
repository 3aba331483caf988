"""Parquet to TF-IDF vectors on Spark, with `local[2]`."""

import os
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import rjieba
from pyspark.ml.feature import IDF, CountVectorizer
from pyspark.sql import DataFrame, SparkSession, functions

from benchmarks.corpora import Corpora
from benchmarks.measure import Line, run_once
from wenheng import Classifier
from wenheng import spark as on_spark

MEGABYTES = 500
FILES = 4


def run(corpora: Corpora) -> Iterator[Line]:
    os.environ.update(SPARK_LOCAL_IP="127.0.0.1", PYSPARK_PYTHON=sys.executable)
    settings = {"spark.driver.memory": "8g", "spark.sql.shuffle.partitions": FILES}
    settings |= {"spark.ui.enabled": False, "spark.ui.showConsoleProgress": False}
    builder = SparkSession.builder.master("local[2]").config(map=settings)
    with tempfile.TemporaryDirectory() as folder, builder.getOrCreate() as spark:
        spark.sparkContext.setLogLevel("ERROR")
        articles, size = _parquet(spark, Path(folder, "articles"), corpora.articles(), MEGABYTES)
        articles = articles.drop("id")
        for work in (_ours, _peer):
            work(articles.limit(500).repartition(2))
        ours, peer = (run_once(lambda work=work: work(articles)).seconds for work in (_ours, _peer))
        yield Line(
            f"fit and transform, {size:.0f} MB of articles",
            f"{ours:.1f} s",
            f"rjieba Arrow UDF + CountVectorizer + IDF: {peer:.1f} s",
            f"{peer / ours:.1f}x",
        )
        seconds = run_once(lambda: _drain(on_spark.keywords(articles))).seconds
        yield Line("keywords, the same articles", f"{seconds:.1f} s, {size / seconds:.0f} MB/s")
        yield from _headlines(spark, Path(folder, "headlines"), corpora)


def _headlines(spark: SparkSession, folder: Path, corpora: Corpora) -> Iterator[Line]:
    with_ids, _ = _parquet(spark, folder, corpora.headlines(4_000_000), 1)
    df = with_ids.drop("id")
    rows = df.count()
    training = "thucnews-titles/train"
    classifier = Classifier().fit(corpora.column(training), corpora.column(training, "label"))
    fitted = []
    before = _shuffled_bytes(spark)
    for name, work in (
        ("fit_vectorizer", lambda: fitted.append(on_spark.fit_vectorizer(df))),
        ("vectorize", lambda: _drain(on_spark.vectorize(df, fitted[0]))),
        ("classify", lambda: _drain(on_spark.classify(df, classifier))),
        ("keywords", lambda: _drain(on_spark.keywords(df, top=3))),
        ("mark_duplicates", lambda: _drain(on_spark.mark_duplicates(with_ids))),
    ):
        rate = rows / run_once(work).seconds
        shuffled, before = _shuffled_bytes(spark) - before, _shuffled_bytes(spark)
        yield Line(
            f"{name}, {rows:,} headlines in {df.rdd.getNumPartitions()} partitions",
            f"{rate:,.0f} rows/s, {shuffled / 1e6:.1f} MB shuffled",
        )


def _parquet(
    spark: SparkSession, folder: Path, texts: list[str], megabytes: int
) -> tuple[DataFrame, float]:
    """The texts, repeated up to at least this size, and their size."""
    column = pa.array(texts)
    size = column.buffers()[2].size / 1e6
    repeats = int(-(-megabytes // size))
    texts_column = pa.chunked_array([column] * repeats)
    table = pa.table({"id": np.arange(len(texts_column)), "text": texts_column})
    folder.mkdir()
    share = -(-len(table) // FILES)
    for number in range(FILES):
        pq.write_table(table.slice(number * share, share), folder / f"{number}.parquet")
    return spark.read.parquet(str(folder)), size * repeats


def _ours(df: DataFrame) -> None:
    _drain(on_spark.vectorize(df, on_spark.fit_vectorizer(df)).select("features"))


def _peer(df: DataFrame) -> None:
    def cut(texts: pa.Array) -> pa.Array:
        return pa.array([rjieba.cut(text) for text in texts.to_pylist()], pa.list_(pa.string()))

    # Cached, so that its three passes segment only once.
    words = df.select(functions.arrow_udf(cut, "array<string>")("text").alias("words")).persist()
    counter = CountVectorizer(inputCol="words", outputCol="counts", minDF=2).fit(words)
    counts = counter.transform(words).select("counts").persist()
    idf = IDF(inputCol="counts", outputCol="features").fit(counts)
    _drain(idf.transform(counts).select("features"))
    df.sparkSession.catalog.clearCache()


def _drain(df: DataFrame) -> None:
    df.write.format("noop").mode("overwrite").save()


def _shuffled_bytes(spark: SparkSession) -> int:
    context = spark.sparkContext._jsc.sc()
    context.listenerBus().waitUntilEmpty()
    return context.statusStore().executorList(True).head().totalShuffleWrite()
