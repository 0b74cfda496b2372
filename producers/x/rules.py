"""A watch's terms as X's queries, and keeping the stream's rules equal to them."""

import logging
import re
from collections import defaultdict
from collections.abc import Sequence
from functools import partial

import msgspec
from tweepy import StreamRule

from producers.x.api import Api
from stream.errors import TracksideError
from stream.watch import Watch

log = logging.getLogger(__name__)
# Search's limit. The stream allows more, but the same queries fill its gaps.
MAX_QUERY_CHARACTERS = 512
_OUR_TAG = "trackside:"
_ROUTE = "/2/tweets/search/stream/rules"


class _Rule(msgspec.Struct):
    id: str
    value: str
    tag: str | None = None


class _Meta(msgspec.Struct):
    next_token: str | None = None


class _Refusal(msgspec.Struct):
    title: str = ""
    value: str = ""
    details: list[str] = []


class _Reply(msgspec.Struct):
    data: list[_Rule] = []
    meta: _Meta = msgspec.field(default_factory=_Meta)
    errors: list[_Refusal] = []


def queries(watch: Watch, reposts: bool) -> list[str]:
    """As few queries as hold all of the watch's terms."""

    def query(terms: list[str]) -> str:
        return f"({' OR '.join(terms)}){'' if reposts else ' -is:retweet'}"

    groups: list[list[str]] = []
    for term in _terms(watch):
        if len(query([term])) > MAX_QUERY_CHARACTERS:
            raise TracksideError(f"A term of the watch {watch.name} is too long for X. Shorten it.")
        if groups and len(query([*groups[-1], term])) <= MAX_QUERY_CHARACTERS:
            groups[-1].append(term)
        else:
            groups.append([term])
    if not groups:
        raise TracksideError(f"The watch {watch.name} has no terms that X knows. Add some.")
    return [query(group) for group in groups]


def _terms(watch: Watch) -> list[str]:
    # Anything that X could read as an operator is quoted.
    hashtags = [
        _quoted(f"#{tag}") if re.search(r"(?a)[^\w\x80-\U0010ffff]", tag) else f"#{tag}"
        for tag in watch.hashtags
        if tag
    ]
    # A watch can also name Bluesky accounts, which X would reject.
    handles = [name for name in watch.accounts if re.fullmatch(r"(?a)\w{1,15}", name)]
    accounts = [f"@{name}" for name in handles]
    # Official replies count in no figure, and would use up half of the cap.
    accounts += [f"from:{name}" for name in handles if name not in watch.official]
    phrases = [_quoted(phrase) for phrase in watch.phrases if phrase.strip()]
    return list(dict.fromkeys(hashtags + accounts + phrases))


def _quoted(phrase: str) -> str:
    words = re.sub(r'["\\]', " ", phrase).split()
    return f'"{" ".join(words)}"'


def sync(api: Api, watches: Sequence[Watch]) -> dict[str, list[str]]:
    """Add and delete our own rules, and no others. Returns the watches of each rule's id.

    X refuses two rules with one value, so watches share a rule, even one that is not ours.
    """
    wanted: dict[str, list[str]] = defaultdict(list)
    for watch in watches:
        for query in queries(watch, api.reposts):
            wanted[query].append(watch.name)
    rules = _listed(api)
    others = [rule for rule in rules if rule.value not in wanted]
    stale = [rule.id for rule in others if (rule.tag or "").startswith(_OUR_TAG)]
    if stale:
        api.call(lambda: api.rules.delete_rules(stale), _Reply)
    if foreign := len(others) - len(stale):
        log.warning(
            "The app has %d rules that are not Trackside's. Their posts are not stored, "
            "but X bills them and they count towards the daily cap.",
            foreign,
        )
    present = {rule.value for rule in rules}
    if new := [
        StreamRule(q, _OUR_TAG + names[0]) for q, names in wanted.items() if q not in present
    ]:
        reply = api.call(lambda: api.rules.add_rules(new), _Reply)
        if len(reply.data) < len(new):
            causes = "; ".join(" ".join([e.title, *e.details, e.value]) for e in reply.errors)
            raise TracksideError(f"X rejected a rule: {causes}. Check the watches' terms.")
        rules += reply.data
    return {rule.id: wanted[rule.value] for rule in rules if rule.value in wanted}


def _listed(api: Api) -> list[_Rule]:
    rules: list[_Rule] = []
    token = None
    while True:
        # tweepy's get_rules knows nothing of pages.
        request = partial(api.rules.request, "GET", _ROUTE, {"pagination_token": token})
        reply = api.call(request, _Reply)
        rules += reply.data
        if not (token := reply.meta.next_token):
            return rules
