"""What the benchmarks share: reading a corpus, timing a process, printing a table."""

import csv
import json
import os
import re
import shlex
import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

HERE = Path(__file__).resolve().parent
NEWSCLUST = Path(os.environ.get("NEWSCLUST", HERE.parent / "target" / "release" / "newsclust"))
CORPUS_HELP = "a path with any flags that reading it needs, as one argument: 'sogou --encoding gbk'"

Argument = str | int | Path


def read_corpus(path: Path | str, encoding: str = "utf-8") -> tuple[list[str], list[str]]:
    """A folder's texts, each labelled by its folder or, in a flat one, by the letters that start its name."""
    root = Path(path)
    files = sorted(file for file in root.rglob("*") if file.is_file())
    labels = [file.parent.name if file.parent != root else re.sub(r"^\d*|\..*", "", file.name) for file in files]
    return [file.read_text(encoding, errors="replace") for file in files], labels


@dataclass
class Corpus:
    """A corpus as it is named on a benchmark's command line."""

    path: Path
    flags: list[str]

    @classmethod
    def parse(cls, text: str) -> "Corpus":
        path, *flags = shlex.split(text)
        return cls(Path(path), flags)

    @property
    def arguments(self) -> list[Argument]:
        return ["--corpus", self.path, *self.flags]

    @property
    def encoding(self) -> str:
        return self.flags[self.flags.index("--encoding") + 1] if "--encoding" in self.flags else "utf-8"

    def labelled_texts(self) -> tuple[list[str], list[str]]:
        """Of a folder, of JSON Lines, or of a table with no header whose first column is the label."""
        if self.path.is_dir():
            return read_corpus(self.path, self.encoding)
        with self.path.open(encoding=self.encoding, newline="") as lines:
            if self.path.suffix == ".jsonl":
                rows = [[one["label"], one.get("title", ""), one.get("text", "")] for one in map(json.loads, lines)]
            else:
                rows = list(csv.reader(lines, delimiter="\t" if self.path.suffix == ".tsv" else ","))
        return ["\n".join(cells[1:]).strip() for cells in rows], [cells[0] for cells in rows]

    def label_count(self) -> int:
        return len(result(*self.arguments, "-k", 1)["clusters"][0]["label_counts"])

    def vectorize(self, folder: Path) -> tuple[Any, Any, list[str]]:
        """The counts, the TF-IDF rows and the labels, without the rows that have no weight."""
        import scipy.io

        measure(NEWSCLUST, "vectorize", *self.arguments, "--out", folder)
        counts, tfidf = (scipy.io.mmread(folder / name).tocsr() for name in ("counts.mtx", "tfidf.mtx"))
        usable = tfidf.getnnz(axis=1) > 0
        labels = (folder / "labels.txt").read_text().splitlines()
        return counts[usable], tfidf[usable], [label for label, keep in zip(labels, usable, strict=True) if keep]


@dataclass
class Measurement:
    seconds: float
    peak_mib: float
    stdout: str


def measure(*command: Argument, repeats: int = 1) -> Measurement:
    """The run of a process with the median time."""
    return measure_in_turn([command], repeats)[0]


def measure_in_turn(commands: Sequence[Sequence[Argument]], repeats: int) -> list[Measurement]:
    """Each command's median run. They take turns, so that a slow minute falls on all alike."""
    rounds = [[run_once(command) for command in commands] for _ in range(repeats)]
    return [sorted(runs, key=lambda run: run.seconds)[(repeats - 1) // 2] for runs in zip(*rounds, strict=True)]


def run_once(command: Sequence[Argument]) -> Measurement:
    with tempfile.TemporaryFile("w+") as stdout, tempfile.TemporaryFile("w+") as stderr:
        began = time.perf_counter()
        process = subprocess.Popen([str(part) for part in command], stdout=stdout, stderr=stderr)
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - began
        process.returncode = os.waitstatus_to_exitcode(status)
        stdout.seek(0)
        stderr.seek(0)
        if process.returncode != 0:
            sys.exit(f"{shlex.join(map(str, command))} failed:\n{stderr.read()}")
        return Measurement(seconds, usage.ru_maxrss / 1024, stdout.read())


def result(*arguments: Argument) -> Any:
    """The command's JSON, with the seconds of its stages under "timings"."""
    with tempfile.TemporaryDirectory() as folder:
        timings = Path(folder) / "timings.json"
        found = json.loads(measure(NEWSCLUST, *arguments, "--json", "-", "--timings", timings).stdout)
        return {**found, "timings": json.loads(timings.read_text())}


def header(*cells: str) -> None:
    print()
    row(cells)
    row(["---"] * len(cells))


def row(cells: Sequence[object]) -> None:
    print(
        "| " + " | ".join(f"{cell:.3f}" if isinstance(cell, float) else str(cell) for cell in cells) + " |", flush=True
    )


def times(ratio: float) -> str:
    return f"{ratio:.1f}×"
