"""What the built-in encoder reads, and in which order."""

import polars as pl

BASE = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"


def first_stage(public: pl.DataFrame) -> list[pl.DataFrame]:
    """One pass over the public sets, most of which is tone."""
    rows = public.filter(~pl.col("held"))
    return [pl.concat([rows.filter(pl.col("source") != "tweeteval"), _tweeteval(rows, 0, 7000)])]


def _tweeteval(rows: pl.DataFrame, start: int, count: int) -> pl.DataFrame:
    """Take `count` posts of each tone, going round again where a tone runs out.

    TweetEval's training posts are seldom negative, unlike the posts that people monitor.
    """
    shuffled = rows.filter(source="tweeteval").sample(fraction=1, shuffle=True, seed=0)
    return shuffled.filter(((pl.int_range(pl.len()) - start) % pl.len() < count).over("tone"))
