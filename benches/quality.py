"""Purity, NMI and ARI at the true k, beside the peers on the same counts."""

import argparse
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
from common import CORPUS_HELP, Corpus, header, result, row
from sib import SIB
from sklearn.cluster import KMeans
from sklearn.decomposition import TruncatedSVD
from sklearn.feature_extraction.text import TfidfTransformer
from sklearn.metrics import adjusted_rand_score, normalized_mutual_info_score
from sklearn.metrics.cluster import contingency_matrix
from sklearn.preprocessing import normalize


def defaults(counts: Any, k: int, seed: int) -> Any:
    return KMeans(k, random_state=seed).fit_predict(TfidfTransformer().fit_transform(counts))


def lsa(counts: Any, k: int, seed: int) -> Any:
    reduced = TruncatedSVD(100, random_state=seed).fit_transform(TfidfTransformer().fit_transform(counts))
    return KMeans(k, n_init=5, random_state=seed).fit_predict(normalize(reduced))


def sib(counts: Any, k: int, seed: int) -> Any:
    # It takes whole counts, and a Chinese character counts for a half.
    scale = 2 if (counts.data % 1).any() else 1
    return SIB(k, random_state=seed).fit((scale * counts).astype(np.int64)).labels_


PEERS: dict[str, Callable[[Any, int, int], Any]] = {"scikit-learn defaults": defaults, "LSA + KMeans": lsa, "sIB": sib}


def scores(labels: list[str], clusters: Any) -> list[float]:
    purity = contingency_matrix(labels, clusters).max(axis=0).sum() / len(labels)
    return [purity, normalized_mutual_info_score(labels, clusters), adjusted_rand_score(labels, clusters)]


def ours(corpus: Corpus, k: int, seed: int) -> list[float]:
    documents = result(*corpus.arguments, "-k", k, "--seed", seed)["documents"]
    placed = [document for document in documents if document["cluster"] is not None]
    return scores([document["label"] for document in placed], [document["cluster"] for document in placed])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", nargs="+", type=Corpus.parse, help=CORPUS_HELP)
    parser.add_argument("--seeds", type=int, default=5)
    parser.add_argument("--peer-seeds", type=int, default=5)
    parser.add_argument("--alone", action="store_true", help="leave out the peers")
    options = parser.parse_args()

    peers = {} if options.alone else PEERS
    found: dict[str, list[list[list[float]]]] = {name: [] for name in [*peers, "newsclust"]}
    for corpus in options.corpora:
        with tempfile.TemporaryDirectory() as folder:
            counts, _, labels = corpus.vectorize(Path(folder))
        k = len(set(labels))
        for name, peer in peers.items():
            found[name].append([scores(labels, peer(counts, k, seed)) for seed in range(options.peer_seeds)])
        found["newsclust"].append([ours(corpus, k, seed) for seed in range(options.seeds)])

    for place, score in enumerate(["Purity", "NMI", "ARI"]):
        header(score, *(corpus.path.stem for corpus in options.corpora), "Mean")
        for name, runs in found.items():
            means = np.array(runs)[:, :, place].mean(axis=1)
            row([name, *means, means.mean()])
        worst = np.array(found["newsclust"])[:, :, place].min(axis=1)
        row(["newsclust, worst seed", *worst, worst.mean()])


if __name__ == "__main__":
    main()
