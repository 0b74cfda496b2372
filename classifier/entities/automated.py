"""Posts that a program wrote. They are left out of every figure, so only whole templates count."""

import polars as pl

_LINKS_AND_TAGS = r"(?:\s+(?:https?://|[#@])\S+)*\s*$"
_TEMPLATES = (
    r"\d{5} .{1,50} schedule \(time ?table\),? depart\w* from station ",
    r"(?:train )?\d{5} [^.?!@]{1,50} (?:schedule|time ?table|route map|seat availability)"
    r"(?: (?:and|&) \w+)?:?\s+https?://\S+" + _LINKS_AND_TAGS,
    r"just posted a (?:photo|video)(?: @ [^.?!]{1,80})?" + _LINKS_AND_TAGS,
    r"i (?:just )?posted a new (?:photo|video) to facebook" + _LINKS_AND_TAGS,
    r"i (?:liked a @youtube video|added a video to a @youtube playlist) ",
    r"i['’]m at [^.?!]{1,80} https?://(?:4sq\.com|www\.swarmapp\.com)/\S+\s*$",
    r"the latest .{1,60} daily! https?://",
    r".{1,60} is now trending in #?\w+(?: \w+)?\s+https?://\S+" + _LINKS_AND_TAGS,
    r"trend alert: .{1,60} more trends at ",
    r"\[?this is an auto(?:mated|matic|-generated) (?:message|reply|response|tweet|post)[.:\]]",
)
_AUTOMATED = rf"(?i)^\s*(?:RT @\w+: )?(?:{'|'.join(_TEMPLATES)})"


def find_automated(texts: pl.Series) -> pl.Series:
    return texts.str.contains(_AUTOMATED).alias("automated")
