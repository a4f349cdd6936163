"""The system's Chromium, and reports opened in it. Any console error or network request fails the test."""

import os
import shutil

import pytest
from playwright.sync_api import sync_playwright

import trackscore as ts


@pytest.fixture(scope="package")
def browser():
    program = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
    if not program:
        give_up = pytest.fail if os.environ.get("TRACKSCORE_REQUIRE_BROWSER") else pytest.skip
        give_up("Chromium is not installed; on Debian: apt-get install chromium")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program)


@pytest.fixture
def watched(browser):
    context, faults = browser.new_context(viewport={"width": 1280, "height": 900}, offline=True), []
    context.on("console", lambda message: message.type == "error" and faults.append(message.text))
    context.on("weberror", lambda error: faults.append(error.error.stack))
    context.on("request", lambda sent: sent.url.startswith(("file:", "blob:")) or faults.append(sent.url))
    yield context
    context.close()
    assert faults == []


@pytest.fixture
def opened(watched, tmp_path):
    """A function that writes a report and opens it, by default at its first sequence."""

    def open_report(gt, pred, address="#sequence=", **options):
        ts.report(gt, pred, tmp_path / "report.html", **options)
        page = watched.new_page()
        page.goto((tmp_path / "report.html").as_uri() + address)
        if address:
            page.wait_for_selector("#screens[data-frame]")
        return page

    return open_report
