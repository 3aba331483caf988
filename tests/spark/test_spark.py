import os
import shutil
import sys
from contextlib import contextmanager

import numpy as np
import pytest

pytest.importorskip("pyspark", reason="the spark extra is not installed")
if not (shutil.which("java") or os.environ.get("JAVA_HOME")):
    pytest.skip("Spark needs Java, which is not installed", allow_module_level=True)

import pyarrow as pa
from pyspark import SparkContext
from pyspark.ml.classification import NaiveBayes
from pyspark.sql import SparkSession
from pyspark.sql.types import StringType

from tests.similarity.test_keys import varied_reposts
from tests.test_docs import ROOT, examples, run_python
from wenheng import (
    Analyzer,
    Classifier,
    IdfTable,
    KeywordExtractor,
    Vectorizer,
    WeightSumClassifier,
    WenhengError,
    find_duplicates,
)
from wenheng import spark as on_spark
from wenheng.core.threads import thread_count
from wenheng.spark import fitting, tasks
from wenheng.vectors.keys import KIND_NAMES

pytestmark = pytest.mark.filterwarnings("ignore::FutureWarning")

SPORT = ["球队比赛获胜", "球隊晋级决赛", "The team wins games", "联赛球队夺冠 7"]
HOUSING = ["星澜云盘楼盘开盘", "楼盘房价上涨", "House prices rising", "星澜云盘房价 game"]
TEXTS = [*SPORT, None, *HOUSING, "", "！！！", *SPORT[:2], "Teams winning 7 楼盘"]
ANALYZER = Analyzer(["星澜云盘", "House prices"])


@contextmanager
def session(master, settings):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("SPARK_LOCAL_IP", "127.0.0.1")
        patch.setenv("PYSPARK_PYTHON", sys.executable)
        builder = SparkSession.builder.master(master).config(
            map={
                "spark.driver.host": "127.0.0.1",
                "spark.ui.enabled": False,
                "spark.sql.shuffle.partitions": 2,
                "spark.sql.execution.arrow.maxRecordsPerBatch": 3,
                **settings,
            }
        )
        with builder.getOrCreate() as spark:
            yield spark
        # The JVM keeps its first session's settings as system properties.
        for name in settings:
            SparkContext._jvm.System.clearProperty(name)


def frame(spark, partitions, column="text"):
    rows = spark.sparkContext.parallelize(list(enumerate(TEXTS)), partitions)
    return rows.toDF(f"id long, `{column}` string")


def assert_same_vectors(df, vectorizer, alone):
    assert list(vectorizer.get_feature_names_out()) == list(alone.get_feature_names_out())
    rows = on_spark.vectorize(df, vectorizer).collect()
    vectors = np.array([row.features.toArray() for row in rows])
    assert np.array_equal(vectors, alone.transform(TEXTS).toarray())


def assert_same_labels(df, classifier, **options):
    rows = on_spark.classify(df, classifier, **options).collect()
    expected = [(n, p.label, p.confidence) for n, p in enumerate(classifier.classify(TEXTS))]
    assert [(row.id, row.label, row.confidence) for row in rows] == expected


def assert_same_marks(spark, partitions):
    texts = varied_reposts(120)
    ids = [f"n{position}" for position in range(len(texts))]
    rows = spark.sparkContext.parallelize(list(zip(ids, texts, strict=True)), partitions)
    marked = on_spark.mark_duplicates(rows.toDF("id string, text string")).drop("text").collect()
    alone = find_duplicates(texts).to_table(ids=ids)
    assert sorted(map(tuple, marked)) == sorted(zip(*alone.values(), strict=True))


class TestLocal:
    @pytest.fixture(scope="class")
    @staticmethod
    def spark():
        with session("local[2]", {}) as spark:
            yield spark

    @pytest.mark.parametrize(
        ("partitions", "options"),
        [
            (1, {"min_df": 1}),
            (17, {"min_df": 2, "tf": "bm25", "stop_words": True}),
            (3, {"min_df": 1, "features": KIND_NAMES, "max_df": 0.3, "max_features": 90}),
        ],
    )
    def test_vectors_equal_one_machines(self, spark, partitions, options, monkeypatch):
        monkeypatch.setattr(fitting, "MAX_TASK_FEATURES", 12)
        df = frame(spark, partitions)
        fitted = on_spark.fit_vectorizer(df, analyzer=ANALYZER, **options)
        alone = Vectorizer(analyzer=ANALYZER, **options).fit(TEXTS)
        assert_same_vectors(df, fitted, alone)
        assert len(fitted._fitted().vocabulary) == len(alone.idf_), (
            "pruned terms reached the driver"
        )

    def test_vectors_from_parquet_feed_spark_ml(self, spark, tmp_path):
        rows = [(text, float(text in SPORT)) for text in SPORT + HOUSING]
        path = str(tmp_path / "rows")
        spark.createDataFrame(rows, "text string, label double").coalesce(1).write.parquet(path)
        settings = spark.conf.getAll
        df = spark.read.parquet(path)
        vectors = on_spark.vectorize(df, on_spark.fit_vectorizer(df, min_df=1))
        predicted = NaiveBayes().fit(vectors).transform(vectors).collect()
        assert [row.prediction for row in predicted] == [label for _, label in rows]
        assert spark.conf.getAll == settings
        assert vectors.columns == ["text", "label", "features"]
        assert vectors.schema["features"].metadata["ml_attr"]["num_attrs"] > 0
        plan = vectors.where("label = 1")._jdf.queryExecution().executedPlan().toString()
        assert "PushedFilters: [IsNotNull(label)" in plan

    @pytest.mark.parametrize(
        ("kind", "labels"), [(Classifier, ["体育", "房产"]), (WeightSumClassifier, [3, 7])]
    )
    def test_labels_equal_one_machines(self, spark, kind, labels):
        classifier = kind(analyzer=ANALYZER).fit(SPORT + HOUSING, np.repeat(labels, 4))
        assert_same_labels(frame(spark, 5, "正文.a"), classifier, column="正文.a")

    def test_idf_and_keywords_equal_one_machines(self, spark):
        df = frame(spark, 3)
        table = on_spark.fit_idf(df, min_df=1, analyzer=ANALYZER)
        alone = IdfTable(analyzer=ANALYZER).update(TEXTS)
        rows = on_spark.keywords(df, KeywordExtractor(idf=table), top=2).collect()
        expected = KeywordExtractor(idf=alone).extract(TEXTS, top=2)
        assert [list(map(tuple, row.keywords)) for row in rows] == [
            [(word.text, word.score) for word in words] for words in expected
        ]

    @pytest.mark.parametrize("partitions", [1, 7])
    def test_duplicates_equal_one_machines(self, spark, partitions):
        assert_same_marks(spark, partitions)

    def test_duplicates_follow_the_frames_order_under_any_names(self, spark):
        rows = [(1, "包邮到家", 9), (2, "包邮到家！", 3), (3, "猫", 5)]
        df = spark.createDataFrame(rows, "`编号.a` int, key string, position int")
        marked = on_spark.mark_duplicates(
            df.orderBy("position"), "key", id_column="编号.a", prefix="is."
        )
        assert marked.columns == [*df.columns, "is.duplicate_of", "is.group_size"]
        assert sorted(row[3:] for row in marked.collect() if row[0] != 2 and row[3]) == [(2, 2)]
        assert marked.where("`is.duplicate_of` IS NULL").count() == 2

    @pytest.mark.parametrize(("ids", "cause"), [([7, 7], "7 more than once"), ([7, None], "lacks")])
    def test_duplicates_need_an_id_for_each_row(self, spark, ids, cause):
        df = spark.createDataFrame(list(zip(ids, SPORT, strict=False)), "id long, text string")
        with pytest.raises(WenhengError, match=cause):
            on_spark.mark_duplicates(df)

    def test_the_manuals_example(self, spark):
        names = {}
        for _, code, _ in examples(ROOT / "docs" / "spark.md"):
            run_python(code.replace("examples/", f"{ROOT.as_posix()}/examples/"), names)
        assert {row.id for row in names["marked"].where("duplicate_of = 'h1'").collect()} == {
            "h2",
            "h7",
        }
        assert names["labelled"].where("id = 'n3'").first().label == "体育"

    def test_a_frame_with_no_rows(self, spark):
        df = spark.createDataFrame([], "text string")
        assert on_spark.keywords(df).collect() == []
        assert on_spark.fit_idf(df).text_count == 0
        assert on_spark.mark_duplicates(df.withColumn("id", df.text)).collect() == []
        with pytest.raises(WenhengError, match="no terms"):
            on_spark.fit_vectorizer(df)

    def test_mistakes_fail_on_the_driver(self, spark):
        df = frame(spark, 1)
        for call, cause in [
            (lambda: on_spark.keywords(df, column="body"), "no column 'body'"),
            (lambda: on_spark.keywords(df, column="id"), "bigint"),
            (lambda: on_spark.keywords(df, output="ID"), "already has"),
            (lambda: on_spark.keywords(df, top=0), "top"),
            (lambda: on_spark.mark_duplicates(df, id_column="url"), "pass id_column="),
            (lambda: on_spark.mark_duplicates(df.withColumn("group_size", df.id)), "already has"),
            (lambda: on_spark.vectorize(df, Vectorizer()), "not fitted"),
            (lambda: on_spark.classify(df, Classifier()), "not fitted"),
            (lambda: on_spark.classify(df, "topics.model"), "fitted classifier"),
            (lambda: on_spark.fit_vectorizer(df, tf="sqrt"), "choose from"),
        ]:
            with pytest.raises(WenhengError, match=cause):
                call()

    def test_a_worker_loads_a_model_once_and_keeps_to_its_cores(self, spark):
        def report(model, texts, threads=thread_count):
            import uuid

            load = model.setdefault("load", uuid.uuid4().hex)
            return pa.array([f"{os.getpid()} {load} {threads()}"] * len(texts))

        df = frame(spark, 14)
        rows = df.select(tasks.computed(df, "text", {}, report, StringType())).collect()
        workers, loads, threads = map(set, zip(*(row[0].split() for row in rows), strict=True))
        assert len(loads) == len(workers) < 14
        assert threads == {"1"}


def test_separate_executor_processes():
    from pyspark.find_spark_home import _find_spark_home

    settings = {"spark.executor.memory": "600m", "spark.executorEnv.SPARK_LOCAL_IP": "127.0.0.1"}
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("SPARK_HOME", _find_spark_home())
        with session("local-cluster[2,1,1024]", settings) as spark:
            df = frame(spark, 4)
            fitted = on_spark.fit_vectorizer(df, analyzer=ANALYZER)
            assert_same_vectors(df, fitted, Vectorizer(analyzer=ANALYZER, min_df=2).fit(TEXTS))
            assert_same_labels(df, Classifier().fit(SPORT + HOUSING, list("aaaabbbb")))
            assert_same_marks(spark, 4)
            executors = spark.sparkContext._jsc.sc().statusTracker().getExecutorInfos()
            assert len(executors) > 1
