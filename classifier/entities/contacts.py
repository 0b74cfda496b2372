"""PNRs and phone numbers. Both have ten digits, so the words before them tell them apart."""

import re

import numpy as np
import polars as pl

from classifier.entities.digits import REACH, Digits
from classifier.entities.words import Findings

_NUMBER = re.compile(
    r"(?<!\d)(?:(?P<dialled>\+\d{1,3}[ -]?\d{2,5}(?:[ -]?\d{3,5}){2}|(?:91|255)[ -]?[6-9]\d{8,9}"
    r"|0[1-9]\d{1,4}[ -]?\d{3,4}[ -]?\d{3,5})"
    r"|\d{10}|\d{3}[ -]\d{7}|\d{5}[ -]\d{5}|\d{3,4}[ -]\d{3}[ -]\d{3,4})(?!\d)"
)
_CUES = {
    "pnrs": "p ?n ?r|prn|पीएनआर",
    "phones": r"mob|phone|contact|call|whatsapp|simu|मोबाइल|फोन|संपर्क|\b(?:mb|mo|ph|cell|my no)\b",
    "neither": r"\b(?:ref|reference|transaction|txn|order|id|account|uts|tdr|imei|mita|akaunti)\b",
}
_LAST_CUE = re.compile(f".*(?:{'|'.join(f'(?P<{k}>{cue})' for k, cue in _CUES.items())})")
_IN_A_LIST = len(" and ")


def find_contacts(digits: Digits, *, railway: bool) -> dict[str, Findings]:
    """The columns `pnrs` and `phones`, where the batch has any."""
    starts, ends, counts = digits.runs(spaced=True)
    starts, ends = starts[counts >= 10], ends[counts >= 10]
    if not len(starts):
        return {}
    found: dict[str, list[tuple[int, str]]] = {kind: [] for kind in _CUES}
    cued, previous_row, previous_end = None, -1, 0
    for row, start, end in zip(
        digits.rows(starts).tolist(), starts.tolist(), ends.tolist(), strict=True
    ):
        if row != previous_row:
            cued, previous_row, previous_end = None, row, 0
        before = digits.text(max(previous_end, start - REACH), start).rpartition("\x00")[2].lower()
        if cue := _LAST_CUE.match(before.replace("\n", " ")):
            cued = cue.lastgroup
        elif start - previous_end > _IN_A_LIST:
            cued = None
        previous_end = end
        for match in _NUMBER.finditer(digits.text(start - before.endswith("+"), end)):
            number = match[0].replace(" ", "").replace("-", "")
            found[_kind(match, number, cued, railway)].append((row, number))
    del found["neither"]
    return {
        kind: Findings.of_numbers(
            np.array([row for row, _ in pairs]), pl.Series([n for _, n in pairs])
        )
        for kind, pairs in found.items()
        if pairs
    }


def _kind(match: re.Match[str], number: str, cued: str | None, railway: bool) -> str:
    """Indian mobile numbers start with 6 to 9, and PNRs seldom with 7 or 9."""
    halves = len(match[0]) == 11 and match[0][5] in " -"
    two_trains = railway and halves and cued is None and number[0] in "012345"
    if cued == "neither" or two_trains or len(number) < 10:
        return "neither"
    if match["dialled"]:
        return "phones"
    if len(number) > 10:
        return "neither"
    if cued == "pnrs" or (railway and number[0] in ("12345" if cued else "1234568")):
        return "pnrs"
    return "phones" if cued or number[0] in "6789" else "neither"
