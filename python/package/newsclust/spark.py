"""Fits and assigns on a Spark cluster. The corpus stays on the executors."""

import json
import math
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack
from os import PathLike
from typing import Any, TypeVar

try:
    import pandas as pd
    import pyarrow as pa
    from pyspark import RDD, Broadcast, StorageLevel
    from pyspark.sql import Column, DataFrame, functions, types
except ImportError as missing:
    raise ImportError(f"newsclust.spark needs the extra newsclust[spark]: {missing}") from missing

from newsclust import NewsClust, _core, _settings, _tasks

__all__ = ["fit", "transform"]

SAMPLE_SIZE = 20_000
SAMPLE_PER_CLUSTER = 50
LEAST_SAMPLE_PER_CLUSTER = 10
SAMPLE_PARTITIONS = 4
# About how many partial sums meet in one place.
FAN_IN = 8
PARTITIONS_PER_SHARD = 4
PLACE = "newsclust_place"
COLUMNS = {
    "cluster": types.IntegerType(),
    "distance": types.DoubleType(),
    "runner_up": types.IntegerType(),
    "name": types.StringType(),
    "subtopic": types.IntegerType(),
    "novelty": types.DoubleType(),
}

T = TypeVar("T")


def fit(
    df: DataFrame,
    text_column: str | Column,
    k: int,
    *,
    start_column: str | Column | None = None,
    sample_size: int | None = None,
    **parameters: Any,
) -> NewsClust:
    """Clusters a column of texts into k topics, and returns a fitted `NewsClust` without `labels_`.

    The languages, the boilerplate and the start come from about `sample_size` texts, which are all that
    the driver reads. `start_column` gives each row a cluster, or null, to start from in place of the
    sample's fit. The other `parameters` are those of `NewsClust`, except `dedup`, `warm_start`,
    `topics`, `subtopics` and `stories`.
    """
    text = _text(df, text_column)
    if type(df).__module__.startswith("pyspark.sql.connect"):
        raise TypeError("fit needs a classic SparkSession, since Spark Connect has no broadcasts")
    if isinstance(k, bool) or not hasattr(k, "__index__") or k < 1:
        raise ValueError(f"k is {k!r}, but it must be a number from 1; NewsClust().fit(sample) can choose one")
    if sample_size is None:
        sample_size = max(SAMPLE_SIZE, SAMPLE_PER_CLUSTER * k)
    if sample_size < LEAST_SAMPLE_PER_CLUSTER * k:
        raise ValueError(f"sample_size is {sample_size}, but k = {k} needs at least {LEAST_SAMPLE_PER_CLUSTER * k}")
    estimator = NewsClust(k, **parameters)
    if estimator.warm_start:
        raise ValueError("warm_start needs an earlier fit; pass an earlier model's clusters as start_column")
    settings, threads = estimator._settings(), _settings.threads(estimator.n_jobs)
    _core.Rules.check(settings)

    table = df.select(text.alias("text"), *([] if start_column is None else [_column(start_column).alias("start")]))
    clusters = [] if start_column is None else _start_clusters(table, k)
    texts = _sample(table, sample_size, json.loads(settings)["random_state"])
    with ExitStack() as cleanup:
        rules, sample = _core.Rules.choose(_tasks.decoded(texts), settings, threads)
        del texts
        pieces = _cached(_count(table, rules, clusters), cleanup)
        shards = _census(pieces, settings)
        plan = _core.Plan(settings, rules, shards, threads)
        del shards
        corpus = _Corpus(pieces, plan.columns(), cleanup)
        lloyd = _core.Lloyd(plan, sample, corpus.start_sums(k) if clusters else None, threads)
        model, found = _iterate(lloyd, corpus, threads)

    outcome = json.loads(found)
    estimator._adopt(model)._record(outcome, outcome.pop("sizes"))
    if isinstance(text_column, str):
        estimator.text_column_ = text_column
    return estimator


def transform(
    model: NewsClust | str | PathLike[str],
    df: DataFrame,
    text_column: str | Column | None = None,
    *,
    prefix: str = "",
) -> DataFrame:
    """Adds the columns `cluster` (-1 for none), `distance`, `runner_up`, `name` and `novelty`, each after `prefix`.

    A model that has subtopics adds `subtopic` too.

    `model` is a fitted `NewsClust`, or a model file on the driver. Unless `text_column` is given, the texts
    are in the column that `fit` read or, for another model, in "text".
    """
    if isinstance(model, str | PathLike):
        model = NewsClust.load(model)
    if not isinstance(model, NewsClust):
        raise TypeError(f"model must be a NewsClust or the path of a model file, not {type(model).__name__}")
    core, names, version = model._fitted(), model.topic_names_, _core.VERSION
    if model._input != "corpus":
        raise ValueError("the model was fitted on numbers, and so cannot assign texts")
    text = _text(df, getattr(model, "text_column_", "text") if text_column is None else text_column)
    kinds = {name: kind for name, kind in COLUMNS.items() if name != "subtopic" or model._is_divided}
    added = [types.StructField(prefix + name, kind) for name, kind in kinds.items()]
    taken = {name.lower() for name in df.columns}
    for field in added:
        if field.name.lower() in taken:
            raise ValueError(f"df already has a column {field.name!r}; drop it, or pass a prefix for the new columns")

    def assign(texts: pd.Series) -> pd.DataFrame:
        _tasks.check_version(version)
        columns = _tasks.assign(texts, core, names)
        return pd.DataFrame({prefix + name: columns[name] for name in kinds})

    # Unlike mapInArrow, a function of one column leaves the others in the JVM.
    place = functions.pandas_udf(assign, types.StructType(added))(text)  # type: ignore[attr-defined]
    return df.select("*", place.alias(PLACE)).select("*", f"{PLACE}.*").drop(PLACE)


def _column(column: str | Column) -> Column:
    return functions.col(column) if isinstance(column, str) else column


def _text(df: DataFrame, column: str | Column) -> Column:
    """The texts as bytes. One past the limit on an article counts as missing, rather than end a long job."""
    if not isinstance(df, DataFrame):
        raise TypeError(f"df must be a Spark DataFrame, not {type(df).__name__}; NewsClust takes local texts")
    field, *others = df.select(column).schema.fields
    if others or not isinstance(field.dataType, types.StringType | types.NullType):
        raise TypeError(f"the column {field.name!r} holds {field.dataType.simpleString()}; name one column of strings")
    text = _column(column).cast("string")
    return functions.when(functions.octet_length(text) <= _core.MAX_DOCUMENT, text).cast("binary")


def _start_clusters(table: DataFrame, k: int) -> list[Any]:
    start = functions.col("start")
    given = start.isNotNull()
    if isinstance(table.schema["start"].dataType, types.NumericType):
        given &= (start != -1) & ~functions.isnan(start)
    clusters = sorted(row[0] for row in table.where(given).select(start).distinct().limit(k + 1).collect())
    if not clusters:
        raise ValueError("start_column gives no row a cluster")
    if len(clusters) > k:
        raise ValueError(f"start_column has more than k = {k} clusters; raise k")
    return clusters


def _sample(table: DataFrame, size: int, seed: int) -> list[bytes]:
    """About `size` texts, chosen and ordered by their content alone."""
    keyed = table.select("text", functions.xxhash64(functions.lit(str(seed)), "text").alias("key"))
    share = size / max(table.count(), 1)
    found = keyed.toArrow() if share >= 1 else _distinct_share(keyed, share)
    # Copies and missing texts make a share come out small.
    while len(found) < size / 2 and share < 1:
        share *= size / (len(found) + 1)
        found = _distinct_share(keyed, share)
    sample = [text for text in found.sort_by("key")["text"].to_pylist() if text]
    if not sample:
        raise ValueError("the text column holds no text")
    damaged = sum(map(_is_damaged, sample))
    if damaged > max(len(sample) / 2, 1):
        raise ValueError(f"{damaged} of {len(sample)} sampled texts are not UTF-8; give Spark's reader their encoding")
    return sample


def _distinct_share(keyed: DataFrame, share: float) -> pa.Table:
    """Without copies, a placeholder that fills a million rows cannot fill the sample."""
    last_key = min(int(2**64 * share), 2**64 - 1) - 2**63
    return keyed.where(functions.col("key") <= last_key).repartition(SAMPLE_PARTITIONS, "key").distinct().toArrow()


def _is_damaged(text: bytes) -> bool:
    """Spark's readers either pass bad bytes on or replace them."""
    try:
        decoded = text.decode()
    except UnicodeDecodeError:
        return True
    return decoded.count("\N{REPLACEMENT CHARACTER}") * 10 > len(decoded)


def _count(table: DataFrame, rules: _core.Rules, clusters: list[Any]) -> "RDD[Any]":
    version = _core.VERSION

    def count(batches: Iterable[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
        _tasks.check_version(version)
        return _tasks.count(batches, rules, clusters)

    return table.mapInArrow(count, "piece binary").rdd


def _census(pieces: "RDD[Any]", settings: str) -> list[_core.Census]:
    """Terms are merged by shard on the executors, so the rare ones never reach the driver."""
    shards = math.ceil(pieces.getNumPartitions() / PARTITIONS_PER_SHARD)
    dealt = pieces.flatMap(lambda row: enumerate(_core.Piece(bytes(row[0])).census(shards)))
    whole = dealt.reduceByKey(_tasks.merged, shards).values()
    return whole.map(lambda shard: _tasks.without_rare_terms(shard, settings)).collect()


def _cached(rdd: "RDD[T]", cleanup: ExitStack) -> "RDD[T]":
    cleanup.callback(rdd.unpersist)
    return rdd.persist(StorageLevel.MEMORY_AND_DISK)


class _Corpus:
    """The counted rows, cached on the executors."""

    def __init__(self, pieces: "RDD[Any]", columns: _core.Columns, cleanup: ExitStack) -> None:
        self.context, self.pieces = pieces.context, pieces
        self.columns = shared = self.context.broadcast(columns)
        cleanup.callback(shared.destroy)
        self.rows = _cached(pieces.map(lambda row: shared.value.rows(_core.Piece(bytes(row[0])))), cleanup)

    def start_sums(self, k: int) -> _core.Sums:
        return self._merge(lambda rows, columns: rows.start_sums(columns, k, _tasks.threads()))

    def moves(self, now: "Broadcast[_core.Centroids]", before: "Broadcast[_core.Centroids] | None") -> _core.Sums:
        return self._merge(
            lambda rows, columns: rows.moves(columns, now.value, before.value if before else None, _tasks.threads())
        )

    def farthest(self, now: "Broadcast[_core.Centroids]", wanted: int) -> _core.Farthest:
        return self._merge(lambda rows, columns: rows.farthest(columns, now.value, wanted, _tasks.threads()))

    def _merge(self, task: Callable[[_core.Rows, _core.Columns], _tasks.M]) -> _tasks.M:
        columns = self.columns
        depth = max(math.ceil(math.log(self.rows.getNumPartitions(), FAN_IN)), 1)
        whole = self.rows.map(lambda rows: task(rows, columns.value)).treeReduce(_tasks.merged, depth)
        # The rows are cached by now. Any that are lost are counted again from the text.
        if self.pieces.is_cached:
            self.pieces.unpersist()
        return whole


def _iterate(lloyd: _core.Lloyd, corpus: _Corpus, threads: int) -> tuple[_core.Model, str]:
    sent: list[Broadcast[_core.Centroids]] = []
    try:
        while True:
            sent.append(corpus.context.broadcast(lloyd.centroids()))
            wanted = lloyd.add(corpus.moves(sent[-1], sent[0] if len(sent) > 1 else None))
            fitted = lloyd.advance(corpus.farthest(sent[-1], wanted) if wanted else None, threads)
            if fitted:
                return fitted
            if len(sent) > 1:
                sent.pop(0).destroy()
    finally:
        for centroids in sent:
            centroids.destroy()
