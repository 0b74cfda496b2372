from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from producers.archives.times import Clock
from stream.errors import TracksideError

INDIA = ZoneInfo("Asia/Kolkata")
WHEN = datetime(2024, 4, 25, 15, 30, tzinfo=INDIA)
SPELLINGS = """2024-04-25T10:00:00.000Z
2024-04-25T10:00:00+0000
2024-04-25 10:00:00+00
2024-04-25 15:30
2024-04-25 10:00:00 UTC
2024-04-25 15:30:00 +05:30
2024-04-25 15:30:00 India Standard Time
2024-04-25 13:00:00 Africa/Dar_es_Salaam
2024/04/25 15:30:00
2024-4-25 3:30 pm
20240425T100000Z
20240425153000
Thu Apr 25 10:00:00 +0000 2024
Thu Apr 25 10: 00: 00 +0000 2024
Thu Apr 25 03:00:00 PDT 2024
Thu Apr 25 15:30:00 2024
Thu, 25 Apr 2024 10:00:00 GMT
Thu Apr 25 2024 15:30:00 GMT+0530 (India Standard Time)
Thursday, April 25, 2024 at 3:30\u202fPM
Apr 25, 2024 · 10:00 AM UTC
3:30 PM · Apr 25, 2024
3:30 PM - 25 Apr 2024
15:30 25/04/2024
15:30 Apr 25 2024
25th April 2024, 3:30 p.m.
25-Apr-24 15:30
25 Aprili 2024 15:30
25 अप्रैल 2024 15:30
25/04/2024 15:30
25/04/2024 15.30
25/04/24 3:30:00 PM
25.04.2024 15:30
25-04-2024 15:30 hrs
२५/०४/२०२४ १५:३०
1714039200
1714039200.0
1714039200000
1714039200000000000
45407.6458333333
45407,6458333333"""


@pytest.mark.parametrize("spelling", SPELLINGS.split("\n"))
def test_every_spelling_gives_the_same_time(spelling):
    assert Clock(INDIA, "day-first").read(spelling) == WHEN


@pytest.mark.parametrize(
    "value",
    ["", "2 h", "3w", "Yesterday at 5:00 PM", "April 25", "15:30", "0", "2024-02-31", "1.71E+12"],
)
def test_a_time_that_cannot_be_placed_is_unknown(value):
    assert Clock(INDIA, "day-first").read(value) is None


def test_an_unknown_zone_is_not_taken_for_the_watchs():
    assert Clock(INDIA).read("2024-04-25 10:00:00 CST") is None


@settings(derandomize=True, max_examples=300)
@given(st.text("0123456789:/-+., TZapmApr٣²", max_size=30))
def test_no_value_raises(value):
    time = Clock(INDIA, "month-first").read(value)
    assert time is None or time.utcoffset() is not None


def dated(*dates, column="date"):
    return f"{column},text\n" + "".join(f"{date},late\n" for date in dates)


def test_one_clear_date_settles_the_order_of_the_whole_column(read):
    days = read(dated(*["03/04/2024"] * 20_000, "25/04/2024")).times
    assert {(day.day, day.month) for day in days} == {(3, 4), (25, 4)}
    assert read(dated("03/04/2024", "04/25/2024")).times[0].month == 3


def test_dates_that_could_be_either_way_round_need_the_option(read):
    with pytest.raises(TracksideError, match=r"'03/04/2024' on line 3.*--date-order"):
        read(dated("05/05/2024", "03/04/2024"))
    with pytest.raises(TracksideError, match=r"both.*--date-order"):
        read(dated("25/04/2024", "04/25/2024"))
    assert read(dated("03/04/2024"), date_order="month-first").times[0].month == 3
    assert read(dated("03/04/2024"), to_store=False).times == [None]


def test_times_without_an_offset_are_the_watchs_unless_something_says_otherwise(read):
    naive, in_utc = "2024-04-25 15:30", [WHEN.replace(tzinfo=UTC)]
    assert read(dated(naive)).times == [WHEN]
    assert "times in Asia/Kolkata" in read(dated(naive)).description
    assert read(dated(naive, column="Date (UTC)")).times == in_utc
    assert read("Timezone,UTC\n\n" + dated(naive)).times == in_utc
    assert read(dated(naive), timezone="UTC").times == in_utc
    with pytest.raises(TracksideError, match="not a time zone"):
        read(dated(naive), timezone="Mars")


def test_the_time_inside_an_x_id_shows_that_a_collector_saved_utc(read):
    post_id = (int(WHEN.timestamp() * 1000) - 1288834974657 << 22) + 7
    assert read(f"id,created_at,text\n{post_id},2024-04-25 10:00:00,late\n").times == [WHEN]


def test_a_date_and_a_time_of_day_in_two_columns_are_joined(read):
    times = read("Date,Time,Comment\n25/04/2024,3:30 PM,late\n26/04/2024,,late\n").times
    assert times == [WHEN, WHEN + timedelta(hours=8.5)]
