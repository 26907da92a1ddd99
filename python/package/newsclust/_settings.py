"""scikit-learn's names and habits, to and from the settings of the command."""

import json
import math
from collections.abc import Iterable, Iterator, Mapping
from decimal import Decimal
from numbers import Integral
from os import PathLike
from typing import Any

import numpy as np
from joblib import effective_n_jobs
from sklearn.utils import check_random_state

from newsclust import _core

NOT_SETTINGS = ("n_jobs", "warm_start", "date_format")
WHOLE_NUMBERS = ("n_clusters", "random_state", "n_init", "max_iter", "merge_to", "n_top_terms", "excerpt", "story_days")
NUMBERS = ("tol", "wcss_tol", "story_similarity")
SKLEARN_INITS = {"k-means++": "kmeans++", "random": "sample"}
MOST_THREADS = 1024


def to_json(parameters: Mapping[str, Any], earlier_k: int = 0) -> str:
    settings = {name: _setting(name, value) for name, value in parameters.items() if name not in NOT_SETTINGS}
    if settings.get("n_clusters", 0) is None:
        settings["n_clusters"] = max(len(settings["topics"]), earlier_k) if settings["topics"] else "auto"
    return json.dumps(settings)


def _setting(name: str, value: Any) -> Any:
    if isinstance(value, np.generic):
        value = value.item()
    if name in ("stop_words", "user_dict"):
        return _words(name, value)
    if name == "topics":
        return _topics(value)
    if name == "n_clusters" and value is None:
        return None
    if name == "random_state" and (value is None or isinstance(value, np.random.RandomState)):
        return int(check_random_state(value).randint(2**32, dtype=np.uint64))
    if value is None and name in ("language", "idf", "norm", "merge_to"):
        return "none"
    if not isinstance(value, str | int | float) or (isinstance(value, float) and not math.isfinite(value)):
        raise ValueError(f"{name} cannot be {value!r}; see help(NewsClust) for its values")
    if name in WHOLE_NUMBERS and value != "auto" and (type(value) is not int or value < 0):
        raise ValueError(f"{name} cannot be {value!r}; it must be a whole number that is not negative")
    if name in NUMBERS and value != "auto" and isinstance(value, str | bool):
        raise ValueError(f"{name} cannot be {value!r}; it must be a number")
    if name in ("min_df", "max_df") and isinstance(value, float):
        if not 0 <= value <= 1:
            raise ValueError(f"{name} is {value}, but a float is a share from 0 to 1; a count is an int")
        # In binary, 0.07 × 100 is more than 7.
        return f"{Decimal(repr(value)) * 100:f}%"
    return SKLEARN_INITS.get(value, value) if name == "init" and isinstance(value, str) else value


def _words(name: str, words: object) -> list[str]:
    if words is None:
        return []
    if isinstance(words, Iterable) and not isinstance(words, str | Iterator):
        listed = list(words)
        if all(isinstance(word, str) for word in listed):
            return listed
    built_in = "; the language's own are built in" if name == "stop_words" else ""
    raise ValueError(f"{name} must be a list of words, not {words!r:.60}{built_in}")


def _topics(topics: object) -> list[dict[str, object]]:
    if isinstance(topics, str | PathLike):
        topics = dict(_core.read_topics(topics))
    if topics is None:
        return []
    if not isinstance(topics, Mapping):
        raise ValueError(f"topics must be a dict of names and their words, or a topics file, not {topics!r:.60}")
    return [{"name": str(name), "words": _words(f"topics[{name!r}]", words)} for name, words in topics.items()]


def from_model(stored: Mapping[str, Any]) -> dict[str, Any]:
    parameters = {**stored, "topics": {topic["name"]: topic["words"] for topic in stored["topics"]}}
    for name in ("min_df", "max_df"):
        if str(parameters[name]).endswith("%"):
            parameters[name] = float(Decimal(parameters[name][:-1]) / 100)
    return parameters | {name: parameters[name] or None for name in ("stop_words", "user_dict", "topics")}


def threads(n_jobs: object) -> int:
    """How many threads to start, where 0 is one for each core."""
    if n_jobs is None:
        return 0
    if not isinstance(n_jobs, Integral) or n_jobs == 0 or int(n_jobs) > MOST_THREADS:
        raise ValueError(f"n_jobs is {n_jobs!r}; it must be from 1 to {MOST_THREADS}, or None or -1 for every core")
    return int(n_jobs) if int(n_jobs) > 0 else int(effective_n_jobs(n_jobs))
