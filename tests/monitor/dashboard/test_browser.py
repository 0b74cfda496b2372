import shutil
from datetime import timedelta

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.support.dashboard import TOKEN
from tests.support.helpers import missing, query
from tests.support.posts import NOON, post, store

expect.set_options(timeout=30_000)


@pytest.fixture(scope="module")
def browser():
    if not (chromium := shutil.which("chromium") or shutil.which("chromium-browser")):
        missing("No Chromium. `make test` installs it.")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


@pytest.fixture
def visitor(browser, dashboard, database):
    """A page, not yet signed in, on which any script error or blocked resource fails the test."""
    store(database, post(1, "Need a doctor in S5", author="asha"), urgent=True, topics=["medical"])
    store(database, post(2, "No water", author="ravi"), topics=["water"], trains=["12951"])
    store(database, post(3, "पानी नहीं है", author="mira"), topics=["water"], lang="hi")
    with browser.new_context(base_url=dashboard.address) as context:
        page, faults = context.new_page(), []
        page.clock.install()
        page.on("pageerror", lambda error: faults.append(error))
        page.on("console", lambda said: "Security Policy" in said.text and faults.append(said.text))
        yield page
    assert faults == []


@pytest.fixture
def page(visitor):
    visitor.goto(f"/sign-in#token={TOKEN}")
    expect(visitor.get_by_role("link", name="Overview")).to_be_visible()
    return visitor


def card(page, text):
    return page.locator("article", has_text=text)


def test_signing_in_leads_to_the_page_that_was_wanted_until_signing_out(visitor):
    visitor.goto("/desk?topic=water")
    visitor.get_by_label("Token").fill("a guess")
    visitor.get_by_role("button", name="Sign in").click()
    expect(visitor.get_by_text("That is not the token")).to_be_visible()
    visitor.get_by_label("Token").fill(TOKEN)
    visitor.get_by_role("button", name="Sign in").click()
    expect(visitor.locator("article")).to_have_count(2)
    visitor.get_by_role("button", name="Sign out").click()
    expect(visitor.get_by_label("Token")).to_be_visible()
    visitor.goto("/desk")
    expect(visitor.get_by_label("Token")).to_be_visible()


def test_filters_live_in_the_address_and_figures_lead_to_their_posts(page):
    posts = page.locator("#figures b").first
    expect(posts).to_have_text("3")
    page.get_by_label("Topic").select_option("water")
    expect(posts).to_have_text("2")
    assert page.url.endswith("/?watch=railway&period=7d&topic=water")
    page.get_by_role("link", name="12951").click()
    expect(page.locator("article .text")).to_have_text(["No water"])
    page.go_back()
    page.get_by_label("Language").select_option("hi")
    expect(posts).to_have_text("1")
    page.locator(".chart a", has=page.locator(".negative")).click()
    expect(page.locator("article .text")).to_have_text(["पानी नहीं है"])


def test_a_search_marks_its_words_and_can_be_exported(page):
    page.get_by_role("link", name="Search").click()
    page.get_by_role("searchbox").fill("DOCTORS")
    page.keyboard.press("Enter")
    expect(page.locator("mark")).to_have_text(["doctor"])
    page.get_by_text("Export").click()
    with page.expect_download() as download:
        page.get_by_role("link", name="CSV", exact=True).click()
    assert "Need a doctor" in download.value.path().read_text().splitlines()[1]


def test_a_case_is_acknowledged_resolved_and_brought_back(page, database_url):
    page.goto("/desk")
    case = card(page, "doctor")
    case.get_by_role("button", name="Acknowledge").click()
    expect(case.get_by_text("Acknowledged after")).to_be_visible()
    case.get_by_label("Note").fill("Doctor at Kota")
    page.keyboard.press("Enter")
    expect(page.get_by_text("No urgent post is waiting")).to_be_visible()
    resolved = "SELECT post_id, note FROM handling WHERE resolved_at IS NOT NULL"
    assert query(database_url, resolved) == [("1", "Doctor at Kota")]
    page.get_by_role("button", name="Undo").click()
    expect(case).to_be_visible()


def test_one_click_corrects_a_label(page, database_url):
    page.goto("/desk")
    card(page, "No water").get_by_role("button", name="Neutral").click()
    expect(
        card(page, "No water").get_by_role("button", name="Neutral", pressed=True)
    ).to_be_visible()
    assert query(database_url, "SELECT sentiment FROM posts WHERE corrected") == [("neutral",)]
    card(page, "No water").get_by_role("button", name="Mark urgent").click()
    expect(page.locator("article.urgent")).to_have_count(2)


def test_a_refresh_brings_new_cases_and_keeps_what_is_typed_or_open(page, database):
    page.goto("/desk")
    card(page, "पानी").get_by_text("More labels").click()
    card(page, "No water").get_by_label("Note").press_sequentially("Told the ")
    later = NOON + timedelta(minutes=1)
    store(database, post(4, "Fire in B2", posted_at=later), urgent=True)
    store(database, post(5, "still dry", author="mira", posted_at=later))
    page.clock.fast_forward(6_000)
    expect(page.locator("article").first).to_contain_text("Fire in B2")
    expect(page).to_have_title("(2) Desk · Trackside")
    page.keyboard.type("guard")
    expect(card(page, "No water").get_by_label("Note")).to_have_value("Told the guard")
    expect(card(page, "still dry").get_by_role("button", name="Suggestion")).to_be_visible()


def test_an_open_page_says_when_the_database_is_away(page, dashboard):
    page.goto("/desk")
    dashboard.site.opened = None
    page.clock.fast_forward(6_000)
    expect(page.get_by_role("alert")).to_contain_text("The database is not available")
    card(page, "doctor").get_by_role("button", name="Resolve").click()
    expect(page.get_by_role("status")).to_contain_text("Not saved")
    expect(card(page, "doctor")).to_be_visible()


def test_a_post_stays_text_and_every_page_fits_a_phone(page, database):
    text = '<script>alert(1)</script><img src=x> {{ 7 * 7 }} "' + "w" * 300
    hostile = post("a'\"<b>", text, author="<b>" + "n" * 150, url="javascript:alert(1)")
    store(database, hostile, urgent=True)
    page.set_viewport_size({"width": 360, "height": 740})
    for path in ("/", "/alerts", "/brief", "/search?q=script", "/desk"):
        page.goto(path)
        assert page.evaluate("document.documentElement.scrollWidth") == 360, path
        assert page.locator("body script, img[src=x], a[href^=javascript]").count() == 0
    card(page, "alert(1)").get_by_role("link", name="New").click()
    expect(page.locator("article .text")).to_have_text([text])
