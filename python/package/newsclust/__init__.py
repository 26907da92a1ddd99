"""Turns a pile of news articles into topics. `NewsClust` is the estimator; `newsclust.spark` fits on a cluster."""

from importlib import import_module
from typing import TYPE_CHECKING

from newsclust._core import VERSION as __version__
from newsclust._results import Prediction

__all__ = ["NewsClust", "Prediction", "__version__"]

if TYPE_CHECKING:
    from newsclust._estimator import NewsClust
else:

    def __getattr__(name: str) -> object:
        # Spark's workers import this package too, and would each wait a second for scikit-learn.
        if name == "NewsClust":
            return import_module("newsclust._estimator").NewsClust
        if name == "spark":
            return import_module("newsclust.spark")
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")

    def __dir__() -> list[str]:
        return __all__
