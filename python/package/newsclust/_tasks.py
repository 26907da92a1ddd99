"""What Spark's executors run. No task keeps state, so any of them can be run again."""

from collections.abc import Iterable, Iterator
from typing import Any, Protocol, Self, TypeVar

import pyarrow as pa
from pyspark import TaskContext

from newsclust import _core, _data, _results

# Text that is counted together. It bounds a task's memory, whatever the size of its partition.
PIECE_BYTES = 64 << 20


class Mergeable(Protocol):
    def merge(self, other: Self) -> None: ...


M = TypeVar("M", bound=Mergeable)


def merged(first: M, second: M) -> M:
    first.merge(second)
    return first


def threads() -> int:
    task = TaskContext.get()
    return max(int(task.cpus()), 1) if task else 1


def decoded(texts: Iterable[bytes | None]) -> Iterator[list[str]]:
    """Spark does not check that its strings are UTF-8, so they come as bytes."""
    return _data.batches((text.decode(errors="replace") if text else "" for text in texts), {})


def check_version(version: str) -> None:
    if version != _core.VERSION:
        raise RuntimeError(f"the driver has newsclust {version} and this executor {_core.VERSION}; install the same")


def count(batches: Iterable[pa.RecordBatch], rules: _core.Rules, clusters: list[Any]) -> Iterator[pa.RecordBatch]:
    """Pieces from the column "text" and, if there are `clusters` to start from, the column "start"."""
    numbers = {cluster: number for number, cluster in enumerate(clusters)}
    for group in _groups(batches):
        start = [numbers.get(cluster) for cluster in _values(group, "start")] if clusters else []
        piece = rules.count(decoded(_values(group, "text")), start, threads())
        yield pa.record_batch({"piece": pa.array([bytes(piece)], pa.binary())})


def _groups(batches: Iterable[pa.RecordBatch]) -> Iterator[list[pa.RecordBatch]]:
    group, size = [], 0
    for batch in batches:
        group.append(batch)
        size += batch.nbytes
        if size >= PIECE_BYTES:
            yield group
            group, size = [], 0
    if group:
        yield group


def _values(batches: list[pa.RecordBatch], column: str) -> Iterator[Any]:
    for batch in batches:
        yield from batch[column].to_pylist()


def without_rare_terms(shard: _core.Census, settings: str) -> _core.Census:
    shard.drop_rare_terms(settings)
    return shard


def assign(texts: Iterable[bytes | None], model: _core.Model, names: list[str]) -> _results.Columns:
    documents, _ = model.predict(_data.Data(decoded(texts)), "{}", threads())
    return _results.columns(documents, names)
