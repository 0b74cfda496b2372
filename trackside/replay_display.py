"""What a replay tells its user: warnings, a progress bar and the summary."""

import sys
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from itertools import accumulate

import polars as pl
from rich.console import Console
from rich.progress import Progress, TextColumn

from classifier.entities import Entities
from producers.archives.archive import Archive
from producers.replay import Counts
from stream.builtin import BUILT_IN
from stream.events import Post, Reject
from stream.watch import Watch

_LANGUAGE_SAMPLE = 500
_FILES_LISTED = 20


def warn(message: str) -> None:
    print(f"warning: {message}", file=sys.stderr)


def warn_of_reject(reject: Reject) -> None:
    warn(f"rejected {reject.location}: {reject.reason}")


def warn_of_language(archive: Archive, watch: Watch) -> None:
    if not watch.languages:
        return
    first = next((block for block in archive.read() if block), ())
    texts = [post.text for post in first[:_LANGUAGE_SAMPLE] if isinstance(post, Post)]
    found = Entities(watch.topics).extract(pl.Series(texts, dtype=pl.String))["lang"]
    known = [language for language in found if language != "und"]
    others = Counter(language for language in known if language not in watch.languages)
    if others.total() > len(known) / 2:
        language = others.most_common(1)[0][0]
        better = next((w.name for w in BUILT_IN.values() if language in w.languages), "general")
        warn(
            f"the language of most posts ({language}) does not fit the watch {watch.name} "
            f"({', '.join(watch.languages)}). Try --watch {better}."
        )


@contextmanager
def progress(archives: Sequence[Archive]) -> Iterator[Callable[[Archive, Counts], None]]:
    """A bar on a terminal, and nothing elsewhere."""
    ends = list(accumulate(archive.file.size for archive in archives))
    starts = {id(a): end - a.file.size for a, end in zip(archives, ends, strict=True)}
    console = Console(stderr=True)
    with Progress(
        *Progress.get_default_columns(),
        TextColumn("{task.fields[read]:,} read"),
        console=console,
        transient=True,
        disable=not console.is_terminal,
    ) as bar:
        task = bar.add_task("Replaying", total=ends[-1], read=0)
        yield lambda archive, counts: bar.update(
            task, completed=starts[id(archive)] + archive.file.position, read=counts.read
        )


def summary(
    watch: Watch, archives: Sequence[Archive], counts: Counts, totals: dict[str, int]
) -> None:
    for reject in counts.first_rejects:
        warn_of_reject(reject)
    if more := counts.rejected - len(counts.first_rejects):
        warn(f"{more} more were rejected. The `rejects` view has them all.")
    print(f"watch: {watch.name}")
    for archive in archives[:_FILES_LISTED]:
        print(f"file: {archive.name} ({archive.description}), import {archive.file.import_id}")
    if len(archives) > _FILES_LISTED:
        print(f"and {len(archives) - _FILES_LISTED} more files")
    figures = {"read": counts.read, "filtered out": counts.filtered_out}
    figures |= {"rejected": counts.rejected, **totals}
    if counts.without_time:
        figures["without a time"] = counts.without_time
    for name, figure in figures.items():
        print(f"{name}: {figure}")
