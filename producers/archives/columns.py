"""Finds the header row, and the column that plays each role, by their usual names."""

import re
from collections.abc import Sequence

# The first name that a table has wins. Names are compared without case, spaces or punctuation.
_USUAL = {
    "text": """fulltext tweettext commenttext commentbody commentcontent commentmessage rawcontent
        text comment tweet tweetcontent originaltweet message content comments tweets body
        textoriginal textdisplay reviewtext review reviews complainttext complaint complaints
        feedback messagetext messages posttext postcontent postmessage statustext texts sentence
        sentimenttext embeddedtext cleantext cleantweet reply caption post posts description
        maoni ujumbe malalamiko टिप्पणी शिकायत संदेश تعليق التعليق النص
        texto comentario comentário texte commentaire kommentar komentar""",
    "whole_text": "notetweettext noteposttext extendedtweetfulltext",
    "reposted_text": """retweetedstatusextendedtweetfulltext retweetedstatusfulltext
        retweetedstatustext retweettext""",
    "id": """commentid tweetidstr tweetid statusid idstr cid id pk restid messageid reviewid
        complaintid textid uniqueid postid uri""",
    "time": """commentcreatedat commenttime commentdate commenttimestamp createdat createdatutc
        createdtime createdutc postedat tweetcreatedat tweetcreated tweetdatetime tweettimestamp
        datetime datetimeutc timestamp timestamputc utctime timeutc dateutc utcdate publishedat
        createtimeiso createtime created datecreated createddate createdon creationdate tweetdate
        tweetat tweettime date time posted postedon dateposted posteddate postedtime published
        publisheddate publishdate publishedtime timeparsed reviewdate postdate posttime
        tarehe muda तारीख दिनांक समय fecha datum""",
    "clock": "time tweettime commenttime createdtime timeutc saa muda समय",
    "author": """screenname userscreenname creatorscreenname authorscreenname authorusername
        userusername ownerusername fromusername handle userhandle authorhandle twitterhandle
        username commentauthor commenter commentername author authorname authordisplayname
        profilename fromname fromuser user owner postedby uniqueid account name fullname
        displayname nickname from sender jina mtumiaji mwandishi नाम autor usuario""",
    "author_id": "authorid useridstr userid profileid fromid ownerid commenterid authordid",
    "url": """commenturl commentlink tweeturl tweetlink statusurl permalink permalinkurl url
        twitterurl link viewsource posturl postlink facebookurl inputurl""",
    "is_repost": "isrepost isretweet retweet",
    "repost_of": """repostof retweetedstatusidstr retweetedstatusid referencedtweetsretweetedid
        retweetstatusid retweetedtweetid retweetid""",
    "reply_to": """replyto inreplytostatusidstr inreplytostatusid referencedtweetsrepliedtoid
        inreplytotweetid inreplytoid replytostatusid parentcommentid parentid""",
    "media": "imageid imageids mediaid",
}
USUAL = {role: names.split() for role, names in _USUAL.items()}
# What a name may end in: `comments_text` from ParseHub, `node.text` from a browser's JSON.
_TEXT_ENDING = re.compile(
    r"(.+?)(fulltext|(?<!con)text|comments?|tweets?|message|content|body|complaint|feedback)\d?"
)
_NOT_THE_POST = re.compile(r"user|author|profile|quote|retweet|parent|alt|count|^(is|has|num)")
_NOT_WORDS = re.compile(r"[\d\s.,:+/-]*[km]?|https?://\S+|true|false|nan|null", re.IGNORECASE)
_NOT_IN_KEY = re.compile(r"(?<=\S)\s*[(\[].*?[)\]]|[\s!-/:-@\[-`{-~\ufeff\u200b]")
_MAX_NAME_CHARACTERS = 80
MAX_TITLE_ROWS = 50


def key(name: str) -> str:
    return _NOT_IN_KEY.sub("", name[:_MAX_NAME_CHARACTERS]).casefold()


def names_text(name: str, text_column: str | None) -> bool:
    if text_column is not None:
        return key(name) == key(text_column)
    return key(name) in USUAL["text"] or _ends_like_text(name)


def _ends_like_text(name: str) -> bool:
    ending = _TEXT_ENDING.fullmatch(key(name))
    return ending is not None and not _NOT_THE_POST.search(ending[1])


def header_score(row: Sequence[str], text_column: str | None) -> int:
    """How many roles the row names, the text's counting twice under a usual name."""
    keys = {key(cell) for cell in row}
    score = sum(not keys.isdisjoint(names) for role, names in USUAL.items() if role != "text")
    if text_column is not None:
        return score + 10 * (key(text_column) in keys)
    if not keys.isdisjoint(USUAL["text"]):
        return score + 2
    return score + any(_ends_like_text(cell) for cell in row if " " not in cell.strip())


def find_header(rows: Sequence[Sequence[str]], text_column: str | None) -> int:
    """The row that names most roles, among those wide enough not to be a title."""
    rows = rows[:MAX_TITLE_ROWS]
    filled = [sum(bool(cell.strip()) for cell in row) for row in rows]
    widths = sorted(filter(None, filled[len(rows) // 2 :])) or [1]
    usual = widths[len(widths) // 2]
    wide = [number for number, width in enumerate(filled) if width >= min(usual, 2)]
    if not wide:
        return 0
    first = next((number for number in wide if filled[number] > usual / 2), wide[0])
    scores = {number: header_score(rows[number], text_column) for number in wide}
    best = max(wide, key=scores.__getitem__)
    # A post can be the one word "Comment", which is no reason to pass over the rows above it.
    names_one_role = scores[best] <= 2 and filled[best] <= filled[first]
    return first if not scores[best] or (names_one_role and all(filled[first:best])) else best


def named(header: Sequence[str], name: str) -> int | None:
    """The column that a user means: by its name, spelled exactly or nearly, or by its number."""
    for same in (str, key):
        if same(name) in (names := list(map(same, header))):
            return names.index(same(name))
    return int(name) - 1 if name.isdecimal() and 0 < int(name) <= len(header) else None


def text_column(header: Sequence[str], sample: Sequence[Sequence[str]]) -> int | None:
    def holds_words(column: int) -> bool:
        cells = [row[column].strip() for row in sample if row[column].strip()]
        return not sample or sum(not _NOT_WORDS.fullmatch(cell) for cell in cells) > len(cells) / 5

    usual = candidates(header, "text")
    if found := [column for column in usual if holds_words(column)]:
        return found[0]
    likely = [c for c, name in enumerate(header) if _ends_like_text(name) and holds_words(c)]
    if len(likely) == 1:
        return likely[0]
    # A column called "text" is the text even if it holds only links, unlike a count of comments.
    return next((c for c in usual if not likely and key(header[c]).endswith("text")), None)


def candidates(header: Sequence[str], role: str, text: int | None = None) -> list[int]:
    """Columns that may play the role, the likeliest first: those prefixed as the text is."""
    keys = [key(name) for name in header]
    ending = None if text is None else _TEXT_ENDING.fullmatch(keys[text])
    prefixes = (ending[1], "") if ending else ("",)
    wanted = [prefix + name for prefix in prefixes for name in USUAL[role]]
    return [
        c for name in wanted if name in keys for c, k in enumerate(keys) if k == name and c != text
    ]
