"""The page, in a real browser."""

import shutil
import subprocess
import sys
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect, sync_playwright

from pictures import encode, sign

pytestmark = pytest.mark.skipif(not shutil.which("chromium"), reason="chromium is not installed")
expect.set_options(timeout=90_000)


@pytest.fixture
def address(tmp_path):
    command = [sys.executable, "-m", "scenetext", "demo"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, cwd=tmp_path) as server:
        yield server.stdout.readline().strip()
        server.terminate()


@pytest.fixture
def page():
    """A page that records any request for another host, and lets none out."""

    def guard(route):
        if urlsplit(route.request.url).hostname == "127.0.0.1":
            return route.continue_()
        page.outside.append(route.request.url)
        return route.abort()

    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        page.outside = []
        page.route("**/*", guard)
        yield page


def test_from_upload_to_result(address, page):
    def upload(name, content):
        if (clear := page.get_by_label("Clear")).count():
            clear.click()
        file = {"name": name, "mimeType": "image/png", "buffer": content}
        page.locator("input[type=file]").first.set_input_files(file)

    assert address.startswith("http://127.0.0.1:")
    page.goto(address)
    classical, deep = page.locator("#classical"), page.locator("#deep")
    expect(deep.get_by_role("textbox")).to_have_value(
        "Fresh Coffee\nOPEN DAILY\nfrom 7:30\nCafé crème\n€4.20"
    )
    upload("sign.png", encode(sign("FIRE EXIT")))
    for side in classical, deep:
        expect(side.get_by_role("textbox")).to_have_value("FIRE EXIT")
        expect(side).to_contain_text("took")
    expect(classical.get_by_alt_text("Stroke widths")).to_be_visible()

    deep.get_by_label("Deep method").click()
    page.get_by_role("option", name="east (").click()
    expect(deep.get_by_alt_text("Locality-aware NMS")).to_be_visible()
    deep.get_by_label("range slider for Least score of a region").fill("1")
    page.get_by_label("Lexicon").fill("Exit, open")
    page.get_by_role("button", name="Run", exact=True).click()
    expect(classical.get_by_role("textbox")).to_have_value("Exit")
    expect(deep.get_by_role("textbox")).to_have_value("")

    upload("notes.png", b"no picture")
    expect(classical.get_by_role("alert")).to_contain_text("not a picture")
    upload("huge.png", bytes(32 * 2**20))
    expect(page.get_by_text("maximum allowed size").first).to_be_visible()
    assert page.outside == []
