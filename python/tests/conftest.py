import csv
import json
import random
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]


def read(folder):
    files = sorted((ROOT / "corpus" / folder).rglob("*.txt"))
    return [file.read_text(encoding="utf-8") for file in files], [file.parent.name for file in files]


@pytest.fixture(scope="session")
def texts():
    return read("english")[0]


@pytest.fixture(scope="session")
def labels():
    return read("english")[1]


@pytest.fixture(scope="session")
def chinese():
    return read("chinese")[0]


@pytest.fixture(scope="session")
def spliced(texts, labels):
    """2,000 articles of sample sentences, mixed enough that k-means needs several iterations."""
    sentences = {label: [] for label in labels}
    for text, label in zip(texts, labels, strict=True):
        sentences[label] += text.replace("\n", " ").split(". ")
    chance, topics = random.Random(0), sorted(sentences)
    drawn = [chance.choice(topics) for _ in range(2000)]
    parts = ([*chance.sample(sentences[own], 6), chance.choice(sentences[chance.choice(topics)])] for own in drawn)
    return [". ".join(part) for part in parts], drawn


@pytest.fixture(scope="session")
def command():
    """Runs the command, and returns its JSON."""
    build = ["cargo", "build", "--quiet", "--bin", "newsclust", "--message-format", "json"]
    messages = subprocess.run(build, cwd=ROOT, check=True, stdout=subprocess.PIPE).stdout.splitlines()
    [program] = filter(None, (json.loads(message).get("executable") for message in messages))

    def run(*arguments):
        done = subprocess.run([program, *map(str, arguments), "--json", "-"], check=True, stdout=subprocess.PIPE)
        return json.loads(done.stdout)

    return run


@pytest.fixture
def table(tmp_path):
    """Writes texts as a CSV file, and returns its path."""

    def write(texts):
        path = tmp_path / "articles.csv"
        with path.open("w", newline="", encoding="utf-8") as out:
            csv.writer(out).writerows([("id", "text"), *enumerate(texts, 1)])
        return path

    return write


def clusters_of(found):
    return [-1 if document["cluster"] is None else document["cluster"] for document in found["documents"]]
