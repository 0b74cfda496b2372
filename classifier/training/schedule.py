"""What the built-in encoder reads, and in which order."""

import polars as pl

from classifier.training.corpus import balanced

BASE = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"


def first_stage(public: pl.DataFrame) -> list[pl.DataFrame]:
    """One pass over every public set, most of which is tone."""
    # TweetEval's training posts are seldom negative, unlike the posts that people monitor.
    weight = pl.when(source="tweeteval").then(balanced("tone")).otherwise(1.0)
    return [public.filter(~pl.col("held")).with_columns(weight=weight)]
