import shutil

import pytest
from playwright.sync_api import sync_playwright

from support import STORE, memlint, notes

CHROMIUM = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
MARKUP = "<img src=x onerror=alert(1)>"
pytestmark = pytest.mark.skipif(CHROMIUM is None, reason="no Chromium on PATH")


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM, args=["--disable-background-networking"])


@pytest.fixture
def report_of(browser, tmp_path):
    """Opens a repository's report, and fails the test if the page complains or loads anything."""
    page, complaints = browser.new_page(), []
    for event in ("console", "pageerror", "dialog"):
        page.on(event, lambda complaint: complaints.append(complaint))
    page.on("request", lambda request: request.is_navigation_request() or complaints.append(request.url))

    def open_report(root):
        memlint("check", "--report", f"html:{tmp_path / 'report.html'}", cwd=root)
        page.goto((tmp_path / "report.html").as_uri())
        return page

    yield open_report
    page.close()
    assert complaints == []


def names(page):
    return [path.rpartition("/")[2] for path in page.locator("td.path").all_inner_texts()]


@pytest.fixture
def demo(report_of, tmp_path):
    memlint("demo", "shop", cwd=tmp_path)
    return report_of(tmp_path / "shop")


def test_charts_mark_losses_and_uses(demo):
    assert "5 to 1 files" in demo.locator("circle.error").text_content()
    assert demo.locator("circle.use").count() == 15


def test_the_table_sorts_and_filters(demo):
    demo.get_by_role("button", name="Salience").click()
    assert names(demo)[:2] == ["search.md", "vendors.md"]
    demo.get_by_role("button", name="Age").click()
    assert names(demo)[0] == "style.md"
    demo.get_by_role("button", name="Age").click()
    assert names(demo)[-1] == "style.md"
    demo.get_by_label("Rule").select_option("expired")
    assert names(demo) == ["freeze.md"]
    demo.get_by_label("Rule").select_option("")
    demo.get_by_label("Filter").fill("AUTH.TS")
    assert sorted(names(demo)) == ["auth.md", "refunds.md"]


def test_it_fits_a_phone_and_follows_the_colour_scheme(demo):
    demo.set_viewport_size({"width": 360, "height": 700})
    assert demo.evaluate("document.documentElement.scrollWidth") <= 360
    light = demo.evaluate("getComputedStyle(document.body).backgroundColor")
    demo.emulate_media(color_scheme="dark")
    assert demo.evaluate("getComputedStyle(document.body).backgroundColor") != light


def test_markup_in_a_memory_or_a_name_stays_text(repo, report_of):
    text = f"---\ntype: </script>{MARKUP}\n---\n[a](gone.md)\n"
    repo.commit({f".claude/agent-memory/{MARKUP}/{MARKUP}.md": text}, message=MARKUP)
    page = report_of(repo.root)
    assert names(page) == [f"{MARKUP}.md"]
    assert page.locator("img").count() == 0


def test_a_large_store_is_drawn_a_page_at_a_time(repo, report_of):
    repo.commit(notes(700))
    page = report_of(repo.root)
    assert len(names(page)) == 100
    page.get_by_role("button", name="Show more").click()
    assert len(names(page)) == 600
    page.get_by_label("Filter").fill(f"{STORE}/note-699")
    assert names(page) == ["note-699.md"]


def test_findings_with_one_cause_are_one_entry_that_opens(demo):
    [cause] = demo.locator("details.cause").all()
    assert cause.inner_text().startswith("2 dead-path from commit")
    assert "Move auth to TypeScript" in cause.inner_text()
    assert "refunds.md" not in cause.inner_text()
    cause.locator("summary").click()
    assert "refunds.md" in cause.inner_text()
    assert "memlint check --fix mends 2" in demo.locator("header").inner_text()
    assert "healthy" not in demo.locator("body").inner_text()
