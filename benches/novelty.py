"""How well novelty tells the articles of a label that the model never saw, beside their distance."""

import argparse
import json
import tempfile
from pathlib import Path

import numpy as np
from common import CORPUS_HELP, NEWSCLUST, Corpus, header, measure, result, row
from sklearn.metrics import roc_auc_score


def write_texts(path: Path, texts: list[str]) -> None:
    path.write_text("".join(json.dumps({"text": text}) + "\n" for text in texts))


def areas(corpus: Corpus, folder: Path) -> list[float]:
    """Each label is left out in turn. Half of the corpus is fitted without it, and the other half is predicted."""
    texts, labels = corpus.labelled_texts()
    order = [at for at in np.random.default_rng(0).permutation(len(texts)) if texts[at].strip()]
    past, future = order[: len(order) // 2], order[len(order) // 2 :]
    known, new, model = folder / "known.jsonl", folder / "new.jsonl", folder / "topics.model"
    write_texts(new, [texts[at] for at in future])
    found = []
    for unseen in sorted(set(labels)):
        write_texts(known, [texts[at] for at in past if labels[at] != unseen])
        measure(NEWSCLUST, known, "-k", len(set(labels)) - 1, "--save-model", model)
        documents = result("predict", "--model", model, new)["documents"]
        truth = [labels[at] == unseen for at in future]
        # An article with no known term is as far as any can be.
        scores = [[one["novelty"] for one in documents], [one["distance"] or 2.0 for one in documents]]
        found.append([roc_auc_score(truth, score) for score in scores])
    return list(np.mean(found, axis=0))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", nargs="+", type=Corpus.parse, help=CORPUS_HELP)
    header("AUC", "Novelty", "Distance")
    found = []
    for corpus in parser.parse_args().corpora:
        with tempfile.TemporaryDirectory() as folder:
            found.append(areas(corpus, Path(folder)))
        row([corpus.path.stem, *found[-1]])
    row(["Mean", *np.mean(found, axis=0)])


if __name__ == "__main__":
    main()
