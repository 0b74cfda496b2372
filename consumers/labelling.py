"""Adds to a table of posts what the model says, and whose voice each post is."""

import polars as pl

from classifier.labeller import Labeller
from stream.watch import Watch


def label(posts: pl.DataFrame, watch: Watch, labeller: Labeller) -> pl.DataFrame:
    author = pl.col("author").str.strip_chars_start("@").str.to_lowercase()

    def written_by(accounts: tuple[str, ...]) -> pl.Expr:
        return author.is_in(accounts) | pl.col("author_id").is_in(accounts)

    voice = (
        pl.when(written_by(watch.official))
        .then(pl.lit("official"))
        # A call for help is never set aside only because it reads like a bot's post.
        .when(written_by(watch.automated) | (pl.col("automated") & ~pl.col("urgent")))
        .then(pl.lit("automated"))
        .otherwise(pl.lit("public"))
    )
    return (
        posts.hstack(labeller.label(posts))
        .with_columns(voice=voice)
        .with_columns(counted=(pl.col("voice") == "public") & ~pl.col("is_repost"))
        .drop("automated")
    )
