"""Every reader, output and other command, on 10,000 spliced articles and on ten times that."""

import argparse
import csv
import gzip
import html
import json
import tempfile
from pathlib import Path

import pandas as pd
from common import NEWSCLUST, Argument, header, measure, row, times
from splice import articles

SIZES = (10_000, 100_000)


def write_inputs(source: Path, count: int, folder: Path) -> None:
    made = list(articles(source, count))
    lines = "".join(json.dumps(article) + "\n" for article in made)
    (folder / "a.jsonl").write_text(lines)
    (folder / "a.jsonl.gz").write_bytes(gzip.compress(lines.encode(), 4))
    (folder / "a.json").write_text(json.dumps(made))
    for name, separator in [("a.csv", ","), ("a.tsv", "\t")]:
        with (folder / name).open("w", newline="", encoding="utf-8") as out:
            writer = csv.DictWriter(out, ["label", "text"], delimiter=separator)
            writer.writeheader()
            writer.writerows(made)
    (folder / "one.jsonl").write_text(lines[: lines.index("\n")])
    table = pd.DataFrame(made).replace(r"[\x00-\x08\x0b-\x1f]", " ", regex=True)
    table.to_parquet(folder / "a.parquet")
    table.to_excel(folder / "a.xlsx", index=False, engine="xlsxwriter")
    items = "".join(f"<item><description>{html.escape(text)}</description></item>" for text in table["text"])
    (folder / "a.xml").write_text(f'<rss version="2.0"><channel>{items}</channel></rss>', "utf-8")
    table.assign(date=pd.date_range("2020-01-01", periods=count, freq="min")).to_csv(folder / "dated.csv", index=False)
    (folder / "files").mkdir()
    (folder / "pages").mkdir()
    for number, article in enumerate(made):
        (folder / "files" / f"{number}.txt").write_text(article["text"], "utf-8")
        body = "".join(f"<p>{html.escape(line)}</p>" for line in article["text"].split("\n"))
        (folder / "pages" / f"{number}.html").write_text(f"<!doctype html><script>run()</script><body>{body}", "utf-8")


def jobs(folder: Path) -> dict[str, list[Argument]]:
    plain: list[Argument] = ["--corpus", folder / "a.jsonl", "-k", 20]
    readers = {
        "JSON Lines": "a.jsonl",
        "gzip": "a.jsonl.gz",
        "JSON array": "a.json",
        "CSV": "a.csv",
        "CSV with dates": "dated.csv",
        "TSV": "a.tsv",
        "Parquet": "a.parquet",
        "Workbook": "a.xlsx",
        "RSS": "a.xml",
        "Text files": "files",
        "Saved pages": "pages",
    }
    return {
        **{name: ["--corpus", folder / path, "-k", 20] for name, path in readers.items()},
        "No k": ["--corpus", folder / "a.jsonl"],
        **{f"`--{flag}`": [*plain, f"--{flag}"] for flag in ("dedup", "subtopics", "stories")},
        **{
            f"`--{flag}`": [*plain, f"--{flag}", folder / flag]
            for flag in ("json", "csv", "html", "plot", "save-topics", "save-model")
        },
        "`--topics`": [*plain, "--topics", folder / "save-topics"],
        "`--from-model`": [*plain, "--from-model", folder / "save-model"],
        "`--algorithm bisecting`": [*plain, "--algorithm", "bisecting"],
        "`predict`": ["predict", "--model", folder / "save-model", folder / "a.jsonl"],
        "`predict`, one article": ["predict", "--model", folder / "save-model", folder / "one.jsonl"],
        "`vectorize`": ["vectorize", "--corpus", folder / "a.jsonl", "--out", folder / "vectors"],
        "`--matrix`": ["--matrix", folder / "vectors" / "counts.mtx", "-k", 20],
        "`sweep`": ["sweep", "--corpus", folder / "a.jsonl"],
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("source", type=Path, help="a folder whose paragraphs are spliced")
    options = parser.parse_args()

    seconds: dict[str, list[float]] = {}
    for count in SIZES:
        with tempfile.TemporaryDirectory() as folder:
            write_inputs(options.source, count, Path(folder))
            for name, arguments in jobs(Path(folder)).items():
                seconds.setdefault(name, []).append(
                    measure(NEWSCLUST, *arguments, repeats=1 if name == "`sweep`" else 3).seconds
                )
    header("Whole run at k=20", *(f"{count:,} articles, s" for count in SIZES), "Growth")
    for name, (small, large) in seconds.items():
        row([name, small, large, times(large / small)])


if __name__ == "__main__":
    main()
