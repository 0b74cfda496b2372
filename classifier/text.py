"""The part of a post that models read."""

import polars as pl

MAX_CHARACTERS = 1000
LINK = r"https?://[!-~]+"
HANDLE = r"@[A-Za-z0-9_]+"

# Styled letters (bold, full-width), and Devanagari letters that have two spellings.
_STYLED = r"[\x{1D400}-\x{1D7FF}\x{FF01}-\x{FF5E}\x{0958}-\x{095F}]"


def bounded(texts: pl.Series) -> pl.Series:
    """Cut each text to a length that bounds the work on it, and undo styled letters."""
    texts = texts.cast(pl.String).fill_null("").str.head(MAX_CHARACTERS)
    # Normalising costs as much as the rest of the fast model, so only these rows get it.
    styled = texts.str.contains(_STYLED).arg_true()
    if styled.is_empty():
        return texts
    return texts.scatter(styled, texts.gather(styled).str.normalize("NFKC"))


def for_encoder(texts: pl.Series) -> list[str]:
    """Spell texts in few tokens: hashtags as words, a mark for links and for runs of handles."""
    return (
        bounded(texts)
        .str.replace_all(LINK, "http")
        .str.replace_all(rf"({HANDLE}\s*)+", "@ ")
        .str.replace_all("[’‘`]", "'")
        .str.replace_all(r"([a-z])([A-Z])", "$1 $2")
        .str.replace_all(r"([!?.]{2})[!?.]+", "$1")
        .str.replace_all(r"[#_\s\x{FE0F}\x{200D}]+", " ")
        .str.strip_chars()
        .str.to_lowercase()
        .to_list()
    )
