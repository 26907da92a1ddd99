"""How well --topics sorts a corpus into its labels, and how much of a fit survives --save-topics."""

import argparse
import tempfile
from pathlib import Path

import numpy as np
from common import CORPUS_HELP, Corpus, header, result, row
from sklearn.metrics import f1_score


def macro_f1(corpus: Corpus, topics: Path) -> float:
    """Over the file's names, which are labels of the corpus, and on all its articles."""
    found = result(*corpus.arguments, "--topics", topics)
    names = [cluster["name"] for cluster in found["clusters"]]
    truth = [one["label"] or "" for one in found["documents"]]
    given = ["" if one["cluster"] is None else names[one["cluster"]] for one in found["documents"]]
    return float(f1_score(truth, given, labels=[one["name"] for one in found["settings"]["topics"]], average="macro"))


def kept_share(corpus: Corpus, topics: Path) -> float:
    """Of the assignments of an unguided fit, with the same k, when it starts again from its saved topics."""
    k = len(result(*corpus.arguments, "--topics", topics)["clusters"])
    with tempfile.TemporaryDirectory() as folder:
        saved = Path(folder) / "topics.txt"
        first = result(*corpus.arguments, *([] if "-k" in corpus.flags else ["-k", str(k)]), "--save-topics", saved)
        again = result(*corpus.arguments, "--topics", saved)
    pairs = zip(first["documents"], again["documents"], strict=True)
    return float(np.mean([before["cluster"] == after["cluster"] for before, after in pairs]))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("topics", type=Path, help="a folder with a topics file for each corpus, as bbc.txt for bbc")
    parser.add_argument("corpora", nargs="+", type=Corpus.parse, help=CORPUS_HELP)
    options = parser.parse_args()
    header("Corpus", "Macro F1", "Kept after saving")
    found = []
    for corpus in options.corpora:
        topics = options.topics / f"{corpus.path.stem}.txt"
        found.append([macro_f1(corpus, topics), kept_share(corpus, topics)])
        row([corpus.path.stem, *found[-1]])
    row(["Mean", *np.mean(found, axis=0)])


if __name__ == "__main__":
    main()
