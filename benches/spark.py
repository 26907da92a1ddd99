"""Times newsclust.spark beside Spark MLlib on one cluster, from a Parquet table of spliced articles to a model."""

import argparse
import os
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq
import pyspark
from common import header, row, times
from pyspark.ml import Pipeline
from pyspark.ml.clustering import KMeans
from pyspark.ml.feature import IDF, CountVectorizer, RegexTokenizer, StopWordsRemover
from pyspark.sql import DataFrame, SparkSession, functions
from splice import articles

from newsclust import spark

Assign = Callable[[DataFrame], DataFrame]


def ours(df: DataFrame, k: int) -> tuple[Assign, int]:
    model = spark.fit(df, "text", k)
    return lambda df: spark.transform(model, df), model.n_iter_


def mllib(df: DataFrame, k: int) -> tuple[Assign, int]:
    stages: list[Any] = [
        RegexTokenizer(inputCol="text", outputCol="words", pattern=r"\W+", minTokenLength=2),
        StopWordsRemover(inputCol="words", outputCol="terms"),
        CountVectorizer(inputCol="terms", outputCol="counts", minDF=2),
    ]
    counter = Pipeline(stages=stages).fit(df)
    # Cached, so that IDF and KMeans do not each split the text again. Cosine KMeans refuses empty rows.
    counts = counter.transform(df).where(functions.size("terms") > 0).select("counts").cache()
    kmeans = KMeans(k=k, distanceMeasure="cosine", predictionCol="cluster", seed=0)
    model = Pipeline(stages=[IDF(inputCol="counts", outputCol="features"), kmeans]).fit(counts)
    counts.unpersist()
    return lambda df: model.transform(counter.transform(df)), model.stages[-1].summary.numIter  # type: ignore[attr-defined]


def purity(assigned: DataFrame) -> float:
    cells = assigned.groupBy("cluster", "label").count()
    clusters = cells.groupBy("cluster").agg(functions.max("count").alias("main"), functions.sum("count").alias("all"))
    return float(clusters.select(functions.sum("main") / functions.sum("all")).collect()[0][0])


def local_cluster() -> SparkSession:
    home = str(Path(pyspark.__file__).parent)
    os.environ.update(SPARK_LOCAL_IP="127.0.0.1", SPARK_HOME=home, PYSPARK_PYTHON=sys.executable)
    builder = SparkSession.builder.master("local-cluster[2,1,4096]")
    for name, value in [("executor.memory", "4g"), ("driver.memory", "4g"), ("ui.enabled", "false")]:
        builder = builder.config(f"spark.{name}", value)
    session = builder.config("spark.ui.showConsoleProgress", "false").getOrCreate()
    session.sparkContext.setLogLevel("ERROR")
    return session


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("source", type=Path, help="a labelled folder to take paragraphs from")
    parser.add_argument("--articles", type=int, default=200_000)
    options = parser.parse_args()

    with tempfile.TemporaryDirectory() as folder:
        table = pa.Table.from_pylist(list(articles(options.source, options.articles)))
        k = len(table["label"].unique())
        pq.write_table(table, Path(folder) / "articles.parquet", row_group_size=5000)
        with local_cluster() as session:
            df = session.read.parquet(folder)
            header("", "fit, s", "Iterations", "Purity")
            for fit in ours, mllib:
                # Starts the workers and loads the JVM's classes, as on a cluster that is in use.
                purity(fit(df.sample(fraction=2000 / options.articles, seed=0), k)[0](df.limit(2000)))
            # Whichever runs first also pays for compiling the JVM's hot code, so newsclust runs on both sides.
            seconds = []
            for name, fit in ("newsclust", ours), ("MLlib", mllib), ("newsclust again", ours):
                began = time.perf_counter()
                assign, iterations = fit(df, k)
                seconds.append(time.perf_counter() - began)
                row([name, seconds[-1], iterations, purity(assign(df))])
            row(["Ratio", f"{times(seconds[1] / seconds[0])} and {times(seconds[1] / seconds[2])}", "", ""])


if __name__ == "__main__":
    main()
