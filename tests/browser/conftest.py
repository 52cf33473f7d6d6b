import os
import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from support.lab import PATIENCE_SECONDS
from support.npm import unpack
from support.peers import skip_outside_ci
from support.site import serving

QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]
PROGRAMS = {
    "chromium": ("chromium", "chromium-browser", "google-chrome", "chrome"),
    "firefox": ("firefox-esr", "firefox"),
}
OPTIONS = {"chromium": {"args": QUIET}, "firefox": {"channel": "moz-firefox"}}


# By module: Playwright keeps an event loop running while it is up, and other tests start their own.
@pytest.fixture(scope="module")
def browser():
    wanted = os.environ.get("BROWSER_UNDER_TEST", "chromium")
    path = next(filter(None, map(shutil.which, PROGRAMS[wanted])), None)
    if path is None:
        skip_outside_ci(f"there is no {wanted} on PATH")
    expect.set_options(timeout=PATIENCE_SECONDS * 1000)
    with sync_playwright() as playwright:
        launched = getattr(playwright, wanted).launch(executable_path=path, **OPTIONS[wanted])
        yield launched
        launched.close()


@pytest.fixture(scope="session")
def distribution(tmp_path_factory):
    from support.pyodide import assemble

    return assemble(tmp_path_factory.mktemp("pyodide"))


@pytest.fixture(scope="session")
def barriers(tmp_path_factory):
    """What axe-core finds in the elements of a page that match a selector."""
    axe = (unpack("axe-core@4.14.1", tmp_path_factory.mktemp("axe")) / "axe.min.js").read_text(encoding="utf-8")

    def find(page, selector="html"):
        page.evaluate(f"() => {{ if (!window.axe) {{ {axe} }} }}")
        found = page.evaluate("selector => axe.run(selector, { resultTypes: ['violations'] })", selector)
        return [
            (rule["id"], node["html"][:120], node["failureSummary"])
            for rule in found["violations"]
            for node in rule["nodes"]
        ]

    return find


@pytest.fixture(scope="module")
def served(whole_site):
    with serving(whole_site) as site:
        yield site


@pytest.fixture
def page(browser):
    context = browser.new_context(viewport={"width": 1280, "height": 900})
    context.set_default_timeout(PATIENCE_SECONDS * 1000)
    yield context.new_page()
    context.close()
