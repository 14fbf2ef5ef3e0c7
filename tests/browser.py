"""A page in headless Chromium, which may load nothing but its own address."""

import shutil
from contextlib import contextmanager

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.processes import DEADLINE

needs_chromium = pytest.mark.skipif(not shutil.which("chromium"), reason="no chromium on the PATH")


@contextmanager
def opened(address, **options):
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(**options)
        own = (address, "blob:", "data:")
        page.route(lambda url: not url.startswith(own), lambda route: route.abort())
        expect.set_options(timeout=1000 * DEADLINE)
        page.goto(address)
        yield page
        browser.close()
