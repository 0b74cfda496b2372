"""Any number of distinct posts, made from a few thousand so that no cache can flatter a result."""

import csv
import random
from datetime import UTC, datetime, timedelta
from itertools import islice
from pathlib import Path

from stream.events import Post

_START = datetime(2023, 1, 1, tzinfo=UTC)
# Indian Railways gets some 10,000 mentions a day.
_SECONDS_APART = 8.64
_OUR_TEXTS = sorted((Path(__file__).parents[1] / "classifier" / "examples").glob("railway-*.csv"))


class Corpus:
    """Each post joins the start of one text to the end of another, with one word misspelt."""

    def __init__(self, files=None, seed=0):
        self._random = random.Random(seed)
        self._texts = []
        for file in files or _OUR_TEXTS:
            with Path(file).open(newline="", encoding="utf-8") as lines:
                self._texts += (row["text"].split() for row in csv.DictReader(lines))
        # Our own examples are half as long as real posts.
        self._share = 0.5 if files else 1

    def posts(self, start, stop):
        return (self._post(number) for number in range(start, stop))

    def batches(self, start, stop, size=5_000):
        posts = self.posts(start, stop)
        while batch := list(islice(posts, size)):
            yield batch

    def _post(self, number):
        pick = self._random
        first, second = pick.choices(self._texts, k=2)
        words = first[: int(len(first) * self._share) + 1]
        words += second[int(len(second) * (1 - self._share)) :]
        at = pick.randrange(len(words))
        cut = pick.randint(0, len(words[at]))
        words[at] = words[at][:cut] + pick.choice("aeiouhnrst") + words[at][cut:]
        words.append(f"https://t.co/{number:x}")
        return Post(
            watch="railway",
            source="x",
            post_id=str(1_600_000_000_000_000_000 + number * 7_919),
            posted_at=_START + timedelta(seconds=int(number * _SECONDS_APART)),
            author=f"person{pick.randrange(200_000)}",
            text=" ".join(words),
        )
