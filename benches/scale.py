"""Time and peak memory for 100,000 and a million articles, and for a large k."""

import argparse
import tempfile
from pathlib import Path

from common import CORPUS_HELP, NEWSCLUST, Argument, Corpus, Measurement, header, measure, row, times
from splice import splice


def iterations(run: Measurement) -> str:
    return run.stdout.split("Stopped after ")[1].split()[0]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("source", type=Path, help="a folder whose paragraphs are spliced")
    parser.add_argument("--wide", type=Corpus.parse, help=f"clustered at k=2,000; {CORPUS_HELP}")
    options = parser.parse_args()

    header("Corpus", "k", "Iterations", "Seconds", "Peak MiB", "Time over 100,000's")
    with tempfile.TemporaryDirectory() as folder:
        output: list[Argument] = ["--json", Path(folder) / "clusters.json"]
        if options.wide:
            run = measure(NEWSCLUST, *options.wide.arguments, "-k", 2000, *output)
            row([options.wide.path.name, 2000, iterations(run), run.seconds, round(run.peak_mib), ""])
        smaller: dict[int, float] = {}
        for count in (100_000, 1_000_000):
            splice(options.source, count, Path(folder) / "articles.jsonl")
            for k in (20, 1000):
                run = measure(NEWSCLUST, "--corpus", Path(folder) / "articles.jsonl", "-k", k, *output)
                row(
                    [
                        f"{count:,} articles",
                        k,
                        iterations(run),
                        run.seconds,
                        round(run.peak_mib),
                        times(run.seconds / smaller.setdefault(k, run.seconds)),
                    ]
                )


if __name__ == "__main__":
    main()
