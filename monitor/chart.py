"""Lays a timeline out for templates/chart.html.

Across, places are percentages, and down they are pixels: the chart fits any width, and its
lettering keeps its size.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import timedelta
from math import ceil, floor, log10

from db.alert_pages import Alert
from monitor.periods import DAY, HOUR
from monitor.timeline import Bucket, Timeline

_VOLUME_FLOOR, _VOLUME_HEIGHT = 190, 160
_NET_ZERO, _NET_REACH = 282, 40
_MOST_TICKS = 6
# Net sentiment from fewer posts than this swings from end to end.
_FEWEST_FOR_NET = 3


@dataclass(frozen=True)
class Column:
    bucket: Bucket
    left: float
    middle: float
    # The sentiment, top and height of each part of the bar.
    parts: list[tuple[str, float, float]]
    net_y: float | None
    alerts: list[Alert]


class Chart:
    net_zero, net_reach, floor = _NET_ZERO, _NET_REACH, _VOLUME_FLOOR

    def __init__(self, timeline: Timeline, alerts: Sequence[Alert] = ()) -> None:
        self.timeline = timeline
        self.width = 100 / len(timeline.buckets)
        self._top = _round_up(max(bucket.tally.posts for bucket in timeline.buckets))
        self.columns = [self._column(*each) for each in enumerate(timeline.buckets)]
        for alert in alerts:
            self.columns[timeline.index(alert.started_at)].alerts.append(alert)

    def _column(self, index: int, bucket: Bucket) -> Column:
        tally, top, parts = bucket.tally, float(_VOLUME_FLOOR), []
        for sentiment in ("negative", "neutral", "positive"):
            if height := getattr(tally, sentiment) / self._top * _VOLUME_HEIGHT:
                top -= height
                parts.append((sentiment, top, height))
        net = tally.net if tally.posts >= _FEWEST_FOR_NET else None
        net_y = None if net is None else _NET_ZERO - net * _NET_REACH
        return Column(bucket, index * self.width, (index + 0.5) * self.width, parts, net_y, [])

    def levels(self) -> list[tuple[int, float]]:
        """The count and the height of each line behind the bars."""
        return [
            (self._top * half // 2, self.floor - _VOLUME_HEIGHT * half / 2) for half in range(3)
        ]

    def net_path(self) -> str:
        """Broken where there are too few posts."""
        path, joined = "", False
        for column in self.columns:
            if column.net_y is not None:
                path += f"{'L' if joined else 'M'}{column.middle:.2f} {column.net_y:.1f}h0"
            joined = column.net_y is not None
        return path

    def ticks(self) -> Iterator[tuple[float, str]]:
        if self.timeline.step == HOUR:
            every = next(n for n in (1, 3, 6, 12, 24, 48) if len(self.columns) / n <= _MOST_TICKS)
            for column in self.columns:
                start = column.bucket.period.start
                if (start.toordinal() * 24 + start.hour) % every == 0:
                    yield (
                        column.middle,
                        f"{start:%H:%M}" if start.hour else f"{start.day} {start:%b}",
                    )
            return
        length: timedelta = self.timeline.step * len(self.columns)
        for column in self.columns[:: ceil(len(self.columns) / (_MOST_TICKS + 1))]:
            start = column.bucket.period.start
            yield (
                column.middle,
                f"{start:%b %y}" if length > 300 * DAY else f"{start.day} {start:%b}",
            )


def _round_up(count: int) -> int:
    """To a round number whose half is whole too."""
    scale: int = 10 ** floor(log10(max(count, 1)))
    candidates = (int(scale * step) for step in (1, 1.2, 1.6, 2, 3, 4, 6, 8, 10))
    return next(top for top in candidates if top >= count and top % 2 == 0)
