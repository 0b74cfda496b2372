"""A consumer's memory as it stores ten million posts, and its speed then against at a million."""

import time

from benchmarks.corpus import Corpus
from benchmarks.rig import arguments, peak_megabytes, publish, running_rig, wait_for_commits

_BURST = 300_000
_STEP = 100_000


def fill(rig, broker, url, corpus, posts, minutes):
    """Returns the consumer's resident memory after each step."""
    consumer = rig.consumer(broker, url)
    started, memory = time.monotonic(), []
    for start in range(0, posts, _STEP):
        publish(broker, corpus.batches(start, start + _STEP))
        wait_for_commits(broker, start + _STEP, [consumer])
        memory.append(peak_megabytes(consumer, "VmRSS"))
        time.sleep(max(0, started + 60 * minutes * (start + _STEP) / posts - time.monotonic()))
    peak = peak_megabytes(consumer)
    consumer.stop()
    return memory, peak


def burst(rig, broker, url, corpus, stored):
    publish(broker, corpus.batches(stored, stored + _BURST))
    started = time.perf_counter()
    consumer = rig.consumer(broker, url)
    wait_for_commits(broker, stored + _BURST, [consumer])
    seconds = time.perf_counter() - started
    consumer.stop()
    return _BURST / seconds


def main():
    parser = arguments(__doc__)
    parser.add_argument("--posts", type=int, default=10_000_000)
    parser.add_argument("--minutes", type=float, default=30, help="the least that filling takes")
    options = parser.parse_args()
    corpus, many, few = Corpus(options.texts), options.posts, options.posts // 10
    with running_rig() as rig, rig.new_database() as large, rig.new_database() as small:
        large_topic, small_topic = rig.new_topic(), rig.new_topic()
        fill(rig, small_topic, small, corpus, few, 0)
        memory, peak = fill(rig, large_topic, large, corpus, many, options.minutes)
        tenths = ", ".join(f"{value:.0f}" for value in memory[:: len(memory) // 10] + memory[-1:])
        print(f"Consumer's memory in MB, start to end: {tenths}; peak {peak:.0f}", flush=True)
        # Back to back, so that both meet the same machine.
        at_few = burst(rig, small_topic, small, corpus, few)
        at_many = burst(rig, large_topic, large, corpus, many)
        print(f"Posts a second with {few:,} stored: {at_few:,.0f}; with {many:,}: {at_many:,.0f}")
        print(f"Ratio: {at_many / at_few:.0%}")


if __name__ == "__main__":
    main()
