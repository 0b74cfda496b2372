"""What posts carry beside their words."""

import hashlib

import polars as pl


def media_ids(posts: pl.DataFrame) -> list[list[str]]:
    return posts["media"].fill_null("").str.extract_all(r"[^\s,;|]+").to_list()


def authors(posts: pl.DataFrame) -> list[list[str]]:
    """Hashed, so that a model folder holds no readable list of who posted what."""
    name = pl.coalesce(pl.col("author").str.strip_chars("@ ").str.to_lowercase(), "author_id")
    return [
        [hashlib.blake2s(author.encode(), digest_size=8).hexdigest()] if author else []
        for author in posts.select(name).to_series()
    ]


def tags(posts: pl.DataFrame) -> list[list[str]]:
    """Hashtags, mentions and media ids."""
    marked = posts["text"].str.to_lowercase().str.extract_all(r"[#@]\w+").to_list()
    return [[*some, *others] for some, others in zip(marked, media_ids(posts), strict=True)]
