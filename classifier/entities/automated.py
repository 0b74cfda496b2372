"""Posts that a program wrote. They are left out of every figure, so only whole templates count."""

import polars as pl

_LINKS_AND_TAGS = r"(?:\s+(?:https?://|[#@])\S+)*\s*$"
_TEMPLATES = (
    r"[0-9]{5} [ -~]+ schedule \(time ?table\),? depart[a-z0-9_]* from station ",
    r"(?:train )?[0-9]{5} [a-z -]+ (?:schedule|time ?table|route map|seat availability)"
    r"(?: (?:and|&) [a-z0-9_]+)?:?\s+https?://\S+" + _LINKS_AND_TAGS,
    r"just posted a (?:photo|video)(?: @ [^.?!]+)?" + _LINKS_AND_TAGS,
    r"i (?:just )?posted a new (?:photo|video) to facebook" + _LINKS_AND_TAGS,
    r"i (?:liked a @youtube video|added a video to a @youtube playlist) ",
    r"i['’]m at [^.?!]+ https?://(?:4sq\.com|www\.swarmapp\.com)/\S+\s*$",
    r"the latest .+ daily! https?://",
    r"[#@]?\S+(?: \S+)? is now trending in #?[a-z0-9_]+(?: [a-z0-9_]+)?\s+https?://\S+"
    + _LINKS_AND_TAGS,
    r"trend alert: .+ more trends at ",
    r"\[?this is an auto(?:mated|matic|-generated) (?:message|reply|response|tweet|post)[.:\]]",
)
_AUTOMATED = rf"(?i)^\s*(?:RT @[a-z0-9_]+: )?(?:{'|'.join(_TEMPLATES)})"


def find_automated(texts: pl.Series) -> pl.Series:
    return texts.str.contains(_AUTOMATED).alias("automated")
