from contextlib import contextmanager

import pytest

from tests.programs import require_chromium


@pytest.fixture
def visit():
    """Opens a file in Chromium. Leaving checks that nothing but files was asked for, and that nothing went wrong."""
    from playwright.sync_api import sync_playwright

    chromium = require_chromium()

    @contextmanager
    def opened(path):
        with sync_playwright() as playwright:
            browser = playwright.chromium.launch(executable_path=chromium)
            page, requests, problems = browser.new_page(), [], []
            page.context.on("request", lambda request: requests.append(request.url))
            # A request that only the page's security policy stopped shows in the console.
            page.on("console", lambda message: problems.append(message.text))
            page.on("pageerror", lambda error: problems.append(error))
            page.on("dialog", lambda dialog: (problems.append(dialog.message), dialog.dismiss()))
            page.goto(path.as_uri())
            yield page
            browser.close()
        assert [url for url in requests if not url.startswith(path.parent.as_uri())] == []
        assert requests and problems == []

    return opened
