"""Adjusted mutual information with the labels when k is chosen, beside that at the true k."""

import argparse

import numpy as np
from common import CORPUS_HELP, Argument, Corpus, header, result, row, times
from sklearn.metrics import adjusted_mutual_info_score


def fit(*arguments: Argument) -> list[float]:
    """Its k, its adjusted mutual information and its seconds."""
    found = result(*arguments)
    placed = [one for one in found["documents"] if one["cluster"] is not None]
    score = adjusted_mutual_info_score([one["label"] for one in placed], [one["cluster"] for one in placed])
    return [len(found["clusters"]), score, found["timings"]["total"]]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", nargs="+", type=Corpus.parse, help=CORPUS_HELP)
    parser.add_argument("--seeds", type=int, default=3)
    options = parser.parse_args()

    header("Corpus", "Labels", "Chosen k", "AMI", "At the true k", "Time over the true k's")
    scores = []
    for corpus in options.corpora:
        k = corpus.label_count()
        seeded = [[*corpus.arguments, "--seed", seed] for seed in range(options.seeds)]
        runs = np.array([[fit(*arguments), fit(*arguments, "-k", k)] for arguments in seeded])
        chosen, told = runs.mean(axis=0)
        scores.append([chosen[1], told[1]])
        ks = ", ".join(str(int(k)) for k in runs[:, 0, 0])
        row([corpus.path.stem, k, ks, *scores[-1], times(chosen[2] / told[2])])
    row(["Mean", "", "", *np.mean(scores, axis=0), ""])


if __name__ == "__main__":
    main()
