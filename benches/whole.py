"""The whole process on defaults, beside the scikit-learn script, with k the number of labels."""

import argparse
import json
import statistics
import sys

from common import CORPUS_HELP, HERE, NEWSCLUST, Argument, Corpus, header, measure_in_turn, result, row, times


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", nargs="+", type=Corpus.parse, help=CORPUS_HELP)
    parser.add_argument("--sib", action="store_true", help="compare with sIB instead")
    parser.add_argument("--repeats", type=int, default=3, help="of the peer")
    options = parser.parse_args()

    header(
        "Corpus",
        "newsclust, s",
        "Peer, s",
        "Its imports, s",
        "Ratio",
        "Without imports",
        "Purity",
        "Peer's purity",
        "All threads over one",
    )
    for corpus in options.corpora:
        k = corpus.label_count() or 5
        command: list[Argument] = [NEWSCLUST, *corpus.arguments, "-k", k]
        script = [HERE / "script.py", corpus.path, k, "--encoding", corpus.encoding, *["--sib"] * options.sib]
        # Ours run before and after each of the peer's, so that a slow minute falls on both alike.
        pairs: list[list[Argument]] = [command, [*command, "--threads", 1]] * 3
        runs = measure_in_turn([*pairs, [sys.executable, *script], *pairs], options.repeats)
        peer = runs.pop(len(pairs))
        ours, alone = (statistics.median(run.seconds for run in runs[first::2]) for first in (0, 1))
        told = json.loads(peer.stdout)
        purity = result(*corpus.arguments, "-k", k)["scores"]["purity"]
        ratios = [times(peer.seconds / ours), times((peer.seconds - told["imports"]) / ours)]
        row(
            [
                corpus.path.name,
                ours,
                peer.seconds,
                told["imports"],
                *ratios,
                purity,
                told["purity"],
                f"{alone / ours:.2f}×",
            ]
        )


if __name__ == "__main__":
    main()
