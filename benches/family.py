"""Bisecting and a million points beside scikit-learn."""

import argparse
import statistics
import tempfile
import time
from pathlib import Path
from typing import Any

import numpy as np
from common import CORPUS_HELP, Argument, Corpus, header, result, row, times
from sklearn.cluster import BisectingKMeans, KMeans
from sklearn.datasets import make_blobs

SEEDS = range(3)


def compare(name: str, arguments: list[Argument], kind: Any, k: int, rows: Any) -> None:
    """Times the clustering alone, from rows in memory to labels."""
    runs = [result(*arguments, "-k", k, "--metric", "euclidean", "--seed", seed) for seed in SEEDS]
    ours = statistics.mean(run["timings"]["start"] + run["timings"]["kmeans"] for run in runs)
    began = time.perf_counter()
    their_wcss = statistics.mean(kind(k, random_state=seed).fit(rows).inertia_ for seed in SEEDS)
    theirs = (time.perf_counter() - began) / len(SEEDS)
    row(
        [name, ours, theirs, times(theirs / ours), statistics.mean(run["summary"]["wcss"] for run in runs) / their_wcss]
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Corpus.parse, help=f"to be bisected; {CORPUS_HELP}")
    options = parser.parse_args()

    header("Job", "newsclust, s", "scikit-learn, s", "Ratio", "WCSS over scikit-learn's")
    with tempfile.TemporaryDirectory() as folder:
        corpus = options.corpus
        _, rows, labels = corpus.vectorize(Path(folder))
        k = len(set(labels))
        compare(
            f"Bisecting {corpus.path.name}, k={k}",
            [*corpus.arguments, "--algorithm", "bisecting"],
            BisectingKMeans,
            k,
            rows,
        )
        for name, k, spread in [("apart", 8, 1), ("overlapping", 20, 6), ("overlapping", 100, 6)]:
            points = make_blobs(1_000_000, 16, centers=k, cluster_std=spread, random_state=0)[0].round(5)
            np.savetxt(Path(folder) / "points.txt", points, fmt="%.5f")
            compare(
                f"A million points in 16 dimensions, k={k}, {name}",
                ["--points", Path(folder) / "points.txt"],
                KMeans,
                k,
                points,
            )


if __name__ == "__main__":
    main()
