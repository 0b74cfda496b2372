"""The posts that were collected, so that only their deletions are passed on."""

import hashlib
from collections import defaultdict
from contextlib import suppress
from pathlib import Path

import msgspec

from producers.state import write_durably

# A digest of the account, the post's key, and the watch.
_Line = tuple[str, str, str]
_decoder = msgspec.json.Decoder(_Line)


class Kept:
    """A file that only grows, by a line for each post. It names no account and holds no text."""

    def __init__(self, folder: Path) -> None:
        self._path = folder / "bluesky-kept.v1.jsonl"
        self._accounts: dict[str, set[tuple[str, str]]] = defaultdict(set)
        self._unsaved: list[_Line] = []
        with suppress(FileNotFoundError), self._path.open("rb") as file:
            for line in file:
                with suppress(msgspec.DecodeError):  # cut off by a crash, before its post was sent
                    account, rkey, watch = _decoder.decode(line)
                    self._accounts[account].add((rkey, watch))

    def of(self, did: str) -> set[tuple[str, str]]:
        """The key and the watch of each of this account's posts."""
        return self._accounts.get(_digest(did), set())

    def add(self, did: str, rkey: str, watch: str) -> None:
        if (rkey, watch) not in self.of(did):
            self._accounts[_digest(did)].add((rkey, watch))
            self._unsaved.append((_digest(did), rkey, watch))

    def save(self) -> None:
        if self._unsaved:
            lines = b"".join(b"\n" + msgspec.json.encode(line) for line in self._unsaved)
            write_durably(self._path, "ab", lines)
            self._unsaved.clear()


def _digest(did: str) -> str:
    return hashlib.blake2b(did.encode(), digest_size=10).hexdigest()
