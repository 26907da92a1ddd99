"""Stories: their quality, the largest in each week of a feed, and their time and memory."""

import argparse
import datetime
import json
import os
import statistics
import tempfile
import time
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import splice
from common import CORPUS_HELP, NEWSCLUST, Argument, Corpus, header, measure, result, row, times
from sklearn.cluster import AgglomerativeClustering
from sparse_dot_topn import sp_matmul_topn

PEER_THRESHOLD = 0.19
FEWEST_IN_A_WEEK = 500
ROUNDS = 5

Record = dict[str, Any]


def read_records(path: Path) -> list[Record]:
    with path.open(encoding="utf-8") as lines:
        return [json.loads(line) for line in lines]


def write_records(path: Path, records: Iterable[Record]) -> None:
    with path.open("w", encoding="utf-8") as out:
        out.writelines(json.dumps(record, ensure_ascii=False) + "\n" for record in records)


def find_stories(*corpus: Argument) -> Any:
    return result(*corpus, "-k", 2, "--stories")


def b_cubed_f1(labels: Sequence[str | None], found: Sequence[Hashable]) -> float:
    """Over the labelled articles. One with no label is wrong in any labelled article's story."""
    pairs = [pair for pair in zip(labels, found, strict=True) if pair[0] is not None]
    both, label_sizes, found_sizes = Counter(pairs), Counter(labels), Counter(found)
    precision = statistics.fmean(both[label, story] / found_sizes[story] for label, story in pairs)
    recall = statistics.fmean(both[label, story] / label_sizes[label] for label, story in pairs)
    return 2 * precision * recall / (precision + recall)


def average_linkage(path: Path) -> Any:
    import scipy.io

    with tempfile.TemporaryDirectory() as folder:
        measure(NEWSCLUST, "vectorize", "--corpus", path, "--out", folder)
        rows = scipy.io.mmread(Path(folder) / "tfidf.mtx").tocsr()
    peer = AgglomerativeClustering(None, metric="precomputed", linkage="average", distance_threshold=1 - PEER_THRESHOLD)
    return peer.fit_predict(np.clip(1 - (rows @ rows.T).toarray(), 0, 1))


def quality(paths: list[Path]) -> None:
    header("Set", "Articles", "newsclust", "Average linkage")
    scores = []
    for path in paths:
        labels = [record.get("label") for record in read_records(path)]
        documents = find_stories("--corpus", path)["documents"]
        found = [document["story"] or document["id"] for document in documents]
        scores.append([b_cubed_f1(labels, found), b_cubed_f1(labels, average_linkage(path))])
        row([path.stem, len(labels), *scores[-1]])
    row(["Mean", "", *map(statistics.fmean, zip(*scores, strict=True))])


def weeks(feed: Path) -> None:
    by_week = defaultdict(list)
    for record in read_records(feed):
        by_week[datetime.date.fromisoformat(record["date"][:10]).strftime("%G-W%V")].append(record)
    header("Week", "Articles", "Largest story", "Share", "Its headline")
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "week.jsonl"
        for week, records in sorted(by_week.items()):
            if len(records) >= FEWEST_IN_A_WEEK:
                write_records(path, records)
                largest = find_stories("--corpus", path)["stories"][0]
                row([week, len(records), largest["size"], f"{largest['size'] / len(records):.1%}", largest["headline"]])


def speed(corpus: Corpus) -> None:
    with tempfile.TemporaryDirectory() as folder:
        rows = corpus.vectorize(Path(folder))[1].astype(np.float32)
    columns, rounds = rows.T.tocsr(), []
    for _ in range(ROUNDS):
        without, ours = result(*corpus.arguments, "-k", 2)["timings"], find_stories(*corpus.arguments)["timings"]
        began = time.perf_counter()
        sp_matmul_topn(rows, columns, top_n=20, threshold=0.1, n_threads=os.cpu_count())
        # The terms that stories go by are counted in an earlier stage.
        rounds.append([ours["stories"], ours["vocabulary"] - without["vocabulary"], time.perf_counter() - began])
    stage, counting, theirs = map(statistics.median, zip(*rounds, strict=True))
    header("Articles", "Stories, s", "Counting their terms, s", "sparse_dot_topn's neighbours, s", "Ratio, with both")
    row([rows.shape[0], stage, counting, theirs, times(theirs / (stage + counting))])


def scale(source: Path, counts: list[int], per_day: int) -> None:
    header("Articles", "Stories, s", "Peak MiB", "Without stories")
    with tempfile.TemporaryDirectory() as folder:
        path, timings = Path(folder) / "dated.jsonl", Path(folder) / "timings.json"
        for count in counts:
            days = (datetime.date(2020, 1, 1) + datetime.timedelta(number // per_day) for number in range(count))
            articles = zip(splice.articles(source, count), days, strict=True)
            write_records(path, ({**article, "date": str(day)} for article, day in articles))
            command: list[Argument] = [NEWSCLUST, "--corpus", path, "-k", 5, "--timings", timings]
            without, run = measure(*command), measure(*command, "--stories")
            seconds = json.loads(timings.read_text())["stories"]
            row([count, seconds, round(run.peak_mib), round(without.peak_mib)])


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    jobs = parser.add_subparsers(required=True)
    job = jobs.add_parser("quality", help="B-cubed F1 on JSON Lines whose labels are the true stories")
    job.add_argument("paths", type=Path, nargs="+")
    job.set_defaults(run=quality)
    job = jobs.add_parser("weeks", help="the largest story in each week of a dated JSON Lines feed, run alone")
    job.add_argument("feed", type=Path)
    job.set_defaults(run=weeks)
    job = jobs.add_parser("speed", help="the stories stage beside sparse_dot_topn")
    job.add_argument("corpus", type=Corpus.parse, help=CORPUS_HELP)
    job.set_defaults(run=speed)
    job = jobs.add_parser("scale", help="time and memory on dated articles spliced from a folder")
    job.add_argument("source", type=Path)
    job.add_argument("counts", type=int, nargs="+")
    job.add_argument("--per-day", type=int, default=3000)
    job.set_defaults(run=scale)
    options = vars(parser.parse_args())
    options.pop("run")(**options)
