import json

import pytest

from producers.x import parse
from stream.errors import BadRecordError


def events(response):
    return parse.posts(parse.decode(json.dumps(response).encode()), "railway", "stream")


@pytest.mark.parametrize("word", ["tweet", "post"])
def test_long_posts_reposts_and_edits_are_read_under_both_of_xs_names(word):
    original = {"id": "2", "text": "The coach…", f"note_{word}": {"text": "The coach is filthy"}}
    original[f"edit_history_{word}_ids"] = ["1", "2"]
    repost = {"id": "3", "text": "RT @asha: The coach…"}
    repost[f"referenced_{word}s"] = [{"type": "retweeted", "id": "2"}]
    posts = events({"data": [original, repost], "includes": {f"{word}s": [original]}})
    assert [(p.post_id, p.version, p.text, p.is_repost, p.repost_of) for p in posts] == [
        ("1", 1, "The coach is filthy", False, None),
        ("3", 0, "The coach is filthy", True, "1"),
    ]


def test_a_reply_or_a_quote_keeps_its_own_text_decoded_once():
    references = [{"type": "quoted", "id": "1"}, {"type": "replied_to", "id": "2"}]
    data = {"id": "3", "text": "I typed &amp;lt;", "referenced_tweets": references}
    [post] = events({"data": data, "includes": {"tweets": [{"id": "1", "text": "other"}]}})
    assert (post.text, post.reply_to, post.is_repost) == ("I typed &lt;", "2", False)


def test_a_bad_post_is_rejected_and_its_neighbours_are_not():
    bad, good = events({"data": [{"id": "1", "text": 5}, {"id": "2", "text": "late"}]})
    assert (bad.location, json.loads(bad.raw), good.text) == (
        "stream",
        {"id": "1", "text": 5},
        "late",
    )


def test_a_notice_has_no_posts_and_half_a_line_is_a_bad_record():
    assert events({"errors": [{"title": "operational-disconnect"}]}) == []
    with pytest.raises(BadRecordError):
        parse.decode(b'{"data": {"id"')
