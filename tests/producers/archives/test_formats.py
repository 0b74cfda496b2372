import io
import json
from datetime import UTC, datetime

import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from producers.archives import json_scanner
from stream import spreadsheet
from stream.errors import TracksideError
from stream.events import Deletion

ID, TEXT, SENT = "1783435902185779207", "Food & water <3", "Food &amp; water &lt;3"
WHEN, ISO = datetime(2024, 4, 25, 10, tzinfo=UTC), "2024-04-25T10:00:00.000Z"
OLD = "Thu Apr 25 10:00:00 +0000 2024"
USER = {"id": "7", "username": "asha"}
V2 = {"id": ID, "text": SENT, "created_at": ISO, "author_id": "7"}
V1 = {"id": 1783435902185779200, "id_str": ID, "text": SENT, "created_at": OLD}
V1 |= {"user": {"id_str": "7", "screen_name": "asha"}}
TWINT = {"id": int(ID), "date": "2024-04-25", "time": "13:00:00", "timezone": "+0300"}
TWINT |= {"username": "asha", "tweet": SENT, "retweet": False}
FLAT = {"tweet_id": ID, "text": SENT, "date": ISO, "user": "asha"}
SNSCRAPE = {"id": int(ID), "date": ISO, "rawContent": SENT, "user": USER, "retweetedTweet": None}
FORMATS = {
    "v2 page": [{"meta": {"result_count": 0}}, {"data": [V2], "includes": {"users": [USER]}}],
    "v2 stream": [{"data": V2, "includes": {"users": [USER]}, "matching_rules": [{"id": 1}]}],
    "twarc flattened": [V2 | {"author": USER}],
    "v1.1 lines": [V1, {"limit": {"track": 5}}],
    "v1.1 array": json.dumps([V1], indent=2),
    "v1.1 search": json.dumps({"statuses": [V1], "search_metadata": {}}),
    "v1.1 long": [V1 | {"text": "Food…", "extended_tweet": {"full_text": SENT}}],
    "snscrape": [SNSCRAPE],
    "twint json": [TWINT],
    "twint csv": pl.DataFrame([TWINT]).write_csv(),
    "python bytes": f"id,date,user,text\n{ID},{ISO},asha,b'Food &amp; \\x77ater &lt;3'\n",
    "twarc csv": "id,referenced_tweets.retweeted.id,text,author.created_at,created_at,"
    f"author.username\n{ID},,{SENT},2011-01-01,{ISO},asha\n",
    "sentiment140": f'"0","{ID}","Thu Apr 25 03:00:00 PDT 2024","NO_QUERY","asha","{SENT}"\n',
    "apify": [{"id": ID, "fullText": SENT, "createdAt": OLD, "author": {"userName": "asha"}}],
    "browser": [
        {
            "data": {
                "core": {"user_results": {"legacy": {"screen_name": "asha", "created_at": ISO}}},
                "legacy": {"id_str": ID, "full_text": SENT, "created_at": OLD},
            }
        }
    ],
    "wrapped": json.dumps({"message": "ok", "results": [FLAT], "errors": []}),
    "keyed by id": json.dumps({ID: FLAT}),
    "pandas columns": json.dumps({name: {"0": value} for name, value in FLAT.items()}),
    "pandas split": json.dumps({"columns": list(FLAT), "data": [list(FLAT.values())]}),
    "python's NaN": [V1 | {"score": float("nan")}],
    "typed by hand": f"// notes\n[{json.dumps(FLAT)[:-1]},}},\n]",
    "utf-16": json.dumps([V1]).encode("utf-16"),
}


@pytest.mark.parametrize("name", FORMATS)
def test_every_format_gives_the_same_post(read, name):
    result = read(FORMATS[name], "download")
    assert (result.rows, result.rejected) == ([("x", ID, WHEN, "asha", TEXT)], [])
    assert result.posts[0].origin == "replay"
    assert result.posts[0].received_at > WHEN


def test_parquet_gives_the_same_post(read):
    out = io.BytesIO()
    row = {"id": int(ID), "text": SENT, "created_at": WHEN, "user": {"screen_name": "asha"}}
    pl.DataFrame([row | {"tags": ["a"], "links": [{"url": "u"}]}]).write_parquet(out)
    assert read(out.getvalue(), "download").rows == [("x", ID, WHEN, "asha", TEXT)]
    with pytest.raises(TracksideError, match="as Parquet"):
        read(out.getvalue()[:-20])


def test_an_account_archive_keeps_an_edited_posts_first_id(read):
    edits = {"edit": {"editControlInitial": {"editTweetIds": ["11", ID]}}}
    tweet = {"id_str": ID, "full_text": SENT, "created_at": OLD, "edit_info": edits}
    [post] = read(f"window.YTD.tweets.part0 = {json.dumps([{'tweet': tweet}])}", "t.js").posts
    assert (post.post_id, post.version, post.text, post.posted_at) == ("11", 1, TEXT, WHEN)


@pytest.mark.parametrize(
    "record",
    [
        V1 | {"text": "RT @b: Food…", "retweeted_status": V1 | {"id_str": "5"}},
        SNSCRAPE | {"rawContent": "RT @b: Food…", "retweetedTweet": SNSCRAPE | {"id": 5}},
    ],
)
def test_a_repost_has_the_originals_whole_text(read, record):
    [post] = read([record]).posts
    assert (post.post_id, post.text, post.is_repost, post.repost_of) == (ID, TEXT, True, "5")


def test_a_streams_deletion_notice_is_passed_on(read):
    events = read([V1, {"delete": {"status": {"id_str": ID}}}]).events
    assert events[1] == Deletion(watch="railway", source="x", post_id=ID)


def test_graph_replies_name_their_platform_and_bring_their_threads(read):
    time = "2024-04-25T10:00:00+0000"
    reply = {"id": "1_3", "message": "", "created_time": time}
    comment = {"id": "1_2", "message": "A &amp; B", "created_time": time, "from": {"name": "Juma"}}
    page = {"data": [comment | {"comments": {"data": [reply]}}], "summary": {"can_comment": True}}
    assert read([page, {"data": []}]).rows == [
        ("facebook", "1_2", WHEN, "Juma", "A &amp; B"),
        ("facebook", "1_3", WHEN, None, ""),
    ]
    comment = {"id": "17858154961981086", "text": "Poa", "timestamp": time, "username": "neema"}
    assert read([{"data": [comment]}]).rows == [("instagram", comment["id"], WHEN, "neema", "Poa")]


def test_a_post_and_its_comments_may_call_their_texts_differently(read):
    post = {"caption": "New pipes", "latestComments": [{"text": "Poa"}]}
    assert read([post]).texts == ["New pipes", "Poa"]


def test_another_programs_small_ids_do_not_pass_for_xs(read):
    assert read([{"data": [{"id": "1", "text": "a &amp; b"}]}]).rows[0][::4] == (
        "file",
        "a &amp; b",
    )


def test_bluesky_posts_have_the_live_sources_id(read):
    uri, record = "at://did:plc:a/app.bsky.feed.post/3k", {"text": "late", "createdAt": ISO}
    commit = {"operation": "create", "collection": "app.bsky.feed.post", "rkey": "3k"}
    message = {"did": "did:plc:a", "time_us": 1714039201_000000, "kind": "commit"}
    streamed = read([message | {"commit": commit | {"record": record}}])
    searched = read([{"posts": [{"cid": "bafy2bza3cedd4x5yz6a", "uri": uri, "record": record}]}])
    assert streamed.rows[0][:3] == searched.rows[0][:3] == ("bluesky", uri, WHEN)


def test_our_own_export_comes_back_exactly(read):
    texts = ["=HYPERLINK(1)", "@a &lt;", "'@quoted", "RT @a: not marked"]
    rows = [("x", ID), ("file", "1"), ("x", "2"), ("facebook", "1_2")]
    frame = pl.DataFrame(rows, ["source", "post_id"], orient="row").with_columns(
        watch=pl.lit("services"), posted_at=WHEN, text=pl.Series(texts), is_repost=False
    )
    out = io.BytesIO()
    spreadsheet.write_csv([frame], out)
    expected = [(*row, WHEN, None, text) for row, text in zip(rows, texts, strict=True)]
    for content in (out.getvalue(), frame.write_ndjson()):
        result = read(content, "export")
        assert result.rows == expected
        assert not any(post.is_repost for post in result.posts)


def test_bad_json_lines_are_rejected_by_line_and_a_cut_emoji_is_not(read):
    good = json.dumps({"data": V2})
    lines = [good, "oops", good.replace("Food", r"\ud83d"), "[" * 9_999, "", good, good[:40]]
    result = read("\n".join(lines), "a.jsonl")
    assert result.texts == [TEXT, "\ufffd & water <3", TEXT]
    assert result.rejected == ["a.jsonl:2", "a.jsonl:4", "a.jsonl:7"]


def test_a_bad_status_costs_a_search_reply_only_that_status(read):
    statuses = [{"id_str": str(n), "full_text": f"post {n}", "user": {}} for n in range(1, 4)]
    del statuses[1]["full_text"]
    result = read([{"statuses": statuses}])
    assert (result.texts, result.rejected) == (["post 1", "post 3"], ["posts.jsonl:1"])


def test_a_broken_element_costs_an_array_only_that_element(read):
    content = json.dumps([{"n": n, "text": f"post {n}"} for n in range(4)], indent=1)
    result = read(content.replace('"post 1"', '"post "1"')[:-12], "a.json")
    assert (result.texts, result.rejected) == (["post 0", "post 2"], ["a.json:6", "a.json:14"])


@pytest.mark.parametrize("end", ['], "status": "ok", "paging": {"next": "u"}}', ', {"text": "cu'])
def test_a_huge_or_cut_off_wrapper_is_entered(read, monkeypatch, end):
    monkeypatch.setattr(json_scanner, "MAX_RECORD_CHARACTERS", 300_000)
    texts = [f"post {n} " * 30 for n in range(4_000)]
    result = read(json.dumps({"found": [{"text": text} for text in texts]})[:-2] + end, "a.json")
    assert (result.texts, len(result.rejected)) == (texts, end.endswith("cu"))


@settings(derandomize=True, max_examples=100, deadline=None)
@given(
    st.lists(st.text(st.characters(codec="utf-8")), min_size=1, max_size=5),
    st.sampled_from(["lines", None, 2]),
    st.booleans(),
)
def test_whatever_a_json_writer_saves_comes_back(read, texts, indent, ascii_only):
    records = [{"user": "asha", "text": text} for text in texts]
    if indent == "lines":
        content = "\n".join(json.dumps(record, ensure_ascii=ascii_only) for record in records)
    else:
        content = json.dumps(records, indent=indent, ensure_ascii=ascii_only)
    assert read(content, "a.json").texts == texts
