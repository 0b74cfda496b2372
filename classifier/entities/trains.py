"""Train numbers: five digits, unless the words around them say locomotive, money or a count."""

import polars as pl

from classifier.entities.digits import REACH, Digits
from classifier.entities.words import Findings

_EDGE = r"(?-u:\b)"
_GAP = r"[ .:#,=(\-]{0,4}"
_IN_A_PHONE = r"[ ./\-]{1,3}"
_NO = rf"{_GAP}(?:(?:number|num|no|id|is){_GAP}){{0,2}}"
_LOCO_LABEL = rf"[ \-]?[0-9]{{1,2}}[a-z]{{0,2}}{_GAP}(?:(?:twins?|road|loco|no){_GAP}){{0,2}}"
_UNITS = (
    "rs|inr|rupees?|rupa?ye|crores?|cr|lakhs?|h?hp|horse ?power|kms?|route|kilo[a-z]*|kg|tonn?e?s?"
    "|mw|kw|lit(?:re|er)s?|sq|feet|ft|met(?:re|er)s|cases|workers|posts|jobs|vacancies"
    "|employees|migrants|units|wagons"
)
_MONEY = rf"{_EDGE}(?:rs|inr|rupees?|paid|(?:amount|fine|refund) of)|[₹$]|रु|रू|रुपये"
# Each of these is matched against text that ends with the five digits.
_CALLED_A_TRAIN = rf"(?:train|trn|gaa?di|ट्रेन|गाड़ी|गाडी){_NO}[0-9]{{5}}$"
_SOMETHING_ELSE = "|".join(
    [
        # No train ends in 000, and most numbers in 40 and 70 are locomotives.
        r"[0-9]{2}000|[47]0[0-9]{3}",
        r"@[a-z_0-9]*[0-9]{5}",
        r"twins[ #]{1,2}[0-9]{5}[ ,&+#]{1,4}[0-9]{5}",
        # After an electric passenger locomotive, a number in 0 or 1 is the train that it hauls.
        rf"wap{_LOCO_LABEL}[23][0-9]{{4}}",
        rf"(?:wd[gpms]|wag|wam|wca[gm]){_LOCO_LABEL}[1-9][0-9]{{4}}",
        rf"{_EDGE}(?:loco|locomotive|engine|pin|otp|sms to){_NO}[0-9]{{5}}",
        rf"(?:pnr{_NO}|\+91[ \-]?)[0-9]{{5}}[ \-][0-9]{{5}}|[6-9][0-9]{{4}}{_IN_A_PHONE}[0-9]{{5}}",
        rf"(?:{_MONEY}){_GAP}[0-9]{{5}}",
    ]
)
# And this against text that starts with them.
_SOMETHING_ELSE_AFTER = "|".join(
    [
        rf"[0-9]{{5}} ?(?:(?:{_UNITS}){_EDGE}|/-|₹|रुप|रूप|करोड़|(?:w[ad]g|wdm)[ \-]?[0-9])",
        rf"[0-9]{{5}}\.[0-9]{{2}}(?:{_EDGE}|cr)",
        rf"[6-9][0-9]{{4}}{_IN_A_PHONE}[0-9]{{5}}",
    ]
)
_IS_TRAIN = pl.col("before").str.contains(f"(?i){_CALLED_A_TRAIN}") | ~(
    pl.col("before").str.contains(f"(?i)(?:{_SOMETHING_ELSE})$")
    | pl.col("after").str.contains(f"(?i)^(?:{_SOMETHING_ELSE_AFTER})")
)


def find_trains(digits: Digits) -> Findings | None:
    starts, ends, counts = digits.runs(spaced=False)
    starts, ends = starts[counts == 5], ends[counts == 5]
    if not len(starts):
        return None
    around = {"before": digits.texts(ends - REACH, REACH), "after": digits.texts(starts, 18)}
    found = pl.DataFrame(around).select(keep=_IS_TRAIN, train=pl.col("after").str.head(5))
    return Findings.of_numbers(
        digits.rows(starts)[found["keep"].to_numpy()], found["train"].filter(found["keep"])
    )
