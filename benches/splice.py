"""Makes any number of labelled articles of about 200 words, each from real paragraphs of one label."""

import argparse
import json
import random
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from common import read_corpus

WORDS = 200


def articles(source: Path, count: int, encoding: str = "utf-8") -> Iterator[dict[str, str]]:
    paragraphs: defaultdict[str, list[tuple[str, int]]] = defaultdict(list)
    for text, label in zip(*read_corpus(source, encoding), strict=True):
        split = (paragraph.split() for paragraph in text.split("\n\n"))
        paragraphs[label] += [(" ".join(words), len(words)) for words in split if 15 <= len(words) <= WORDS // 2]
    labels = sorted(label for label, found in paragraphs.items() if found)
    chance = random.Random(0)
    for _ in range(count):
        label, chosen, words = chance.choice(labels), [], 0
        while words < WORDS - 20:
            paragraph, length = chance.choice(paragraphs[label])
            chosen.append(paragraph)
            words += length
        yield {"label": label, "text": "\n".join(chosen)}


def splice(source: Path, count: int, target: Path, encoding: str = "utf-8") -> None:
    """Writes the articles as JSON Lines."""
    with target.open("w", encoding="utf-8") as out:
        out.writelines(json.dumps(article, ensure_ascii=False) + "\n" for article in articles(source, count, encoding))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("source", type=Path)
    parser.add_argument("count", type=int)
    parser.add_argument("target", type=Path)
    options = parser.parse_args()
    splice(options.source, options.count, options.target)
