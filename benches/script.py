"""The script that people write today. It prints its purity, and the seconds that its imports took."""

import time

began = time.perf_counter()

import argparse  # noqa: E402
import json  # noqa: E402
import multiprocessing  # noqa: E402
import re  # noqa: E402

from common import read_corpus  # noqa: E402
from sklearn.cluster import KMeans  # noqa: E402
from sklearn.feature_extraction.text import CountVectorizer, TfidfVectorizer  # noqa: E402
from sklearn.metrics.cluster import contingency_matrix  # noqa: E402

imports = time.perf_counter() - began


def segment(text: str) -> str:
    import jieba

    return " ".join(jieba.cut(text))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder")
    parser.add_argument("k", type=int)
    parser.add_argument("--encoding", default="utf-8")
    parser.add_argument("--sib", action="store_true", help="use IBM's sIB on the counts")
    options = parser.parse_args()

    texts, labels = read_corpus(options.folder, options.encoding)
    if sum(bool(re.search("[一-鿿]{12}", text)) for text in texts[:100]) > 50:
        with multiprocessing.Pool() as pool:
            texts = pool.map(segment, texts, chunksize=100)
    if options.sib:
        from sib import SIB

        counts = CountVectorizer(stop_words="english", min_df=2).fit_transform(texts)
        clusters = SIB(options.k, random_state=0).fit(counts).labels_
    else:
        rows = TfidfVectorizer(stop_words="english", min_df=2).fit_transform(texts)
        clusters = KMeans(options.k, random_state=0).fit_predict(rows)
    purity = contingency_matrix(labels, clusters).max(axis=0).sum() / len(labels)
    print(json.dumps({"purity": purity, "imports": imports}))


if __name__ == "__main__":
    main()
