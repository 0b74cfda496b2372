import csv
import json

from tests.support.helpers import query

POSTS = """tweet_id,created_at,username,text
1875000000000000123,2024-04-25 23:45,asha,"Train 12951 is 5 hours late, #RailMadad"
1875000000000000457,2 h,RailwaySeva,@asha please share your PNR #railmadad
1875000000000000789,2024-04-26 08:00,ravi,
one,cell,too,many,here
"""


def figures(result):
    return dict(line.split(": ", 1) for line in result.stdout.splitlines())


def test_replay_stores_counts_and_adds_nothing_the_second_time(trackside, database_url):
    trackside.settings["database_url"] = database_url
    (trackside.folder / "a.csv").write_text(POSTS)
    result = trackside.run("replay", "a.csv", "--hashtag", "#RailMadad", "--model", "fast")
    first = figures(result)
    assert "text: text, id: tweet_id, time: created_at, author: username" in first.pop("file")
    assert first == {
        **{"watch": "railway", "read": "4", "filtered out": "1", "rejected": "1"},
        **{"stored": "2", "duplicate": "0", "without a time": "1"},
    }
    assert "a.csv:5" in result.stderr
    second = figures(trackside.run("replay", "a.csv", "--filter", "--model", "fast"))
    assert (second["stored"], second["duplicate"]) == ("0", "2")
    assert query(database_url, "select source, post_id, voice from posts order by 2") == [
        ("x", "1875000000000000123", "public"),
        ("x", "1875000000000000457", "official"),
    ]
    assert query(database_url, "select count(*) from rejects") == [(1,)]


def test_replay_warns_where_the_language_does_not_fit_the_watch(trackside, database_url):
    swahili = "Hakuna maji kwa siku tatu sasa katika mtaa wetu\nUmeme umekatika tena leo asubuhi\n"
    result = trackside.run("replay", "-", "--model=fast", input=swahili, database_url=database_url)
    assert "Try --watch services" in result.stderr


def test_mistakes_get_one_line(trackside):
    assert "no file missing.csv" in trackside.fails("replay", "missing.csv")
    assert "--speed" in trackside.fails("replay", "a.csv", "--speed", "0")
    assert "no terms" in trackside.fails("replay", "a.csv", "--watch", "general", "--filter")


def test_classify_gives_one_object_a_post_in_order(trackside):
    content = "id,text\n7,Train 12951 is 5 hours late\n8,\n9,Thank you\u2028so much\n"
    output = trackside.run("classify", "-", "--model", "fast", input=content).stdout
    posts = [json.loads(line) for line in output.splitlines()]
    assert [post["post_id"] for post in posts] == ["7", "8", "9"]
    assert (posts[0]["sentiment"], posts[0]["trains"]) == ("negative", ["12951"])
    assert posts[1].keys() >= {
        "lang",
        "voice",
        "counted",
        "confidence",
        "urgent",
        "topics",
        "model",
    }
    assert not trackside.home.joinpath("postgres").exists()


def test_classify_writes_typed_lines_as_safe_csv_or_a_table(trackside):
    typed = "=1+1, train late\n@RailMinIndia \x1b[2J thanks\n"
    command = ("classify", "-", "--model", "fast", "--format")
    rows = csv.DictReader(trackside.run(*command, "csv", input=typed).stdout.splitlines())
    assert [row["text"] for row in rows] == [f"'{line}" for line in typed.splitlines()]
    table = trackside.run(*command, "table", input=typed).stdout
    assert "train late" in table
    assert "\x1b" not in table
