"""What holds for X's texts and ids, whichever API or archive they come through."""

import re

SOURCE = "x"
_EPOCH_MILLISECONDS = 1288834974657
_ENTITIES = {"&amp;": "&", "&lt;": "<", "&gt;": ">", "&quot;": '"', "&#39;": "'"}
_ENTITY = re.compile("|".join(_ENTITIES))
REPOST = re.compile(r"RT @\w+:")


def unescape(text: str) -> str:
    """Decode X's few entities, once. `html.unescape` would also damage `&copy=2` in a link."""
    return _ENTITY.sub(lambda found: _ENTITIES[found[0]], text) if "&" in text else text


def reads_as_repost(text: str) -> bool:
    return REPOST.match(text) is not None


def link(author: str | None, post_id: str) -> str:
    return f"https://x.com/{author or 'i/web'}/status/{post_id}"


def id_time(post_id: int) -> float:
    """When an id from after November 2010 was issued, in Unix seconds."""
    return ((post_id >> 22) + _EPOCH_MILLISECONDS) / 1000
