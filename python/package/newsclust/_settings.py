"""scikit-learn's names and habits, to and from the settings of the command."""

import json
import math
import re
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from decimal import Decimal
from numbers import Integral
from typing import Any

import numpy as np
from joblib import effective_n_jobs
from sklearn.utils import check_random_state

# The other parameters have the same name on both sides.
SETTINGS = {"n_clusters": "k", "random_state": "seed", "n_init": "restarts", "tol": "move_tol", "n_top_terms": "top"}
PARAMETERS = {setting: parameter for parameter, setting in SETTINGS.items()}
NOT_SETTINGS = ("n_jobs", "warm_start")
SKLEARN_INITS = {"k-means++": "kmeans++", "random": "sample"}
MOST_THREADS = 1024


def to_json(parameters: Mapping[str, Any]) -> str:
    return json.dumps(
        {
            SETTINGS.get(name, name): _setting(name, value)
            for name, value in parameters.items()
            if name not in NOT_SETTINGS
        }
    )


def _setting(name: str, value: Any) -> Any:
    if isinstance(value, np.generic):
        value = value.item()
    if name in ("stop_words", "user_dict"):
        return _words(name, value)
    if name == "random_state" and (value is None or isinstance(value, np.random.RandomState)):
        return int(check_random_state(value).randint(2**32, dtype=np.uint64))
    if value is None and name in ("language", "idf", "norm", "merge_to"):
        return "none"
    if not isinstance(value, str | int | float) or (isinstance(value, float) and not math.isfinite(value)):
        raise ValueError(f"{name} cannot be {value!r}; see help(NewsClust) for its values")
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


def from_settings(settings: Mapping[str, Any]) -> dict[str, Any]:
    parameters = {PARAMETERS.get(name, name): value for name, value in settings.items()}
    for name in ("min_df", "max_df"):
        if str(parameters[name]).endswith("%"):
            parameters[name] = float(Decimal(parameters[name][:-1]) / 100)
    return parameters | {name: parameters[name] or None for name in ("stop_words", "user_dict")}


def threads(n_jobs: object) -> int:
    """How many threads to start, where 0 is one for each core."""
    if n_jobs is None:
        return 0
    if not isinstance(n_jobs, Integral) or n_jobs == 0 or int(n_jobs) > MOST_THREADS:
        raise ValueError(f"n_jobs is {n_jobs!r}; it must be from 1 to {MOST_THREADS}, or None or -1 for every core")
    return int(n_jobs) if int(n_jobs) > 0 else int(effective_n_jobs(n_jobs))


def in_our_words(message: str) -> str:
    """A message of the core, with parameters in place of flags and settings."""
    message = re.sub(r"--([a-z-]+)", lambda flag: flag[1].replace("-", "_"), message)
    message = re.sub(r"^(seed|restarts|move_tol|top)\b|\bk\b(?!-)", lambda name: PARAMETERS[name[0]], message)
    message = re.sub(r"\ba n_", "an n_", message)
    return re.sub(r"expected u(size|64)", "expected a whole number from 0", message).replace("f64", "a number")


@contextmanager
def errors_in_our_words() -> Iterator[None]:
    try:
        yield
    except ValueError as error:
        # An error from the caller's own generator has come up through its frames, and stays as it is.
        frames = error.__traceback__
        from_core = frames is None or frames.tb_next is None or frames.tb_next.tb_next is None
        if from_core and type(error) is ValueError:
            error.args = (in_our_words(str(error)),)
        raise
