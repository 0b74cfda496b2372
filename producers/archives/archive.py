"""A file, or one sheet of it, that is known to be readable."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from itertools import chain
from pathlib import Path

from producers.archives.files import File
from producers.archives.platforms import UNKNOWN
from producers.archives.table import Bad
from stream.events import Event, Post, Reject

_BATCH_EVENTS = 4_000
_BATCH_CHARACTERS = 4_000_000
_MAX_RAW_CHARACTERS = 500_000


@dataclass
class Archive:
    name: str
    file: File
    watch: str
    # Its format and, for a table, the columns used.
    description: str
    read: Callable[[], Iterator[Sequence[Event | Bad]]]

    def batches(self) -> Iterator[list[Event]]:
        """Its events, in order, each marked as part of this file's import."""
        import_id = self.file.import_id
        batch: list[Event] = []
        characters = 0
        for block in chain(self.read(), self._damage()):
            now = datetime.now(UTC)
            for event in block:
                if isinstance(event, Post):
                    event.origin, event.received_at, event.import_id = "replay", now, import_id
                    characters += len(event.text)
                elif isinstance(event, Bad):
                    characters += len(event.raw)
                    event = self._reject(event, import_id)
                batch.append(event)
                if len(batch) == _BATCH_EVENTS or characters > _BATCH_CHARACTERS:
                    yield batch
                    batch, characters = [], 0
        if batch:
            yield batch

    def _damage(self) -> Iterator[list[Bad]]:
        if self.file.damage:
            yield [Bad(0, "", f"the rest of the file cannot be read: {self.file.damage}")]

    def _reject(self, bad: Bad, import_id: str) -> Reject:
        return Reject(
            watch=self.watch,
            source=UNKNOWN,
            # Without the folder, so that a replay from elsewhere adds no second copy.
            location=f"{Path(self.name).name}:{bad.line or 'end'}",
            raw=bad.raw[:_MAX_RAW_CHARACTERS].encode(),
            reason=bad.reason,
            import_id=import_id,
        )
