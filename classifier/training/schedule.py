"""What the built-in encoder reads, and in which order."""

import numpy as np
import polars as pl

from classifier.training.corpus import FOURTH_STAGE, THIRD_STAGE, WRITTEN, balanced, read_written

BASE = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
EPOCHS = 4
_OPENINGS = ("", "", "@a ", "@a ", "@a sir ", "#Help ")
_ENDINGS = {
    "written-railway": ("", "", " @a", " #IndianRailways", " #IndianRailways @a http://a"),
    "written-services": ("", "", "", " @a", " @a http://a"),
    "written-general": ("", "", " @a"),
}


def first_stage(public: pl.DataFrame) -> list[pl.DataFrame]:
    """One pass over the public sets, most of which is tone."""
    rows = public.filter(~pl.col("held"))
    return [pl.concat([rows.filter(pl.col("source") != "tweeteval"), _tweeteval(rows, 0, 7000)])]


def second_stage(public: pl.DataFrame) -> list[pl.DataFrame]:
    """Several passes over the posts about services, with enough tone mixed in to keep it."""
    return [_mixed(public, read_written(WRITTEN), epoch) for epoch in range(EPOCHS)]


def third_stage(public: pl.DataFrame) -> list[pl.DataFrame]:
    """Two more, with the later examples twice in each."""
    written = read_written(WRITTEN, THIRD_STAGE, THIRD_STAGE)
    return [_mixed(public, written, epoch) for epoch in (EPOCHS, EPOCHS + 1)]


def fourth_stage(public: pl.DataFrame) -> list[pl.DataFrame]:
    """A short pass against a shortcut: that naming a train and a coach makes a post urgent."""
    usual = _mixed(public, read_written(), EPOCHS + 2).sample(fraction=0.25, seed=0)
    coaches = read_written(*[FOURTH_STAGE] * 3).filter(~pl.col("held"))
    return [pl.concat([usual, _dressed(coaches, seed=0).with_columns(weight=1.0)])]


def _mixed(public: pl.DataFrame, written: pl.DataFrame, epoch: int) -> pl.DataFrame:
    rows, written = (each.filter(~pl.col("held")) for each in (public, written))
    tone = rows.filter(pl.col("source").is_in(["hinglish", "arabic"]))
    weight = pl.when(source="swahili").then(balanced("tone").sqrt()).otherwise(1.0)
    return pl.concat(
        [
            rows.filter(pl.col("source").is_in(["railway", "civic", "swahili"])),
            _dressed(pl.concat([written, _joined(written, seed=epoch)]), seed=epoch),
            tone.gather_every(EPOCHS, epoch % EPOCHS),
            _tweeteval(rows, 7000 + 1400 * epoch, 1400),
        ]
    ).with_columns(weight=weight)


def _joined(written: pl.DataFrame, seed: int) -> pl.DataFrame:
    """Join complaints in twos. Written ones make one point each, where real ones ramble."""
    complaints = written.filter(pl.col("source") != "written-general", intent="complaint")
    return (
        complaints.sample(fraction=0.7, shuffle=True, seed=seed)
        .group_by("source", pair=pl.int_range(pl.len()).over("source") // 2, maintain_order=True)
        .agg(
            pl.col("text").str.join(". "),
            pl.col("stance", "tone", "intent", "held").first(),
            pl.col("urgent", "railway_topics", "service_topics").explode().drop_nulls(),
        )
        .with_columns(
            pl.when(source="written-railway").then("railway_topics"),
            pl.when(source="written-services").then("service_topics"),
        )
        .select(written.columns)
    )


def _dressed(written: pl.DataFrame, seed: int) -> pl.DataFrame:
    """Add the handles and tags of real posts, so that their absence tells the model nothing."""
    random = np.random.default_rng(seed)
    texts = [
        f"{random.choice(_OPENINGS)}{text}{random.choice(_ENDINGS[source])}"
        for text, source in written.select("text", "source").iter_rows()
    ]
    return written.with_columns(text=pl.Series(texts))


def _tweeteval(rows: pl.DataFrame, start: int, count: int) -> pl.DataFrame:
    """Take `count` posts of each tone, going round again where a tone runs out.

    TweetEval's training posts are seldom negative, unlike the posts that people monitor.
    """
    shuffled = rows.filter(source="tweeteval").sample(fraction=1, shuffle=True, seed=0)
    return shuffled.filter(((pl.int_range(pl.len()) - start) % pl.len() < count).over("tone"))
