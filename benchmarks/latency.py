"""How long a post takes from being published to being visible in SQL, at a steady rate."""

import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from statistics import quantiles

import psycopg2

from benchmarks.corpus import Corpus
from benchmarks.rig import arguments, peak_megabytes, publish, running_rig, wait_for_commits
from producers.publisher import Publisher

_WARM_UP = 100


def send_steadily(broker, posts, rate):
    """Returns when each post was due, so that a publisher which falls behind hides nothing."""
    step = max(1, rate // 100)
    due = {}
    with Publisher(broker) as publisher:
        started = time.perf_counter()
        for at in range(0, len(posts), step):
            time.sleep(max(0, started + at / rate - time.perf_counter()))
            due |= dict.fromkeys((p.post_id for p in posts[at : at + step]), started + at / rate)
            publisher.send(posts[at : at + step])
        publisher.flush()
    return due


def watch_arrive(url, posts):
    """Returns when each post was first seen, looking every 20 ms."""
    seen = {}
    with closing(psycopg2.connect(url)) as connection:
        connection.autocommit = True
        cursor = connection.cursor()
        for oldest in posts:
            while oldest.post_id not in seen:
                time.sleep(0.02)
                cursor.execute(
                    "SELECT post_id FROM posts WHERE watch = 'railway' AND posted_at >= %s",
                    [oldest.posted_at],
                )
                now = time.perf_counter()
                for (post_id,) in cursor:
                    seen.setdefault(post_id, now)
    return seen


def main():
    parser = arguments(__doc__)
    parser.add_argument("--seconds", type=int, default=30)
    options = parser.parse_args()
    corpus = Corpus(options.texts)
    with running_rig() as rig, ThreadPoolExecutor() as pool:
        for model, rate in (("fast", 1_000), ("accurate", 50)):
            broker = rig.new_topic()
            with rig.new_database() as url:
                consumer = rig.consumer(broker, url, model)
                publish(broker, corpus.batches(0, _WARM_UP))
                wait_for_commits(broker, _WARM_UP, [consumer])
                posts = list(corpus.posts(_WARM_UP, _WARM_UP + rate * options.seconds))
                arriving = pool.submit(watch_arrive, url, posts)
                due, seen = send_steadily(broker, posts, rate), arriving.result()
                cuts = quantiles(((seen[key] - due[key]) * 1000 for key in due), n=100)
                print(
                    f"{model} at {rate:,} posts a second: median {cuts[49]:.0f} ms, "
                    f"99% within {cuts[98]:.0f} ms; consumer {peak_megabytes(consumer):.0f} MB"
                )
                consumer.stop()


if __name__ == "__main__":
    main()
