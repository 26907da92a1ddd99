"""Times the Python package beside TfidfVectorizer and KMeans, in one process with the texts in memory."""

import argparse
import statistics
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

from common import header, read_corpus, row, times
from sklearn.cluster import KMeans
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.metrics.cluster import contingency_matrix
from sklearn.pipeline import make_pipeline

from newsclust import NewsClust

SEEDS = range(5)


def timed(step: Callable[..., Any], *arguments: Any) -> tuple[float, Any]:
    began = time.perf_counter()
    result = step(*arguments)
    return time.perf_counter() - began, result


def measure(make: Callable[[int], Any], texts: list[str], labels: list[str]) -> list[float]:
    """The medians of seconds to fit, seconds to predict all, milliseconds to predict one, and purity."""
    runs = []
    for seed in SEEDS:
        model = make(seed)
        fit, clusters = timed(model.fit_predict, texts)
        predict, _ = timed(model.predict, texts)
        one = statistics.median(timed(model.predict, [text])[0] for text in texts[:: len(texts) // 100 + 1])
        runs.append((fit, predict, one * 1000, contingency_matrix(labels, clusters).max(axis=0).sum() / len(labels)))
    return [statistics.median(column) for column in zip(*runs, strict=True)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    texts, labels = read_corpus(parser.parse_args().folder)
    k = len(set(labels))

    def peer(seed: int) -> Any:
        return make_pipeline(TfidfVectorizer(stop_words="english", min_df=2), KMeans(k, random_state=seed))

    ours, theirs = (measure(make, texts, labels) for make in (lambda seed: NewsClust(k, random_state=seed), peer))
    header("", "fit, s", "predict, s", "predict one article, ms", "Purity")
    row(["NewsClust", *ours])
    row(["TfidfVectorizer and KMeans", *theirs])
    row(["Ratio", *(times(slow / fast) for slow, fast in zip(theirs[:3], ours[:3], strict=True)), ""])


if __name__ == "__main__":
    main()
