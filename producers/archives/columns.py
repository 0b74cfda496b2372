"""Finds the header row, and the column that plays each role, by their usual names."""

import re
from collections.abc import Sequence
from unicodedata import normalize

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
    "id": """commentid tweetidstr tweetid statusid idstr id uri cid pk restid messageid reviewid
        complaintid textid postid""",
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
    "is_repost": "isrepost isretweet",
    "repost_of": """repostof retweetedstatusidstr retweetedstatusid referencedtweetsretweetedid
        retweetstatusid retweetedtweetid retweetid""",
    "reply_to": """replyto inreplytostatusidstr inreplytostatusid referencedtweetsrepliedtoid
        inreplytotweetid inreplytoid replytostatusid parentcommentid parentid""",
    "media": "imageid imageids mediaid media",
}
USUAL = {role: names.split() for role, names in _USUAL.items()}
# What a name may end in: `comments_text` from ParseHub, `node.text` from a browser's JSON.
_TEXT_ENDING = re.compile(
    r"(.+?)(fulltext|(?<!con)text|comments?|tweets?|message|content|body|complaint|feedback)\d?"
)
_ENDINGS = {
    "author": ("screenname", "username", "author", "authorname", "handle"),
    "time": ("createdat", "createdtime", "postedat", "timestamp", "datetime", "date"),
}
# What belongs to another post, to the account or to the scraper.
ANOTHERS = re.compile(
    r"reply|retweet|quote|parent|mention|conversation|scrap|crawl|collect|extract|export|current"
    r"|updat|edit|modif|birth|join|journey|travel|(user|account|author|profile).*(at|time|date)$"
)
_NOT_THE_POST = re.compile(r"user|author|profile|quote|retweet|parent|alt|count|^(is|has|num)")
_NOT_WORDS = re.compile(r"[\d\s.,:+/-]*[km]?|https?://\S+|true|false|nan|null", re.IGNORECASE)
_NOT_IN_KEY = re.compile(r"(?<=\S)\s*[(\[].*?[)\]]|[\s!-/:-@\[-`{-~\ufeff\u200b]")
_MAX_NAME_CHARACTERS = 80
MAX_TITLE_ROWS = 50
TEXT_SCORE = 2


def key(name: str) -> str:
    return _NOT_IN_KEY.sub("", normalize("NFKC", name[:_MAX_NAME_CHARACTERS])).casefold()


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
        return score + TEXT_SCORE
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
    names_one_role = scores[best] <= TEXT_SCORE and filled[best] <= filled[first]
    return first if not scores[best] or (names_one_role and all(filled[first:best])) else best


def lacks_header(first_row: Sequence[str], text_column: str | None) -> bool:
    """A user who counts columns, in a table that has no usual name, has no header to go by."""
    by_number = text_column is not None and text_column.isdecimal() and text_column not in first_row
    return by_number and not header_score(first_row, None)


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
    # Of several, the whole text or the comment; in JSON, the one that is nested least.
    likely = [c for c in likely if re.search("fulltext|comment", key(header[c]))] or likely
    depths = [header[column].count(".") for column in likely]
    if likely and depths.count(min(depths)) == 1:
        return likely[depths.index(min(depths))]
    # A "comment" is the text even if all are numbers, but "comments" is then a count.
    return next((c for c in usual if not likely and not key(header[c]).endswith("s")), None)


def candidates(header: Sequence[str], role: str, text: int | None = None) -> list[int]:
    """Columns that may play the role, the likeliest first: those prefixed as the text is."""
    keys = [key(name) for name in header]
    ending = None if text is None else _TEXT_ENDING.fullmatch(keys[text])
    prefixes = (ending[1], "") if ending else ("",)
    wanted = [prefix + name for prefix in prefixes for name in USUAL[role]]
    found = [keys.index(name) for name in wanted if name in keys]
    if role in _ENDINGS:
        found += [
            c for c, k in enumerate(keys) if k.endswith(_ENDINGS[role]) and not ANOTHERS.search(k)
        ]
    # In a table of comments, that is the id of the post that they stand under.
    if text is not None and "comment" in keys[text]:
        found = [column for column in found if keys[column] != "postid"]
    return found
