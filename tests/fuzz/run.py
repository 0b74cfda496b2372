"""Coverage-guided fuzzing of a parser, with Atheris: `python -m tests.fuzz.run archives|wire`.

Any exception but a clean refusal stops the run, as does an input that takes 20 s or 1 GB.
Further arguments go to libFuzzer.
"""

import gzip
import logging
import sys
import tempfile
from contextlib import suppress
from pathlib import Path

import atheris

with atheris.instrument_imports(include=["producers", "stream"]):
    from producers.archives.options import Options
    from producers.archives.reading import open_archives
    from stream import wire
    from stream.builtin import BUILT_IN
    from stream.errors import BadRecordError, TracksideError
    from stream.events import Deletion, Gap, Heartbeat, Post, Reject
    from stream.frames import to_frame

from tests.support.posts import NOON, post

_LIMITS = ("-max_total_time=600", "-rss_limit_mb=1024", "-timeout=20", "-max_len=8192")
_OURS = {"watch": "railway", "source": "x"}
_EVENTS = (
    post(1, "late\0 #tag \U0001f621", author="a", hashtags=("b",), repost_of="2", version=1),
    Deletion(**_OURS, post_id="1"),
    Reject(**_OURS, location="a:1", raw=b"{", reason="cut"),
    Gap(**_OURS, started_at=NOON, ended_at=NOON, reason="down"),
    Heartbeat(**_OURS, at=NOON, read_today=1, daily_cap=2),
)
_TABLE = 'Title\n\nid;date;user;text\n1875000000000000123;25/04/2024 10:00;a;"late; ""again"""\n'
_ARCHIVES = (
    _TABLE.encode(),
    _TABLE.encode("utf-16"),
    gzip.compress(_TABLE.encode()),
    b'tweetId\ttweetText\ttimestamp\n1.8E+18\tsaid "no\t Mon Oct 29 22:34:01 +0000 2012\n',
    b'"4","3","Mon May 11 03:17:40 PDT 2009","NO_QUERY","a","good"\n',
    b"one post a line\nand another\n",
    b'[{"text":"a","created_at":1700000000,"user":{"name":"b"},"url":"https://x.com/b/status/9"}]',
    b'{"data":[{"id":"2","text":"RT @a: b","author_id":"3","created_at":"2024-01-01T00:00:00.000Z",'
    b'"edit_history_tweet_ids":["2"],"note_tweet":{"text":"c"},"referenced_tweets":[{"type":'
    b'"retweeted","id":"1"}]}],"includes":{"tweets":[{"id":"1","text":"&amp;"}],"users":[{"id":"3",'
    b'"username":"d"}]},"meta":{}}\n',
    b'window.YTD.tweets.part0 = [{"tweet":{"id_str":"1","full_text":"a","created_at":'
    b'"Wed Jun 08 14:19:55 +0000 2016","user":{"screen_name":"b"},"entities":{"hashtags":[]}}}]',
    b'{"data":[{"id":"1_2","message":"a","created_time":"2020-01-01T00:00:00+0000","from":{"name":'
    b'"b"}}],"paging":{}}',
    b'{"_type":"snscrape.modules.twitter.Tweet","url":"https://x.com/a/status/1","id":1,"date":'
    b'"2020-01-01T00:00:00+00:00","content":"a","user":{"username":"a"}}\n',
    b'{"did":"did:plc:a","time_us":1700000000000000,"kind":"commit","commit":{"operation":"create",'
    b'"collection":"app.bsky.feed.post","rkey":"b","record":{"text":"c","createdAt":'
    b'"2024-01-01T00:00:00Z"}}}\n',
)


def check_events(events):
    """What a parser lets through has to survive the wire and the table."""
    events = [wire.decode(wire.encode(event)) for event in events]
    if posts := [event for event in events if isinstance(event, Post)]:
        assert to_frame(posts).height == len(posts)


def read_wire(data, folder):
    try:
        event = wire.decode(data)
    except BadRecordError:
        return
    check_events([event])


def read_archive(data, folder):
    file = folder / "archive"
    file.write_bytes(data)
    with suppress(TracksideError), open_archives([file], BUILT_IN["railway"], Options()) as found:
        for archive in found:
            for batch in archive.batches():
                check_events(batch)


def main():
    logging.disable()
    read, seeds = {
        "wire": (read_wire, map(wire.encode, _EVENTS)),
        "archives": (read_archive, _ARCHIVES),
    }[sys.argv[1]]
    with tempfile.TemporaryDirectory(prefix="trackside-") as name:
        folder, corpus = Path(name), Path(name, "corpus")
        corpus.mkdir()
        for number, seed in enumerate(seeds):
            (corpus / str(number)).write_bytes(seed)
        arguments = [sys.argv[0], *_LIMITS, *sys.argv[2:], str(corpus)]
        atheris.Setup(arguments, lambda data: read(data, folder))
        atheris.Fuzz()


if __name__ == "__main__":
    main()
