"""Logs on standard error, as text or JSON lines."""

import json
import logging
import sys
from datetime import UTC, datetime

_OURS = ("classifier", "consumers", "db", "monitor", "producers", "stream", "trackside")


class _Json(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        return json.dumps(
            {
                "time": datetime.fromtimestamp(record.created, UTC).isoformat(),
                "level": record.levelname.lower(),
                "logger": record.name,
                "message": super().format(record),
            }
        )


def configure(level: str, style: str) -> None:
    """Only our own loggers speak: libraries put tokens, URLs and post texts in their messages."""
    handler = logging.StreamHandler(sys.stderr)
    text = logging.Formatter("%(asctime)s %(levelname)s %(message)s", "%Y-%m-%d %H:%M:%S")
    handler.setFormatter(_Json() if style == "json" else text)
    logging.basicConfig(handlers=[logging.NullHandler()], force=True)
    for name in _OURS:
        logger = logging.getLogger(name)
        logger.handlers = [handler]
        logger.setLevel(level.upper())
