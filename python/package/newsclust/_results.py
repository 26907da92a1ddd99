"""What the core found, as people use it."""

import warnings
from collections.abc import Mapping
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

Columns: TypeAlias = dict[str, NDArray[Any]]


class Prediction(NamedTuple):
    """Where new documents went, and what in them the model has not seen."""

    documents: Columns
    """Columns for a table: cluster, name, distance, runner_up, and where they apply subtopic, story and novelty."""
    new_terms: list[dict[str, Any]]
    """The terms that are far commoner here than in the model, the most striking first."""
    stories: list[dict[str, Any]] | None
    """If they were asked for, the largest first."""


def columns(found: Mapping[str, Any], names: list[str], **wanted: bool) -> Columns:
    """The core's columns with the topics' names, less those that are not `wanted`."""
    clusters = found["cluster"]
    # Cluster -1 takes the last name.
    every = {"cluster": clusters, "name": np.array([*names, None], dtype=object)[clusters], **found}
    return {
        name: np.array(column, dtype=object) if isinstance(column, list) else column
        for name, column in every.items()
        if wanted.get(name, True)
    }


def warn(outcome: dict[str, Any], dates: list[str | None] | None, stacklevel: int) -> None:
    """Takes the warnings out of an outcome and gives them. Its notes join them if one of the `dates` went unread."""
    from sklearn.exceptions import ConvergenceWarning  # Spark's workers never get here.

    for message, is_convergence in outcome.pop("warnings"):
        warnings.warn(message, ConvergenceWarning if is_convergence else UserWarning, stacklevel=stacklevel + 1)
    if outcome.pop("dated", 0) < sum(date is not None for date in dates or ()):
        warnings.warn(" ".join(outcome["notes"]), UserWarning, stacklevel=stacklevel + 1)
