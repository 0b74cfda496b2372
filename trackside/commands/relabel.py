import typer

from trackside.options import MODELS, ModelName, WatchName

app = typer.Typer()


@app.command(rich_help_panel=MODELS)
def relabel(watch: WatchName = "railway", model: ModelName = None) -> None:
    """Label a watch's stored posts again. Corrections stay, and an interrupted run resumes."""
    from rich.console import Console

    from consumers.labelling import label
    from db import relabelling
    from trackside import wiring

    settings = wiring.start()
    chosen = settings.watch(watch)
    labeller = wiring.labeller(settings, chosen, model)
    done = 0
    with (
        wiring.database(settings, watches=[chosen]) as database,
        Console(stderr=True).status("Relabelling") as progress,
    ):
        for count in relabelling.relabel(
            database, chosen.name, labeller.name, lambda posts: label(posts, chosen, labeller)
        ):
            done += count
            progress.update(f"Relabelled {done:,} posts")
    print(f"relabelled {done:,} posts of {chosen.name} with {labeller.name}")
