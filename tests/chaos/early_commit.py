"""A consumer that commits offsets before the write, which the checker must notice."""

from consumers.reader import Reader
from trackside.cli import main

fetch = Reader.fetch


def fetch_and_commit(reader, *arguments):
    fetched = fetch(reader, *arguments)
    reader.commit(fetched.offsets)
    return fetched


Reader.fetch = fetch_and_commit
main()
