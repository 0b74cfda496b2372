import re
from typing import Annotated

import typer

from stream.errors import TracksideError
from trackside import file_options as file
from trackside.options import COLLECT, ModelName, WatchName

app = typer.Typer()


@app.command(rich_help_panel=COLLECT)
def replay(
    files: Annotated[
        list[str],
        typer.Argument(
            metavar="FILE...", help="Files, folders, patterns, or - for standard input."
        ),
    ],
    watch_name: WatchName = "railway",
    hashtags: Annotated[
        list[str] | None,
        typer.Option("--hashtag", metavar="TAG", help="Keep posts with this hashtag. Repeatable."),
    ] = None,
    by_terms: Annotated[
        bool,
        typer.Option("--filter", help="Keep posts with the watch's hashtags, accounts or phrases."),
    ] = False,
    speed: Annotated[
        float | None, typer.Option(metavar="N", help="Send at the archive's own pace, times N.")
    ] = None,
    model: ModelName = None,
    text_column: file.TextColumn = None,
    id_column: file.IdColumn = None,
    time_column: file.TimeColumn = None,
    author_column: file.AuthorColumn = None,
    timezone: file.Timezone = None,
    date_order: file.DateOrder = None,
    encoding: file.Encoding = None,
) -> None:
    """Send archives through the pipeline. A second replay adds nothing."""
    from producers import replay as replaying
    from producers.archives.options import Options
    from producers.archives.reading import open_archives
    from producers.filter import Filter
    from trackside import replay_display as display
    from trackside import wiring

    settings = wiring.start()
    watch = settings.watch(watch_name)
    if speed is not None and not speed > 0:
        raise TracksideError("--speed must be above 0. Leave it out to send at full speed.")
    tags = re.findall(r"[^\s,#＃]+", " ".join(hashtags or ()))
    if hashtags and not tags:
        raise TracksideError("--hashtag is empty. Give a tag such as RailMadad.")
    if by_terms and not (watch.hashtags or watch.accounts or watch.phrases):
        raise TracksideError(f"The watch {watch.name} has no terms to filter by. Use --hashtag.")
    only = Filter(tags) if tags else None
    if by_terms:
        only = Filter([*tags, *watch.hashtags], watch.accounts, watch.phrases)
    columns = file.given(text=text_column, id=id_column, time=time_column, author=author_column)

    with open_archives(files, watch, Options(columns, timezone, date_order, encoding)) as archives:
        if model and settings.kafka:
            display.warn("--model has no effect with a broker: give it to `trackside consume`.")
        display.warn_of_language(archives[0], watch)
        with wiring.sink(settings, [watch], model) as sink, display.progress(archives) as on_batch:
            pace = replaying.Pace(speed) if speed else None
            counts = replaying.replay(archives, sink, only, pace, on_batch)
            totals = sink.totals()
        display.summary(watch, archives, counts, totals)
    if counts.rejected == counts.read > 0:
        raise TracksideError("Every record was rejected. The reasons are above.")
