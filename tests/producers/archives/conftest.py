import json
from dataclasses import dataclass

import pytest

from producers.archives.options import Options
from producers.archives.reading import open_archives
from stream.builtin import BUILT_IN
from stream.events import Post, Reject


@dataclass
class Result:
    events: list
    description: str

    @property
    def posts(self):
        return [event for event in self.events if isinstance(event, Post)]

    @property
    def texts(self):
        return [post.text for post in self.posts]

    @property
    def ids(self):
        return [post.post_id for post in self.posts]

    @property
    def times(self):
        return [post.posted_at for post in self.posts]

    @property
    def rows(self):
        return [(p.source, p.post_id, p.posted_at, p.author, p.text) for p in self.posts]

    @property
    def rejects(self):
        return [event for event in self.events if isinstance(event, Reject)]

    @property
    def rejected(self):
        return [reject.location for reject in self.rejects]


@pytest.fixture(scope="session")
def read_path():
    def read_path(*paths, **options):
        with open_archives(paths, BUILT_IN["railway"], Options(**options)) as archives:
            events = [e for archive in archives for batch in archive.batches() for e in batch]
            return Result(events, archives[0].description)

    return read_path


@pytest.fixture(scope="session")
def read(read_path, tmp_path_factory):
    """Save bytes, text, or a list of records as JSON lines, and read them for the railway watch."""
    folder = tmp_path_factory.mktemp("archives")

    def read(content, name="posts.csv", **options):
        if isinstance(content, list):
            content, name = "".join(json.dumps(record) + "\n" for record in content), "posts.jsonl"
        (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return read_path(folder / name, **options)

    return read
