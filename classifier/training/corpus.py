"""The examples that the built-in models learn from, in one table.

A row has a `text`, its `source`, whether it is `held` out of training for tuning, and a column
for each of `domains.SHARED_HEADS`, null where its source lacks that label. No test split is read.
"""

import zlib
from pathlib import Path

import polars as pl

from classifier.domains import SHARED_HEADS, SHARED_NAMES
from classifier.errors import ModelError

WRITTEN = Path(__file__).parents[1] / "examples"
THIRD_STAGE, FOURTH_STAGE = WRITTEN / "third-stage", WRITTEN / "fourth-stage"
"""Examples of what the encoder still gets wrong after the stage before."""
PUBLIC = {
    "railway": "railway",
    "civic": "services",
    "swahili": "services",
    "tweeteval": "general",
    "hinglish": "general",
    "arabic": "general",
}
"""Each set in the data folder, and the watch whose labels it follows."""


def read_public(data: Path) -> pl.DataFrame:
    parts = []
    for source, domain in PUBLIC.items():
        train = read_labelled(data / source / "train.csv", domain)
        if source == "civic":  # It has no dev split.
            parts.append(_hold_out(train, one_in=7).with_columns(source=pl.lit(source)))
            continue
        dev = read_labelled(data / source / "dev.csv", domain)
        parts.append(train.with_columns(held=False, source=pl.lit(source)))
        parts.append(dev.with_columns(held=True, source=pl.lit(source)))
    return pl.concat(parts)


def read_written(*folders: Path) -> pl.DataFrame:
    """Read the model-written examples. Their source is `written-` and the watch's name."""
    parts = [
        read_labelled(path, domain).with_columns(source=pl.lit(f"written-{domain}"))
        for domain in SHARED_NAMES
        for folder in folders or (WRITTEN, THIRD_STAGE, FOURTH_STAGE)
        for path in sorted(folder.glob(f"{domain}-*.csv"))
    ]
    return _hold_out(pl.concat(parts), one_in=12).select(pl.exclude("source"), "source")


def read_labelled(path: Path, domain: str) -> pl.DataFrame:
    """Read a file labelled for one watch into the columns of the shared heads."""
    if not path.is_file():
        raise ModelError(f"{path} is missing. docs/model-card.md describes the data folder.")
    rows = pl.read_csv(path, infer_schema=False)
    if "stance" in rows.columns:
        rows = rows.rename({"sentiment": "tone"})
    rows = rows.rename(SHARED_NAMES[domain], strict=False)
    if "urgent" in rows.columns:
        rows = rows.with_columns(pl.col("urgent").replace_strict({"0": "", "1": "urgent"}))

    def column(name: str, multi: bool) -> pl.Expr:
        if name not in rows.columns:
            return pl.lit(None, pl.List(pl.String) if multi else pl.String).alias(name)
        return pl.col(name).fill_null("").str.extract_all(r"\w+") if multi else pl.col(name)

    return rows.select("text", *(column(head.name, head.multi) for head in SHARED_HEADS))


def balanced(column: str) -> pl.Expr:
    """Weights, averaging one, that give each value of a column the same total within a source."""
    return pl.len().over("source") / (
        pl.len().over("source", column) * pl.col(column).n_unique().over("source")
    )


def _hold_out(rows: pl.DataFrame, one_in: int) -> pl.DataFrame:
    held = [zlib.crc32(text.encode()) % one_in == 0 for text in rows["text"]]
    return rows.with_columns(held=pl.Series(held))
