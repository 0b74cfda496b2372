"""Each command's time from start to end, on a small and a large input."""

import csv
import shlex
import tempfile
import time
from pathlib import Path

import polars as pl

from benchmarks.corpus import Corpus
from benchmarks.rig import arguments
from classifier.training.corpus import WRITTEN
from tests.support.command import Trackside

# In this order, since each leaves what the next ones need.
COMMANDS = (
    "classify posts.csv --model fast",
    "classify few.csv",
    "replay posts.csv --model fast",
    "status",
    "sql 'SELECT * FROM topics_daily' --format csv",
    "monitor --once",
    "report --out brief.html",
    "export --out export.csv",
    "relabel --model fast",
    "purge --author person7",
    "train labelled.csv --target sentiment --out model",
    "evaluate labelled.csv --model model",
    "compare labelled.csv --target sentiment --recipe linear --recipe svm",
)


def write_inputs(folder, corpus, labelled, posts):
    """The slower commands get a hundredth of the posts."""
    rows = [(p.post_id, p.posted_at.isoformat(), p.author, p.text) for p in corpus.posts(0, posts)]
    for name, some in (("posts.csv", rows), ("few.csv", rows[: posts // 100])):
        with (folder / name).open("w", newline="") as file:
            csv.writer(file).writerows([("tweet_id", "created_at", "author", "text"), *some])
    labelled.sample(min(len(labelled), max(100, posts // 100)), seed=0).write_csv(
        folder / "labelled.csv"
    )


def seconds(trackside, command, **options):
    started = time.perf_counter()
    trackside.run(*shlex.split(command), timeout=None, **options)
    return f"{time.perf_counter() - started:.2f}"


def main():
    parser = arguments(__doc__)
    parser.add_argument("--posts", type=int, nargs="+", default=[100, 500_000])
    options = parser.parse_args()
    files = options.texts or sorted(WRITTEN.glob("railway-*.csv"))
    labelled = pl.concat(pl.read_csv(file, columns=["text", "sentiment"]) for file in files)
    with tempfile.TemporaryDirectory(prefix="trackside-") as scratch:
        with Trackside(Path(scratch, "once")) as trackside:
            for command in ("--help", "classify -", "classify - --model fast", "demo"):
                print(seconds(trackside, command, input="The fan is broken"), command, flush=True)
        for posts in options.posts:
            print(f"{posts:,} posts:")
            with Trackside(Path(scratch, str(posts))) as trackside:
                write_inputs(trackside.folder, Corpus(options.texts), labelled, posts)
                for command in COMMANDS:
                    print(seconds(trackside, command), command, flush=True)


if __name__ == "__main__":
    main()
