"""Urgent posts, the outbox and what the messages hold."""

from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime, timedelta
from email import message_from_bytes
from socketserver import StreamRequestHandler, TCPServer

import pytest
import requests

from db import corrections, erasure, retention, writer
from db.alerts_outbox import Pending
from monitor.alerts.delivery import channels, next_message
from stream.errors import TracksideError
from stream.frames import to_frame
from tests.support.helpers import query
from tests.support.posts import NOON, labelled, post, store, write
from tests.support.webhook import Webhook

MARKUP = "Help <!channel> <b>now</b> *bold* [a](b)"


def call(post_id, text="Please send a doctor", **fields):
    now = datetime.now(UTC)
    return post(post_id, text, **({"posted_at": now, "received_at": now} | fields))


def test_a_call_is_sent_masked_with_a_link_to_the_desk(database, monitor, webhook):
    text = "Doctor!\n@RailwaySeva @my_son 9876543210 https://a.example/x evil.example\x1b"
    person = {"author": "private_handle", "url": "https://a.example/77701"}
    labels = {"topics": ["catering", "medical"], "trains": ["12951"], "coaches": ["S5"]}
    store(database, call("77701", text, **person), urgent=True, **labels)
    assert monitor(dashboard_url="https://desk.example/") == {"urgent": 1}
    [message] = webhook.messages
    assert message["title"] == "Urgent: Medical on train 12951, coach S5"
    assert message["message"].splitlines()[2:] == [
        "“Doctor! @RailwaySeva @user [number] [link] evil. example”",
        "https://desk.example/alerts/1",
    ]


def test_reposts_edits_and_a_second_run_add_nothing(database, monitor, webhook):
    store(database, call(1), urgent=True)
    assert monitor() == {"urgent": 1}
    reposts = (call(f"r{n}", repost_of="1") for n in range(50_000))
    store(database, *reposts, call(1, "Send a doctor now", version=1), urgent=True)
    store(database, call(2), urgent=True, voice="official")
    assert monitor() == {}
    assert len(webhook.messages) == 1


def test_history_pages_nobody_and_late_calls_come_as_one_digest(database, monitor, webhook):
    store(
        database,
        call("old", origin="replay"),
        call("undated", origin="replay", posted_at=None),
        urgent=True,
    )
    assert monitor() == {"urgent": 2}
    assert webhook.messages == []
    earlier = datetime.now(UTC) - timedelta(hours=2)
    late = [call(n, posted_at=earlier + timedelta(minutes=n), origin="backfill") for n in range(30)]
    store(database, *late, call("fresh"), urgent=True)
    monitor()
    fresh, digest = webhook.messages
    assert fresh["title"] == "Urgent: A call for help"
    assert digest["title"] == "Digest of 30 alerts that arrived late, 30 urgent"
    assert "http://127.0.0.1:8470/alerts/32" in digest["message"]
    assert digest["message"].endswith("numbered 3-22")


def test_corrections_raise_and_withdraw_alerts(database, database_url, monitor, webhook):
    store(database, call(1), post(2))
    for post_id in "12":
        corrections.correct(database, "railway", "x", post_id, urgent=True)
    assert monitor() == {"urgent": 2}
    assert len(webhook.messages) == 1
    for post_id in "12":
        corrections.correct(database, "railway", "x", post_id, urgent=False)
    monitor()
    assert query(database_url, "SELECT post_id FROM alert_posts") == [("1",)]


def test_a_batch_that_commits_after_a_later_one_is_not_missed(database, monitor):
    store(database)
    early = writer.Batch([labelled(to_frame([call(1, watch="services")]), urgent=True)])
    with database.transaction() as slow:
        writer._write(slow, early)
        write(database, call(2), urgent=True)
        assert monitor() == {"urgent": 1}
    assert monitor() == {"urgent": 1}


def test_the_queues_stay_small_with_no_monitor(database, database_url):
    for n in range(20):
        store(database, post(n, posted_at=NOON + timedelta(minutes=n), import_id="i"), urgent=True)
    assert query(database_url, "SELECT count(*) FROM store.changes") == [(1,)]
    erasure.undo_import(database, "i", None)
    assert query(database_url, "SELECT * FROM store.urgent_queue") == []


def test_an_erased_call_is_not_sent_and_a_retired_one_keeps_its_alert(
    database, database_url, monitor, webhook
):
    store(database, call(1), post(2, origin="replay"), urgent=True)
    webhook.status = 500
    with pytest.raises(TracksideError):
        monitor()
    erasure.erase(database, ["1"], [], source="x", watch=None)
    retention.retire_some(database, 1)
    webhook.status = 200
    monitor()
    assert webhook.messages == []
    assert query(database_url, "SELECT started_at FROM alerts") == [(NOON,)]
    assert query(database_url, "SELECT * FROM store.alert_posts") == []


def test_a_failing_channel_neither_blocks_nor_repeats_another(database, monitor, webhook):
    store(database, call(1), urgent=True)
    with Webhook() as failing:
        failing.status = 500
        both = f"{failing.url}, {webhook.url}"
        with pytest.raises(TracksideError, match=r"outbox of channel 1 \(json\)\. Check"):
            monitor(alert_urls=both)
        failing.status = 200
        monitor(alert_urls=both)
        assert len(failing.messages) == len(webhook.messages) == 1


def test_a_mended_url_gets_what_the_wrong_one_missed(database, monitor, webhook, closed_port):
    store(database, call(1), urgent=True)
    with pytest.raises(TracksideError):
        monitor(alert_urls=f"json://127.0.0.1:{closed_port}")
    monitor()
    assert len(webhook.messages) == 1


def test_a_monitor_without_channels_swallows_nothing(database, monitor, webhook):
    monitor()
    store(database, call(1), urgent=True)
    monitor(alert_urls=None)
    monitor()
    assert len(webhook.messages) == 1


def test_each_watchs_monitor_can_have_channels_of_its_own(database, monitor, webhook):
    with Webhook() as other:
        monitor("services", alert_urls=other.url)
        store(database, call(1), call(2, "Mgonjwa", watch="services"), urgent=True)
        monitor("railway")
        monitor("services", alert_urls=other.url)
    assert ["Mgonjwa" in m["message"] for m in webhook.messages + other.messages] == [False, True]


def test_monitors_at_once_raise_and_send_each_alert_once(database, monitor, webhook):
    store(database, *map(call, range(8)), urgent=True)
    store(database, *(call(f"c{n}") for n in range(10)), trains=["12951"])
    with ThreadPoolExecutor(3) as pool:
        raised = list(pool.map(lambda _: monitor(), range(3)))
    assert sum(sum(each.values()) for each in raised) == 9
    links = [message["message"].splitlines()[-1] for message in webhook.messages]
    assert len(links) == len(set(links)) == 9


def test_a_digest_waits_for_a_lull_and_a_refused_message_holds_up_no_other():
    def pending(alert_id, *, late=False, waited=0, attempts=0):
        return Pending(alert_id, "", "urgent", "", "", [], NOON, late, True, attempts, waited)

    def chosen(*alerts):
        return [alert.alert_id for alert in next_message(alerts, at_once=False)]

    assert chosen(pending(1, late=True, waited=9), pending(2, late=True, waited=1)) == []
    assert chosen(pending(1, late=True, waited=9), pending(2, late=True, waited=6)) == [1, 2]
    assert chosen(pending(1, late=True, waited=99), pending(2, late=True, waited=1)) == [1, 2]
    assert chosen(pending(1, attempts=3), pending(2)) == [2]
    assert len(chosen(*map(pending, range(11)))) == 11


def test_urls_are_parted_by_spaces_or_commas_and_a_bad_one_is_not_shown():
    urls = "mailto://me:pw@a.example?to=a@a.example,b@a.example,json://127.0.0.1\n json://127.0.0.1"
    assert [channel.name for channel in channels(urls, "")] == ["1 (mailto)", "2 (json)"]
    with pytest.raises(TracksideError, match="URL 2 of") as refusal:
        channels("json://127.0.0.1 nosuch://secret", "")
    assert "secret" not in str(refusal.value)


@pytest.mark.parametrize(
    "url", ["slack://T1JJ3T3L2/A1BRTD4JD/TIiajkdnlazkcOXrIdevi7FQ", "tgram://123456789:abc_def/100"]
)
def test_markup_stays_text_in_slack_and_telegram(database, monitor, webhook, monkeypatch, url):
    send = requests.Session.send

    def send_to_webhook(session, request, **options):
        request.url = webhook.url.replace("json", "http")
        response = send(session, request, **(options | {"proxies": {}}))
        response._content = b"ok" if url.startswith("slack") else response.content
        return response

    monkeypatch.setattr(requests.Session, "send", send_to_webhook)
    store(database, call(1, MARKUP), urgent=True)
    monitor(alert_urls=url)
    [message] = webhook.messages
    assert "&lt;!channel&gt; &lt;b&gt;now&lt;/b&gt; *bold* [a](b)" in str(message)
    assert message.get("mrkdwn") is False or message["parse_mode"] == "HTML"


class _Smtp(StreamRequestHandler):
    def handle(self):
        self.wfile.write(b"220 ready\r\n")
        for line in self.rfile:
            if line.upper().startswith(b"DATA"):
                self.wfile.write(b"354 go on\r\n")
                self.server.mail = b"".join(iter(self.rfile.readline, b".\r\n"))
            self.wfile.write(b"250 ok\r\n")


def test_markup_stays_text_in_e_mail(database, monitor):
    store(database, call(1, MARKUP), urgent=True)
    with TCPServer(("127.0.0.1", 0), _Smtp) as smtp, ThreadPoolExecutor() as pool:
        smtp.timeout = 60
        pool.submit(smtp.handle_request)
        host = "{}:{}".format(*smtp.server_address)
        monitor(alert_urls=f"mailto://{host}?from=a@a.example&to=b@a.example")
    parts = message_from_bytes(smtp.mail).walk()
    bodies = {part.get_content_type(): part.get_payload(decode=True) for part in parts}
    assert b"<b>" not in bodies.get("text/html", b"")
    assert MARKUP.encode() in bodies["text/plain"]
