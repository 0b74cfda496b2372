"""How fast archives are read and filtered, and in how much memory.

python -m benchmarks.reading [--posts N] [--only NAME] [--replay]
"""

import argparse
import csv
import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from benchmarks.corpus import Corpus
from producers.archives.options import Options
from producers.archives.reading import open_archives
from producers.filter import Filter
from stream.builtin import BUILT_IN

_X_TIME = "%a %b %d %H:%M:%S +0000 %Y"
# What X sends beside the text, which makes a full post about five kilobytes.
_TOPIC = {"id": "1220701888179359745", "name": "Rail travel", "description": "About trains. " * 5}
_BALLAST = {
    "context_annotations": [{"domain": _TOPIC, "entity": _TOPIC}] * 12,
    "entities": {"urls": [{"start": 7, "end": 30, "url": "https://t.co/0123456789"}] * 15},
    "public_metrics": dict.fromkeys(("retweet_count", "reply_count", "like_count"), 0),
}


def _csv(columns):
    def write(posts, out):
        writer = csv.writer(out)
        writer.writerow(columns)
        writer.writerows([cell(post) for cell in columns.values()] for post in posts)

    return write


def _lines(record):
    return lambda posts, out: out.writelines(json.dumps(record(post)) + "\n" for post in posts)


def _v2(post):
    data = {"id": post.post_id, "text": post.text, "created_at": post.posted_at.isoformat()}
    users = [{"id": "7", "username": post.author}]
    return {"data": data | {"author_id": "7"} | _BALLAST, "includes": {"users": users}}


def _v1(post):
    time, user = post.posted_at.strftime(_X_TIME), {"screen_name": post.author}
    return {
        "id_str": post.post_id,
        "full_text": post.text,
        "created_at": time,
        "user": user,
    } | _BALLAST


def _array(posts, out):
    out.writelines(("," if n else "[") + json.dumps(_v1(post)) for n, post in enumerate(posts))
    out.write("]")


_PLAIN = {
    "id": lambda post: post.post_id,
    "created_at": lambda post: post.posted_at.isoformat(),
    "author": lambda post: post.author,
    "text": lambda post: post.text,
}
_WITHOUT_IDS = {
    "Name": lambda post: post.author,
    "Date": lambda post: post.posted_at.strftime("%d/%m/%Y %H:%M:%S"),
    "Comment": lambda post: post.text,
}
WRITERS = {
    "csv": _csv(_PLAIN),
    "csv-without-ids": _csv(_WITHOUT_IDS),
    "jsonl": _lines(lambda post: {name: cell(post) for name, cell in _PLAIN.items()}),
    "x-v2": _lines(_v2),
    "x-v1": _lines(_v1),
    "x-v1-array": _array,
}


def posts_per_cpu_second(path):
    watch = BUILT_IN["railway"]
    only, read, started = Filter.of(watch), 0, time.process_time()
    with open_archives([path], watch, Options(date_order="day-first")) as [archive]:
        for batch in archive.batches():
            only.keep(batch)
            read += len(batch)
    return read / (time.process_time() - started)


def replay_megabytes(path):
    """The peak memory of the whole command, labelling and storing too, without PostgreSQL's."""
    command = [
        sys.executable,
        "-m",
        "trackside",
        "replay",
        path,
        "--model=fast",
        "--date-order=day-first",
    ]
    settings = {
        "TRACKSIDE_HOME": f"{path}.home",
        "TRACKSIDE_DATABASE_URL": "",
        "TRACKSIDE_KAFKA": "",
    }
    with subprocess.Popen(command, env=os.environ | settings) as process:
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit("The replay failed.")
    return usage.ru_maxrss / 1024


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--posts", type=int, default=100_000)
    parser.add_argument("--only", choices=WRITERS, action="append")
    parser.add_argument("--replay", action="store_true", help="measure a whole replay's memory")
    arguments = parser.parse_args()
    for name in arguments.only or WRITERS:
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, name)
            with path.open("w", newline="", encoding="utf-8") as out:
                WRITERS[name](Corpus().posts(0, arguments.posts), out)
            if arguments.replay:
                result = f"{replay_megabytes(path):,.0f} MB at most"
            else:
                result = f"{posts_per_cpu_second(path):,.0f} posts per CPU-second"
            print(f"{name}, {path.stat().st_size / 1e6:,.0f} MB: {result}", flush=True)


if __name__ == "__main__":
    main()
