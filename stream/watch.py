"""A watch is one thing being monitored."""

from typing import Literal
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

import msgspec

from stream.events import MAX_NAME_CHARACTERS


class Watch(msgspec.Struct, frozen=True, forbid_unknown_fields=True, kw_only=True):
    """Hashtags and accounts are kept in lower case, without their signs."""

    name: str
    hashtags: tuple[str, ...] = ()
    accounts: tuple[str, ...] = ()
    phrases: tuple[str, ...] = ()
    official: tuple[str, ...] = ()
    automated: tuple[str, ...] = ()
    timezone: str = "UTC"
    topics: Literal["railway", "services", "general"] = "general"
    # The languages that its posts are expected in; empty for any.
    languages: tuple[str, ...] = ()
    model: str | None = None
    extra_models: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        if not 0 < len(self.name) <= MAX_NAME_CHARACTERS:
            raise ValueError(f"the name must be 1 to {MAX_NAME_CHARACTERS} characters")
        try:
            ZoneInfo(self.timezone)
        except (ZoneInfoNotFoundError, ValueError, OSError):
            raise ValueError(f"{self.timezone!r} is not a time zone like Asia/Kolkata") from None
        for field in ("hashtags", "accounts", "official", "automated"):
            bare = tuple(name.strip().lstrip("#@").lower() for name in getattr(self, field))
            msgspec.structs.force_setattr(self, field, bare)
