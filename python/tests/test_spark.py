"""Spark, on a cluster of two executors that these tests start, gives what one machine gives."""

import os
import sys
from pathlib import Path

import numpy as np
import psutil
import pyspark
import pytest
from conftest import clusters_of
from pyspark.sql import SparkSession, functions

from newsclust import NewsClust, spark

FOOTER = "\nSign up for the Examplewire digest and never miss a story"


@pytest.fixture(scope="module")
def session(tmp_path_factory):
    scratch = tmp_path_factory.mktemp("spark")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("SPARK_LOCAL_IP", "127.0.0.1")
        patch.setenv("SPARK_HOME", str(Path(pyspark.__file__).parent))
        patch.setenv("PYSPARK_PYTHON", sys.executable)
        settings = {
            "spark.driver.host": "127.0.0.1",
            "spark.driver.bindAddress": "127.0.0.1",
            "spark.ui.enabled": False,
            "spark.ui.showConsoleProgress": False,
            "spark.local.dir": str(scratch),
            "spark.sql.warehouse.dir": str(scratch / "warehouse"),
            "spark.sql.shuffle.partitions": 2,
            "spark.scheduler.minRegisteredResourcesRatio": 1,
            "spark.locality.wait": 0,
        }
        with SparkSession.builder.master("local-cluster[2,1,1024]").config(map=settings).getOrCreate() as session:
            yield session


@pytest.fixture(scope="module")
def articles(spliced):
    """With missing and unusable texts among them, and a footer on a third."""
    texts = [text + FOOTER * (at % 3 == 0) for at, text in enumerate(spliced[0])]
    return [None, *texts[:700], "", None, "the of and", *texts[700:]]


@pytest.fixture(scope="module")
def start(articles):
    """A poor start, so that rows move for several iterations."""
    return [at // 7 % 5 if at < 70 else None for at in range(len(articles))]


def frame(session, texts, start, partitions):
    """Of 7 partitions, the first, the last and one between are empty."""
    rows = list(zip(range(len(texts)), texts, start, strict=True))
    used = [1, 2, 4, 5] if partitions == 7 else range(partitions)
    parts = [rows[used.index(part) :: len(used)] if part in used else [] for part in range(partitions)]
    rdd = session.sparkContext.parallelize(parts, partitions).flatMap(list)
    return session.createDataFrame(rdd, "id int, body string, first int")


def assigned(model, df):
    return spark.transform(model, df).toArrow().sort_by("id")


def saved(model, path):
    model.save(path)
    return path.read_bytes()


@pytest.mark.parametrize("partitions", [2, 7])
def test_from_the_same_start_it_matches_one_machine(session, articles, start, partitions, table, command, tmp_path):
    df, expected = frame(session, articles, start, partitions), NewsClust(5).fit(articles, start=start)
    model = spark.fit(df, "body", 5, start_column="first")
    found = assigned(model, df)

    assert found["cluster"].to_pylist() == expected.labels_.tolist()
    assert found["distance"].to_numpy() == pytest.approx(expected.distances_, nan_ok=True)
    assert found["name"].to_pylist() == [[*model.topic_names_, None][cluster] for cluster in expected.labels_]
    assert found["novelty"].to_numpy() == pytest.approx(expected.novelty(articles), rel=1e-4)
    assert found["body"].to_pylist() == articles
    assert model.n_iter_ > 3
    summary = expected.outcome_["summary"]
    assert model.outcome_["summary"] == {**summary, "wcss": pytest.approx(summary["wcss"])}
    assert model.terms_.tolist() == expected.terms_.tolist() and "examplewire" not in model.terms_
    assert model.top_terms_ == expected.top_terms_
    assert model.cluster_sizes_.tolist() == expected.cluster_sizes_.tolist()

    model.save(tmp_path / "model")
    assert clusters_of(command("predict", "--model", tmp_path / "model", table(articles))) == expected.labels_.tolist()


def test_a_sampled_start_gives_the_same_model_on_any_partitions(session, articles, start, tmp_path):
    # On 16 partitions the sums are merged in a tree.
    models = [spark.fit(frame(session, articles, start, n), "body", 5, sample_size=800, tol=0.01) for n in (2, 16)]
    assert saved(models[0], tmp_path / "a") == saved(models[1], tmp_path / "b")
    assert models[0].inertia_ < 1.01 * NewsClust(5).fit(articles).inertia_


@pytest.mark.filterwarnings("ignore:k-means was still moving")
def test_empty_clusters_are_refilled_and_runs_stop_as_on_one_machine(session, articles, start):
    parameters = {"metric": "euclidean", "norm": None, "tf": "log", "min_df": 0.01, "max_iter": 2}
    expected = NewsClust(8, **parameters).fit(articles, start=start)
    model = spark.fit(frame(session, articles, start, 2), "body", 8, start_column="first", **parameters)
    assert (model.n_iter_, model.outcome_["summary"]["stop_reason"]) == (2, "max_iter")
    assert model.inertia_ == pytest.approx(expected.inertia_)
    assert model.cluster_sizes_.tolist() == expected.cluster_sizes_.tolist()
    assert np.sort(model.transform(articles)) == pytest.approx(np.sort(expected.transform(articles)), rel=1e-5)


def test_a_placeholder_in_most_rows_does_not_fill_the_sample(session, spliced):
    texts = [*spliced[0][:400], *["[Removed]"] * 3000]
    df = frame(session, texts, [None] * len(texts), 2)
    sample = spark._sample(df.select(spark._text(df, "body").alias("text")), 200, 0)
    assert len(set(sample)) == len(sample) == pytest.approx(200, rel=0.4)


def test_transform_takes_a_model_file_and_stray_bytes(session, texts, tmp_path):
    local = NewsClust(5).fit(texts)
    local.save(tmp_path / "model")
    rows = [(1, texts[0].encode() + b" \xff", {"tags": ["a"]}), (2, b"word " * 3_400_000, None)]
    df = session.createDataFrame(rows, "cluster int, text binary, more map<string, array<string>>")
    df = df.withColumn("text", functions.col("text").cast("string"))
    with pytest.raises(ValueError, match="already has a column 'cluster'"):
        spark.transform(local, df)
    found = spark.transform(tmp_path / "model", df, prefix="topic_").select("topic_cluster", "more").collect()
    assert found == [(local.labels_[0], {"tags": ["a"]}), (-1, None)]


def test_names_are_phrases_as_the_corpus_writes_them(session):
    cases, goals = ["The Supreme Court heard an appeal", "Judges of the Supreme Court ruled"], ["A goal", "No goal"]
    texts = [f"{text} in week {week}" for text in cases + goals for week in range(15)]
    model = spark.fit(frame(session, texts, [None] * len(texts), 2), "body", 2, keep_boilerplate=True)
    assert "Supreme Court" in model.topic_names_[model.predict(cases)[0]]


def test_transform_gives_the_users_names_and_the_subtopics(session, texts):
    topics = {"Sport": ["coach", "match", "league"], "Health": ["patients", "hospital"]}
    local = NewsClust(3, topics=topics, subtopics=True).fit(texts)
    df = frame(session, texts, [None] * len(texts), 2).withColumnRenamed("body", "text")
    found = assigned(local, df)
    assert found["name"].to_pylist() == local.documents_["name"].tolist()
    assert found["subtopic"].to_pylist() == local.subtopics_.tolist()


@pytest.mark.parametrize(
    ("column", "k", "options", "error", "message"),
    [
        ("id", 5, {}, TypeError, "'id' holds int"),
        ("absent", 5, {}, pyspark.errors.AnalysisException, "absent"),
        ("body", "auto", {}, ValueError, "must be a number"),
        ("body", 5, {"dedup": True}, ValueError, "cannot find near copies"),
        ("body", 5, {"stories": True}, ValueError, "stories is given, but that needs one machine"),
        ("body", 5, {"n_init": 0}, ValueError, "n_init is 0"),
        ("body", 5, {"sample_size": 9}, ValueError, "needs at least 50"),
        ("body", 2, {"start_column": "first"}, ValueError, "more than k = 2"),
        ("body", 5, {"min_df": 500}, ValueError, r"min_df 500 removed [1-9]\d+"),
        ("body", 200, {}, ValueError, "n_clusters is 200, but only"),
    ],
)
def test_a_wrong_request_is_named(session, articles, start, column, k, options, error, message):
    with pytest.raises(error, match=message):
        spark.fit(frame(session, articles[:50], start[:50], 2), column, k, **options)
    assert session.sparkContext._jsc.getPersistentRDDs().isEmpty()


def test_a_column_of_nulls_or_in_another_encoding_is_refused(session, chinese):
    df = session.createDataFrame([(None, text.encode("gbk", "ignore")) for text in chinese], "a string, b binary")
    with pytest.raises(ValueError, match="holds no text"):
        spark.fit(df, "a", 2)
    with pytest.raises(ValueError, match="not UTF-8"):
        spark.fit(df, functions.col("b").cast("string"), 2)


def executors():
    """Those of this process's own cluster."""
    children = (child for child in psutil.Process(os.getpid()).children(recursive=True) if child.name() == "java")
    return [child for child in children if any("CoarseGrainedExecutorBackend" in part for part in child.cmdline())]


def test_killing_an_executor_mid_run_changes_nothing(session, articles, start, tmp_path, monkeypatch):
    df = frame(session, articles, start, 7)
    options = {"start_column": "first", "tol": 0.05}
    undisturbed = spark.fit(df, "body", 5, **options)
    moves, rounds = spark._Corpus.moves, []
    victim, _ = executors()

    def kill_in_second_round(corpus, now, before):
        rounds.append(now)
        if len(rounds) == 2:
            victim.kill()
        return moves(corpus, now, before)

    monkeypatch.setattr(spark._Corpus, "moves", kill_in_second_round)
    disturbed = spark.fit(df, "body", 5, **options)
    assert len(rounds) > 2 and not victim.is_running()
    assert saved(disturbed, tmp_path / "a") == saved(undisturbed, tmp_path / "b")
