"""What people pass as X, in the three forms that the core takes."""

import datetime
import math
import os
import reprlib
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence, Sized
from numbers import Number
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

# Characters handed over at a time. Each batch costs a turn at the GIL.
BATCH_CHARACTERS = 1 << 19
BATCH_TEXTS = 4096


class Matrix(NamedTuple):
    starts: NDArray[np.uintp]
    columns: NDArray[np.uint32]
    counts: NDArray[np.float32]
    width: int


class About(NamedTuple):
    """Columns with an entry for each document."""

    labels: list[str | None] | None = None
    ids: list[str] | None = None
    dates: list[str | None] | None = None
    sources: list[str | None] | None = None
    urls: list[str | None] | None = None
    date_format: str | None = None

    def lengths(self) -> dict[str, int]:
        given = {"y": self.labels, "ids": self.ids, "dates": self.dates, "sources": self.sources, "urls": self.urls}
        return {argument: len(column) for argument, column in given.items() if column is not None}


class Data(NamedTuple):
    rows: Iterable[list[str]] | Matrix | NDArray[np.float64]
    about: About = About()
    names: list[str] | None = None


def is_missing(value: object) -> bool:
    if isinstance(value, float | np.floating):
        return math.isnan(value)
    if isinstance(value, np.datetime64):
        return bool(np.isnat(value))
    pandas = sys.modules.get("pandas")
    return value is None or (pandas is not None and (value is pandas.NA or value is pandas.NaT))


def is_numeric(X: Any) -> bool:
    """Whether X is meant as an array of numbers rather than as texts."""
    if isinstance(X, Sequence):
        return len(X) > 0 and isinstance(X[0], list | tuple | np.ndarray) and _starts_with_number(X[0])
    is_flat = len(X.shape) == 1 if hasattr(X, "shape") else isinstance(X, Iterable)
    if not hasattr(X, "__array__") or (is_flat and not isinstance(X, np.ndarray)):
        return False
    array = np.asarray(X)
    if array.dtype == object and array is not X:
        return not any(isinstance(value, str) for value in array.flat) and _starts_with_number(array.flat)
    # A column with no text at all is read as floats.
    is_table_of_numbers = array.shape[1:] not in ((), (1,)) and array.dtype.kind in "biufc"
    return is_table_of_numbers or _starts_with_number(array.flat)


def _starts_with_number(values: Iterable[object]) -> bool:
    first = next((value for value in values if not is_missing(value)), None)
    return first is not None and not isinstance(first, str | bytes)


def matrix(X: Any) -> Matrix:
    """From a SciPy CSR matrix, which is left as it is."""
    if X.shape[1] >= 2**32:
        raise ValueError(f"X has {X.shape[1]} columns, and at most {2**32 - 1} are allowed; drop the unused ones")
    if not X.has_canonical_format:
        X = X.copy()
        X.sum_duplicates()
    return Matrix(X.indptr.astype(np.uintp), X.indices.astype(np.uint32), X.data.astype(np.float32), X.shape[1])


def texts(X: Any) -> Iterable[object]:
    """The one column of texts that X stands for."""
    kind = type(X).__name__
    if isinstance(X, str):
        raise TypeError("X is one string, but it must hold a string for each article; pass [text]")
    if isinstance(X, os.PathLike):
        raise TypeError("X is a path, but it must hold the texts themselves; read the files, or use the command")
    if isinstance(X, Mapping):
        raise TypeError(f"X is a {kind}, whose keys would be clustered; pass its values()")
    if hasattr(X, "sparkSession"):
        raise TypeError("X is a Spark DataFrame; use newsclust.spark.fit or newsclust.spark.transform")
    if isinstance(X, bytes | bytearray) or not (isinstance(X, Iterable) or hasattr(X, "shape")):
        raise TypeError(f"X must be an iterable of strings, a sparse matrix of counts or a 2-D array, not {kind}")
    shape: tuple[int, ...] = getattr(X, "shape", (0,))
    if len(shape) == 1:
        column: Iterable[object] = X.to_pylist() if hasattr(X, "to_pylist") else X
        return column
    if len(shape) == 2 and shape[1] == 1:
        return np.asarray(X, dtype=object)[:, 0]
    names = getattr(X, "column_names", getattr(X, "columns", None))
    found = f"the shape {shape}" if names is None else f"the columns {reprlib.repr(list(names))}"
    raise TypeError(f"X has {found}; pass its one column of text, such as X['text']")


def batches(column: Iterable[object], lengths: Mapping[str, int]) -> Iterator[list[str]]:
    """The texts, with "" for a missing one. There must be as many as each of `lengths` says."""
    batch: list[str] = []
    count = characters = 0
    for count, text in enumerate(column, 1):
        if not isinstance(text, str):
            if not is_missing(text):
                raise _not_text(text, count - 1)
            text = ""
        batch.append(text)
        characters += len(text)
        if characters >= BATCH_CHARACTERS or len(batch) == BATCH_TEXTS:
            yield batch
            batch, characters = [], 0
    check_lengths(count, lengths)
    yield batch


def _not_text(value: object, position: int) -> TypeError:
    if isinstance(value, bytes | bytearray):
        remedy = "decode it first"
    elif isinstance(value, os.PathLike):
        remedy = "pass the file's text"
    elif isinstance(value, Number):
        remedy = "texts must be strings, and points a 2-D array"
    elif isinstance(value, Sized) and not isinstance(value, Mapping):
        remedy = "join its parts into one string"
    else:
        remedy = "each must be a string, or None if it is missing"
    return TypeError(f"text {position} is {type(value).__name__} ({reprlib.repr(value)}); {remedy}")


def check_lengths(documents: int, lengths: Mapping[str, int]) -> None:
    for what, length in lengths.items():
        if length != documents:
            raise ValueError(f"{what} has {length} entries, but there are {documents} documents; give one for each")


def refuse_others(arguments: Iterable[str], allowed: tuple[str, ...], rows: str) -> None:
    for argument in arguments:
        if argument not in allowed:
            raise ValueError(f"{rows} have no {argument}; leave them out")


def name(value: object) -> str:
    """An id or a label as text. One from a file's name may hold a lone surrogate, which the core cannot take."""
    return str(value).encode(errors="replace").decode()


def is_column(y: Any) -> bool:
    return getattr(y, "shape", (0,))[1:] in ((), (1,))


def _values(column: Any, argument: str) -> Iterable[object]:
    if isinstance(column, str | bytes | Mapping) or not is_column(column):
        raise TypeError(f"{argument} must be one column, with an entry for each document")
    if len(getattr(column, "shape", ())) == 2 or not isinstance(column, Iterable):
        # As objects, NumPy's dates would become counts of nanoseconds.
        column = np.asarray(column, dtype=None if isinstance(column, np.ndarray) else object).ravel()
    values: Iterable[object] = column.to_pylist() if hasattr(column, "to_pylist") else column
    return values


def cells(column: Any, argument: str, write: Callable[[object], str] = name) -> list[str | None]:
    """A column as the command would read it from a table."""
    return [None if is_missing(value) else write(value).strip() or None for value in _values(column, argument)]


def _date(value: object) -> str:
    if isinstance(value, np.datetime64):
        value = value.astype("datetime64[s]").item()
    if isinstance(value, datetime.date):
        # A column of days is usually held as midnights.
        return value.isoformat().removesuffix("T00:00:00")
    # One missing value turns a column of Unix times into floats.
    return f"{value:f}" if isinstance(value, float | np.floating) else name(value)


def about(y: Any, ids: Any, dates: Any, sources: Any, urls: Any, date_format: object) -> About:
    return About(
        labels=None if y is None else cells(y, "y"),
        ids=None if ids is None else list(map(name, _values(ids, "ids"))),
        dates=None if dates is None else cells(dates, "dates", _date),
        sources=None if sources is None else cells(sources, "sources"),
        urls=None if urls is None else cells(urls, "urls"),
        date_format=None if date_format is None else name(date_format),
    )


def start(clusters: Iterable[Any]) -> list[int | None]:
    """Cluster numbers, with None for -1 and for a missing one."""

    def number(cluster: Any) -> int | None:
        if is_missing(cluster) or cluster == -1:
            return None
        if isinstance(cluster, str) or not 0 <= cluster < 2**32 or cluster != int(cluster):
            raise ValueError(f"start holds {cluster!r}; it must hold cluster numbers from 0, or -1 for none")
        return int(cluster)

    return [number(cluster) for cluster in clusters]
