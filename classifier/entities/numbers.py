"""Train numbers, PNRs and phone numbers, told apart by their shape and the words around them."""

import re
from collections.abc import Iterator

import polars as pl

from classifier.entities.words import Finding

_EDGE = r"(?-u:\b)"
_GAP = r"[ .:#,=(\-]{0,4}"
_NO = rf"{_GAP}(?:(?:number|num|no|id|is){_GAP}){{0,2}}"
_TRAIN_WORD = "train|trn|gaa?di|ट्रेन|गाड़ी|गाडी"
_LOCO_CLASS = r"w[adc]{1,2}[gpms][ \-]?[0-9]{1,2}[a-z]{0,2}"
_LOCO_LABEL = rf"{_GAP}(?:(?:twins?|road|loco|no){_GAP}){{0,2}}"
_UNIT = (
    "rs|inr|rupees?|rupa?ye|crores?|cr|lakhs?|h?hp|horse ?power|kms?|route|kilo[a-z]*|kg|tonn?e?s?"
    "|mw|kw|lit(?:re|er)s?|sq|feet|ft|met(?:re|er)s|cases|workers|people|posts|jobs|vacancies"
    "|employees|migrants|units|wagons"
)
# The engine has no look-behind, so each setting in which five digits are not a train is matched
# whole, and then thrown away for not looking like _TRAIN.
_NUMBER_IN_SETTING = "(?i)" + "|".join(
    [
        r"https?://[!-~]+",
        r"@[a-z_0-9]*[0-9]{5}[0-9]*",
        rf"(?:{_TRAIN_WORD}){_NO}\d{{5,}}",
        rf"{_LOCO_CLASS}{_GAP}twins{_GAP}[0-9]{{5}}[ ,&+#]{{1,4}}[0-9]{{5}}",
        # After an electric passenger locomotive, a number in 0 or 1 is the train that it hauls.
        rf"(?:wap[ \-]?|{_EDGE}p)[1-7][a-z]?{_LOCO_LABEL}[23][0-9]{{4}}",
        rf"(?:wd[gpms]|wag|wam|wca[gm])[ \-]?[0-9]{{1,2}}[a-z]{{0,2}}{_LOCO_LABEL}[1-9][0-9]{{4}}",
        rf"[0-9]{{5}} (?:w[ad]g|wdm)[ \-]?[0-9]",
        rf"{_EDGE}(?:loco|locomotive|engine|pnr|pin|otp|sms to){_NO}[0-9]{{5,}}(?: [0-9]{{5}})?",
        rf"(?:{_EDGE}(?:rs|inr|rupees?|paid|amount of|fine of|refund of)|[₹$]|रु|रू|रुपये){_GAP}\d{{5,}}",
        rf"\d{{5,}} ?(?:(?:{_UNIT}){_EDGE}|/-|₹|रुप|रूप|करोड़)",
        rf"[0-9]{{5}}\.[0-9]{{2}}(?:{_EDGE}|cr)",
        r"(?:\+91[ \-]?[6-9]|[79])[0-9]{4}[ \-][0-9]{5}",
        r"\d{5,}",
    ]
)
# No train ends in 000, and 40 and 70 are nearly always diesel locomotives unless called a train.
_TRAIN = rf"(?i)^(?:(?:{_TRAIN_WORD})\D*\d{{5}}|(?:[\d--47]\d|[47][\d--0])\d{{3}})$"

_LONG_NUMBER = r"\d(?:[ \-]?\d){9}"
_CONTACT = re.compile(
    r"(?<![\d/=])(?<!\d[.,:](?=\d{1,3}\D))(?:"
    r"(?P<dialled>\+\d{1,3}[ -]?\d{2,5}(?:[ -]?\d{3,5}){2}|(?:91|255)[ -]?[6-9](?:\d{9}|\d{8})"
    r"|0[1-9]\d{1,4}[ -]?\d{3,4}[ -]?\d{3,5})"
    r"|\d{10}|\d{3}[ -]\d{7}|\d{5}[ -]\d{5}|\d{3,4}[ -]\d{3}[ -]\d{3,4})(?!\d)"
    r"|(?<=\d{10}/)\d{10}(?!\d)"
)
_CUE = re.compile(
    r"(?P<pnr>p ?n ?r|prn|पीएनआर)"
    r"|(?P<phone>mob|phone|contact|call|whatsapp|simu|मोबाइल|फोन|संपर्क|\b(?:mb|mo|ph|cell|my no)\b)"
    r"|(?P<other>\b(?:ref|reference|transaction|txn|order|id|account|uts|tdr|imei|mita|akaunti)\b)"
)
_CUE_REACH = 28


def find_trains(texts: pl.Series) -> list[Finding]:
    rows = texts.str.contains(r"\d{5}").arg_true()
    found = texts.gather(rows).str.extract_all(_NUMBER_IN_SETTING)
    rows = rows.to_numpy().repeat(found.list.len().to_numpy())
    matches = found.explode(empty_as_null=False)
    is_train = matches.str.contains(_TRAIN)
    numbers = (int(match[-5:]) for match in matches.filter(is_train).to_list())
    return [
        (row, f"{number:05d}")
        for row, number in zip(rows[is_train.to_numpy()].tolist(), numbers, strict=True)
        if number % 1000
    ]


def find_contacts(texts: pl.Series, *, railway: bool) -> dict[str, list[Finding]]:
    """PNRs and phone numbers, under "pnr" and "phone"."""
    found: dict[str, list[Finding]] = {"pnr": [], "phone": [], "other": []}
    rows = texts.str.contains(_LONG_NUMBER).arg_true()
    for row, text in zip(rows.to_list(), texts.gather(rows).to_list(), strict=True):
        for kind, number in _contacts(text.lower(), railway):
            found[kind].append((row, number))
    return found


def _contacts(text: str, railway: bool) -> Iterator[tuple[str, str]]:
    kind, previous_end = None, 0
    for match in _CONTACT.finditer(text):
        number = "".join(c if c == "+" else str(int(c)) for c in match[0] if c not in " -")
        if len(number) < 10:
            continue
        before = text[max(previous_end, match.start() - _CUE_REACH) : match.start()]
        cues = [cue.lastgroup for cue in _CUE.finditer(before)]
        in_a_list = len(before) <= len(" and ")
        kind = cues[-1] if cues else kind if in_a_list else None
        if match["dialled"] and kind != "other":
            kind = "phone"
        previous_end = match.end()
        if kind is None and match[0][5] in " -" and number[0] not in "79":
            continue  # two train numbers
        yield _by_first_digit(kind, number, railway), number


def _by_first_digit(cued: str | None, number: str, railway: bool) -> str:
    """Indian mobile numbers start with 6 to 9, and PNRs seldom with 7 or 9."""
    if cued == "phone" and railway and len(number) == 10 and number[0] in "12345":
        return "pnr"
    if cued is not None:
        return cued
    if railway:
        return "phone" if number[0] in "79" else "pnr"
    return "phone" if number[0] in "6789" else "other"
