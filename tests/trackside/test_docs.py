"""The manual's examples work as written."""

import re
from pathlib import Path

import pytest

from stream import wire
from tests.support.helpers import query
from trackside.settings import Settings, read_settings

ROOT = Path(__file__).parents[2]


def blocks(page, language):
    text = (ROOT / "docs" / page).read_text()
    return re.findall(rf"^```{language}\n(.*?)^```", text, re.MULTILINE | re.DOTALL)


def test_each_query_finds_something_in_the_sample(trackside, database_url):
    for watch in ("railway", "services"):
        sample = ROOT / "trackside" / "sample" / f"{watch}.jsonl"
        arguments = ("replay", sample, "--watch", watch, "--model", "fast")
        trackside.run(*arguments, database_url=database_url)
    queries = blocks("sql.md", "sql")
    assert len(queries) == 12
    assert [text for text in queries if not query(database_url, text)] == []


def test_each_kind_of_event_has_an_example_that_decodes():
    kinds = {type(wire.decode(text.encode())).__name__ for text in blocks("events.md", "json")}
    assert kinds == {"Post", "Deletion", "Gap", "Heartbeat", "Reject"}


def test_the_config_example_adds_one_watch_and_changes_another(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("trackside.toml").write_text(blocks("settings.md", "toml")[0])
    watches = read_settings().all_watches()
    assert (watches["water"].hashtags, watches["water"].topics) == (("majisafi",), "services")
    assert watches["railway"].automated == ("example_timetable",)
    assert watches["railway"].timezone == "Asia/Kolkata"


def test_every_setting_is_described():
    page = (ROOT / "docs" / "settings.md").read_text()
    assert [name for name in Settings.model_fields if f"`{name.upper()}`" not in page] == [
        "watches"
    ]


@pytest.mark.parametrize(
    "page", [ROOT / "README.md", *ROOT.glob("docs/*.md")], ids=lambda p: p.name
)
def test_links_between_pages_lead_somewhere(page):
    targets = re.findall(r"\]\((?!http|#)([^)#]+)", page.read_text())
    assert [target for target in targets if not (page.parent / target).exists()] == []
