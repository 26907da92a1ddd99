"""Fits on one folder and assigns another, beside scikit-learn's transform and predict."""

import argparse
import statistics
import tempfile
import time
from pathlib import Path

from common import NEWSCLUST, Corpus, header, measure, read_corpus, result, row, times
from sklearn.cluster import KMeans
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.metrics.cluster import contingency_matrix
from sklearn.pipeline import make_pipeline


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("train", type=Path)
    parser.add_argument("test", type=Path)
    options = parser.parse_args()

    k = Corpus(options.train, []).label_count()
    with tempfile.TemporaryDirectory() as folder:
        model = Path(folder) / "topics.model"
        fitted = result("--corpus", options.train, "-k", k, "--save-model", model)["documents"]
        again, new = (result("predict", "--model", model, path)["documents"] for path in (options.train, options.test))
        ours = measure(NEWSCLUST, "predict", "--model", model, options.test, "--json", "-", repeats=11).seconds
    if [(one["cluster"], one["distance"]) for one in fitted] != [(one["cluster"], one["distance"]) for one in again]:
        raise SystemExit("predict did not repeat the fit")

    peer = make_pipeline(TfidfVectorizer(stop_words="english", min_df=2), KMeans(k, random_state=0))
    peer.fit(read_corpus(options.train)[0])
    texts, labels = read_corpus(options.test)
    laps = []
    for _ in range(3):
        began = time.perf_counter()
        clusters = peer.predict(texts)
        laps.append(time.perf_counter() - began)

    placed = [one for one in new if one["cluster"] is not None]
    tables = [
        contingency_matrix([one["label"] for one in placed], [one["cluster"] for one in placed]),
        contingency_matrix(labels, clusters),
    ]
    header(
        "newsclust's whole process, s", "scikit-learn, texts and model in memory, s", "Ratio", "Purity", "Peer's purity"
    )
    theirs = statistics.median(laps)
    row([ours, theirs, times(theirs / ours), *(table.max(axis=0).sum() / table.sum() for table in tables)])


if __name__ == "__main__":
    main()
