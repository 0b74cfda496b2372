"""Joins a subject's alarms into episodes, and keeps one alert for each."""

from collections.abc import Iterable, Iterator, Sequence

from db.alerts_bins import DAY, HOUR, Alarm, Raised

# An episode is over after this many bins without an alarm.
CALM = {"surge": HOUR, "chronic": 14 * DAY, "silence": 2}


def episodes(alarms: Iterable[Alarm], calm: int) -> list[Alarm]:
    """Each has the figures of its worst alarm."""
    joined: list[Alarm] = []
    for alarm in sorted(alarms):
        if joined and _touch(joined[-1], alarm, calm):
            episode = joined.pop()
            worst = max(episode, alarm, key=lambda each: (each.observed, each.expected))
            alarm = worst._replace(first=episode.first, last=max(episode.last, alarm.last))
        joined.append(alarm)
    return joined


def paired(
    found: Sequence[Alarm], raised: Sequence[Raised], calm: int
) -> Iterator[tuple[Alarm | None, Raised | None]]:
    """Each episode with the alert that already stands for it, and then the alerts left over."""
    # Where two have grown together, the one that people have a link to lives on.
    free = sorted(raised, key=lambda alert: not alert.paged)
    for episode in found:
        alert = next((each for each in free if _touch(episode, each.episode, calm)), None)
        if alert:
            free.remove(alert)
        yield episode, alert
    yield from ((None, alert) for alert in free)


def _touch(one: Alarm, other: Alarm, calm: int) -> bool:
    return one.first - other.last <= calm and other.first - one.last <= calm
