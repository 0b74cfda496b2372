import json

import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from classifier.entities import Entities, read_stations
from classifier.errors import ModelError

RAILWAY, SERVICES, GENERAL = (Entities(domain) for domain in ("railway", "services", "general"))


def found(text, entities=RAILWAY):
    return entities.extract(pl.Series([text])).row(0, named=True)


@pytest.mark.parametrize(
    ("text", "trains"),
    [
        ("Train 22222", ["22222"]),
        ("train no.02412", ["02412"]),
        ("ट्रेन १२४२७", ["12427"]),
        ("12951/12952 late, 12951 again", ["12951", "12952"]),
        ("trains 14369 14370 are late", ["14369", "14370"]),
        ("train no 40015 from Beach", ["40015"]),
        ("WAP-7 12302 Rajdhani", ["12302"]),
        ("paid Rs 12500", []),
        ("₹12500 gone, then 13450/- and 12536.38", []),
        ("PNR 2345678901", []),
        ("pnr 81145 99312", []),
        ("call 98765 43210", []),
        ("call 81234-56789, mob 98765.43210 or 68765 - 43210", []),
        ("WAP-7 #30234 and WDG4 twins 12873 & 12444", []),
        ("12000 HP, 27500 tons", []),
        ("@asha12951 https://a.example/12951", []),
    ],
)
def test_train_numbers_are_told_from_other_numbers(text, trains):
    assert found(text)["trains"] == trains


@pytest.mark.parametrize(
    ("text", "stations"),
    [
        ("stuck between New Delhi and kanpur central", ["NDLS", "CNB"]),
        ("नई दिल्ली से पटना।", ["NDLS", "PNBE"]),
        ("#Howrah😡 no water", ["HWH"]),
        ("NDLS-BCT, then from hwh", ["NDLS", "MMCT", "HWH"]),
        ("Chennai Egmore", ["MS"]),
        ("waiting at Gaya", ["GAYA"]),
        ("going from SC to BZA", ["SC", "BZA"]),
        ("late ho gaya, puri raat bina pani", []),
        ("SC/ST quota CAN BE used", []),
        ("THE AC IS BAD AND SIR IS RUDE", []),
        ("@drm_kota @Pune please", []),
    ],
)
def test_stations_are_found_by_name_or_by_code_in_context(text, stations):
    assert found(text)["stations"] == stations


@pytest.mark.parametrize(
    ("text", "coaches"),
    [
        ("no water in s5 and B-2", ["S5", "B2"]),
        ("coach S 10, then HA1", ["S10", "HA1"]),
        ("coach G7", ["G7"]),
        ("G20 meets at an A1 category station; it's 3 pm, a 2 hour wait", []),
    ],
)
def test_coaches_are_found(text, coaches):
    assert found(text)["coaches"] == coaches


@pytest.mark.parametrize(
    ("text", "pnrs", "phones"),
    [
        ("PNR 8345678901 mob 8876543210", ["8345678901"], ["8876543210"]),
        ("mobile lost, pnr: 634-5678901", ["6345678901"], []),
        ("PNR 6345678901, 7345678902", ["6345678901", "7345678902"], []),
        ("2345678901 help 9876543210", ["2345678901"], ["9876543210"]),
        ("+91 88765 43210", [], ["+918876543210"]),
        ("transaction id 8345678901, ref 100221054215400", [], []),
        ("trains 14369 14370 on 30-12-2022 1910", [], []),
    ],
)
def test_pnrs_and_phones_are_told_apart(text, pnrs, phones):
    row = found(text)
    assert (row["pnrs"], row["phones"]) == (pnrs, phones)


@pytest.mark.parametrize(
    ("text", "places", "utilities"),
    [
        (
            "@tanescoyetutz umeme umekatika Kimara na Moshi",
            ["Dar es Salaam", "Kilimanjaro"],
            ["TANESCO"],
        ),
        ("Dawasco hatuna maji mara kwa mara", [], ["DAWASA"]),
        ("barabara za mkoa wa Mara", ["Mara"], []),
        ("the same gari moshi", [], []),
    ],
)
def test_services_get_regions_and_utilities(text, places, utilities):
    row = found(text, SERVICES)
    assert (row["places"], row["utilities"]) == (places, utilities)


def test_each_domain_gets_only_its_own_entities():
    text = "12951 S5 Patna, TANESCO Arusha, 0754 123 456"
    filled = [
        {name for name, value in found(text, entities).items() if isinstance(value, list) and value}
        for entities in (RAILWAY, SERVICES, GENERAL)
    ]
    assert filled == [
        {"trains", "stations", "coaches", "phones"},
        {"places", "utilities", "phones"},
        {"phones"},
    ]


@pytest.mark.parametrize(
    ("text", "lang"),
    [
        ("The train is late again", "en"),
        ("Train bahut late hai sir, please help", "hi-Latn"),
        ("@RailMinIndia ट्रेन में पानी नहीं है #IndianRailways", "hi"),
        ("गाडीत पाणी नाही आणि खूप उशीर झाला आहे", "mr"),
        ("Hakuna maji tangu jana", "sw"),
        ("القطار متأخر جدا", "ar"),
        ("ٹرین بہت لیٹ ہے", "ur"),
        ("ரயில் தாமதம்", "ta"),
        ("電車が遅れています", "ja"),
        ("El tren no llega y estoy muy cansado", "und"),
        ("😡 12951 @RailMinIndia https://a.example/the", "und"),
        (None, "und"),
    ],
)
def test_language(text, lang):
    assert found(text)["lang"] == lang


@pytest.mark.parametrize(
    ("text", "automated"),
    [
        (
            "12345 AB CD EXP schedule (time table), depart from station A to B https://a.example",
            True,
        ),
        ("Just posted a photo @ Pune Junction https://a.example/1", True),
        ("12345 is never on schedule (time table), please fix it", False),
        ("Just posted a photo of the filthy toilet. Clean it!", False),
    ],
)
def test_only_whole_templates_are_automated(text, automated):
    assert found(text)["automated"] is automated


PIECES = [
    "12951",
    "Rs",
    "PNR",
    "8345678901",
    "New",
    "Delhi",
    "to",
    "SC",
    "coach",
    "G7",
    "है",
    "\0",
    "\n",
]
POSTS = st.lists(st.sampled_from(PIECES) | st.text(max_size=4), max_size=6).map(" ".join)


@settings(max_examples=100, deadline=None, derandomize=True)
@given(st.lists(POSTS, max_size=6))
def test_a_post_gets_the_same_entities_in_any_batch(texts):
    together = RAILWAY.extract(pl.Series(texts, dtype=pl.String))
    assert together.to_dicts() == [found(text) for text in texts]
    assert together.schema == RAILWAY.extract(pl.Series([PIECES[0]])).schema


@pytest.mark.parametrize("filler", ["😡", "1", "1 ", "12951 ", "New ", "pnr 2345678901 ", "@"])
def test_the_end_of_a_very_long_text_is_read(filler):
    assert "PNBE" in found(filler * 50_000 + " Patna")["stations"]


def test_a_full_list_adds_stations_but_not_ordinary_words(tmp_path):
    names = {
        "THE": "Thana Bhawan",
        "BAD": "Bad",
        "SIR": "Sirhind Jn",
        "KKPM": "Kakapora",
        "PNBE": "X",
    }
    features = [{"properties": {"code": c, "name": n, "zone": None}} for c, n in names.items()]
    path = tmp_path / "stations.json"
    path.write_text(json.dumps({"features": features}))
    entities = Entities("railway", path)
    assert found("THE AC AT THE STATION IS BAD AND SIR IS RUDE", entities)["stations"] == []
    assert found("held at Sirhind, then at KKPM", entities)["stations"] == ["SIR", "KKPM"]
    assert (read_stations(path)["PNBE"].name, read_stations(path)["PNBE"].zone) == ("Patna", "ECR")


def test_a_list_saved_by_a_spreadsheet_loads(tmp_path):
    path = tmp_path / "stations.csv"
    path.write_text("Code,Name,Aliases\r\nkkpm ,Kakapora,काकापोरा\r\n", encoding="utf-8-sig")
    assert found("काकापोरा स्टेशन", Entities("railway", path))["stations"] == ["KKPM"]


@pytest.mark.parametrize("content", [None, "", "a,b\n1,2\n", "code,name\n"])
def test_an_unusable_list_is_named(tmp_path, content):
    path = tmp_path / "mine.csv"
    if content is not None:
        path.write_text(content)
    with pytest.raises(ModelError, match=r"mine\.csv"):
        Entities("railway", path)
