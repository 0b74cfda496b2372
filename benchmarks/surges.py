"""Scores the surge detector: python -m benchmarks.surges FOLDER [--end-to-end SERIES]...

FOLDER holds the Numenta Anomaly Benchmark's Twitter series as SERIES.csv, and windows.json.
"""

import argparse
import csv
import json
import tempfile
from collections.abc import Iterable
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from itertools import product
from pathlib import Path

import numpy as np

from db.alerts_bins import BIN_SECONDS, DAY, WINDOW
from monitor.alerts.baseline import Coverage
from monitor.alerts.episodes import CALM, episodes
from monitor.alerts.sensitivity import SENSITIVITIES, Sensitivity
from monitor.alerts.surge import surges, suspects
from tests.support.command import Trackside

# As in the benchmark's own scoring.
PROBATION = 750
FALSE_ALARMS_A_DAY = 0.08
NORMAL = SENSITIVITIES["normal"]
TAILS, REACHES = (0.02, 0.05, 0.1), [n / 20 for n in range(1, 41)]


@dataclass
class Series:
    origin: int
    counts: np.ndarray
    incidents: list[tuple[int, int]]


@dataclass
class Score:
    found: int = 0
    incidents: int = 0
    false_alarms: int = 0
    days: float = 0

    def __add__(self, other: "Score") -> "Score":
        return Score(
            *(a + b for a, b in zip(vars(self).values(), vars(other).values(), strict=True))
        )

    def __str__(self) -> str:
        rate = self.false_alarms / self.days
        return f"{self.found} of {self.incidents}, {self.false_alarms} false ({rate:.3f} a day)"


def to_bin(time: str) -> int:
    return int(datetime.fromisoformat(time).replace(tzinfo=UTC).timestamp()) // BIN_SECONDS


def read(folder: Path) -> dict[str, Series]:
    found = {}
    for name, windows in json.loads((folder / "windows.json").read_text()).items():
        rows = list(csv.DictReader((folder / f"{name}.csv").read_text().splitlines()))
        counts = np.array([float(row["value"]) for row in rows])
        incidents = [(to_bin(start), to_bin(end)) for start, end in windows]
        found[name] = Series(to_bin(rows[0]["timestamp"]), counts, incidents)
    return found


def starts(counts: np.ndarray, origin: int, sensitivity: Sensitivity, *, broad: bool) -> list[int]:
    """The bins in which alerts begin, for a whole watch (`broad`) or for one train."""
    coverage = Coverage(counts if broad else np.ones(len(counts)), origin)
    explained = np.zeros(len(counts)) if broad else None
    alarms = surges(counts, coverage, origin, sensitivity, explained)
    return [episode.first for episode in episodes(alarms, CALM["surge"])]


def score(series: Series, alerts: Iterable[int]) -> Score:
    """An incident is found if an alert begins in its window. Any other alert is false."""
    alerts = [alert for alert in alerts if alert >= series.origin + PROBATION]
    hits = [[first <= alert <= last for alert in alerts] for first, last in series.incidents]
    false_alarms = int((~np.any(hits, axis=0)).sum())
    return Score(
        sum(map(any, hits)), len(hits), false_alarms, (len(series.counts) - PROBATION) / DAY
    )


def judge(series: Series, sensitivity: Sensitivity) -> Score:
    return score(series, starts(series.counts, series.origin, sensitivity, broad=True))


def scores_by_setting(series: Series) -> dict[tuple[float, float], Score]:
    counts, origin = series.counts, series.origin
    scores = {}
    for tail in TAILS:
        setting = replace(NORMAL, tail=tail)
        found = list(suspects(counts, Coverage(counts, origin), origin, setting, counts * 0))
        for reach in REACHES:
            alerts = episodes((alarm for alarm, far in found if far > reach), CALM["surge"])
            scores[tail, reach] = score(series, (alert.first for alert in alerts))
    return scores


def leave_one_out(real: dict[str, Series]) -> None:
    scores = {name: scores_by_setting(series) for name, series in real.items()}

    def best(names: set[str]) -> list[tuple[float, float]]:
        """Those that find the most within the allowed false alarms, the strictest first."""
        settings = product(TAILS, REACHES)
        totals = {each: sum((scores[n][each] for n in names), Score()) for each in settings}
        allowed = [s for s, t in totals.items() if t.false_alarms <= FALSE_ALARMS_A_DAY * t.days]
        most = max(totals[each].found for each in allowed)
        tied = [each for each in allowed if totals[each].found == most]
        return sorted(tied, key=lambda each: totals[each].false_alarms)

    middle = strictest = Score()
    for name in real:
        tied = best(set(real) - {name})
        chosen = tied[len(tied) // 2]
        middle += scores[name][chosen]
        strictest += scores[name][tied[0]]
        print(f"{name} left out: tail and reach {chosen}: {scores[name][chosen]}")
    print(f"Each left out in turn, with the middle one of the best settings: {middle}")
    print(f"With the strictest of them: {strictest}")
    print(f"Best on all five: {best(set(real))}")


def quiet_trains(sensitivity: Sensitivity, trains: int = 300, days: int = 42) -> str:
    """Rates from a post a month to dozens a day, with a daily rhythm, good days and bad hours."""
    random = np.random.default_rng(0)
    rhythm = np.tile(1 + 0.8 * np.sin(np.arange(DAY) * 2 * np.pi / DAY), days)
    false_alarms = quiet = found = 0
    for rate in random.lognormal(np.log(3), 1.2, trains):
        mood = random.gamma(4, 1 / 4, days).repeat(DAY) * random.gamma(2, 1 / 2, days * 24).repeat(
            12
        )
        counts = random.poisson(rate / DAY * rhythm * mood).astype(float)
        false_alarms += len(starts(counts, 0, sensitivity, broad=False))
        if rate <= 20:
            at = random.integers(DAY, len(counts) - WINDOW)
            counts[at : at + WINDOW] += random.multinomial(10, np.ones(WINDOW) / WINDOW)
            alerts = starts(counts, 0, sensitivity, broad=False)
            quiet += 1
            found += sum(abs(alert - at) <= WINDOW for alert in alerts) == 1
    return (
        f"{false_alarms / days:.2f} false a day over {trains} trains; "
        f"ten people raise one alert on {found} of {quiet} with up to 20 posts a day"
    )


def end_to_end(series: Series) -> str:
    """Each mention becomes a complaint by a new person, and goes through the real commands."""
    with tempfile.TemporaryDirectory() as folder, Trackside(Path(folder)) as trackside:
        with (archive := Path(folder, "posts.csv")).open("w") as file:
            print("id,created_at,author,text", file=file)
            for n, at in enumerate(np.arange(len(series.counts)).repeat(series.counts.astype(int))):
                time = datetime.fromtimestamp((series.origin + at) * BIN_SECONDS + n % 300, UTC)
                print(f"p{n},{time.isoformat()},person{n},Terrible awful service", file=file)
        trackside.run("replay", archive, "--watch", "general", "--model", "fast", timeout=3600)
        trackside.run("monitor", "--once", timeout=3600)
        query = "SELECT started_at FROM alerts WHERE kind = 'surge' ORDER BY 1"
        rows = json.loads(trackside.run("sql", query, "--format", "json").stdout)
    alerts = [int(datetime.fromisoformat(r["started_at"]).timestamp()) // BIN_SECONDS for r in rows]
    same = alerts == starts(series.counts, series.origin, NORMAL, broad=True)
    return f"{score(series, alerts)}; {'the same as' if same else 'NOT'} the detector's alerts"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--end-to-end", action="append", metavar="SERIES", help="only this check")
    arguments = parser.parse_args()
    real = read(arguments.folder)
    for name in arguments.end_to_end or ():
        print(f"{name} through replay and monitor: {end_to_end(real[name])}")
    if not arguments.end_to_end:
        leave_one_out(real)
        for name, sensitivity in SENSITIVITIES.items():
            total = sum((judge(series, sensitivity) for series in real.values()), Score())
            print(f"{name}: {total}; {quiet_trains(sensitivity)}")


if __name__ == "__main__":
    main()
