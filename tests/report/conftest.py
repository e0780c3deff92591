"""A browser for the tests of pages."""

import shutil
from pathlib import Path

import pytest
from pages import PHONE, fits
from playwright.sync_api import sync_playwright


@pytest.fixture(scope="module")
def browser():
    if not (program := shutil.which("chromium")):
        pytest.skip("chromium is not installed")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program)


@pytest.fixture
def visit(browser):
    """Opens a page on a phone. It may ask for nothing else, and must raise no error."""
    page, faults = browser.new_page(viewport=PHONE), []
    page.on("pageerror", lambda error: faults.append(error))
    page.on("console", lambda message: faults.append(message.text))
    page.on("request", lambda each: each.is_navigation_request() or faults.append(each.url))

    def run(path="page.html"):
        page.goto(Path(path).resolve().as_uri())
        page.wait_for_selector("#folds", state="detached")
        assert fits(page)
        return page

    yield run
    page.close()
    assert faults == []
