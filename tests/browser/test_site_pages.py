"""A reader of the static pages."""

import re

import pytest
from playwright.sync_api import expect

from explaining.corpus.programs import LIBRARIES, recorded
from explaining.pasted import LONG_STRUCTURE_ERROR, PASTED
from support.peers import needs
from support.site import watch_requests
from tensorkata_course.explaining.known_errors import known_errors

needs("furo")
TRACEBACK = """Traceback (most recent call last):
  File "<b>train</b>.py", line 7, in <module>
\x1b[31mRuntimeError\x1b[0m: THE SIZE OF TENSOR A (128) must match the size of
    tensor b (10) at non-singleton dimension 11"""


@pytest.fixture
def site(served, page):
    problems = watch_requests(page.context, served)
    page.on("pageerror", lambda error: problems.append(error))
    yield served
    assert problems == []


def paste(field, text):
    """In Firefox, Playwright's `fill` types key by key, and a line break would submit the form."""
    field.select_text()
    field.evaluate("(field, text) => { field.focus(); document.execCommand('insertText', false, text); }", text)


def choose_theme(page, scheme):
    page.evaluate("scheme => { document.body.dataset.theme = scheme; }", scheme)


def wait_for_live_pictures(page):
    expect(page.locator(".tk-picture > svg")).to_have_count(0)


def test_a_pasted_traceback_leads_to_its_lesson(site, page):
    page.goto(site + "ru/errors.html")
    page.locator("#tk-pasted").fill("ZeroDivisionError: division by zero")
    expect(page.locator("#tk-unknown")).to_be_visible()
    page.locator("#tk-pasted").fill(TRACEBACK)
    expect(page.locator(".tk-known-error:visible")).to_contain_text(["The size of tensor a"])
    paste(page.get_by_placeholder("Поиск"), "File x, line 1 " * 9000 + TRACEBACK)
    page.keyboard.press("Enter")
    page.locator("#tk-results").get_by_role("link", name="Бродкастинг").click()
    expect(page).to_have_url(site + "ru/05_broadcasting.html")


def test_every_message_is_found_whatever_its_case_quotes_and_numbers(site, page):
    page.goto(site + "ja/errors.html")
    cases = [
        (error.id, change(message.sample))
        for error in known_errors()
        for message in error.messages
        for change in (
            str,
            str.upper,
            lambda text: re.sub("['\"]", "’", text),
            lambda text: re.sub("['\"`]", "", text),
            lambda text: "SomeError: " + re.sub(r"\b\d+\b", "4096", text).replace(" ", "\n  ", 2),
        )
    ]
    cases += [(record["entry"], record["message"]) for library in LIBRARIES for record in recorded(library)] + PASTED
    missed = page.evaluate(
        """cases => cases.filter(([id, text]) => {
            const box = document.getElementById("tk-pasted");
            box.value = text;
            box.dispatchEvent(new Event("input"));
            return (document.querySelector(".tk-known-error:not([hidden])")?.id ?? null) !== id;
        })""",
        cases,
    )
    assert missed == []


def test_an_entry_shows_the_wording_that_was_pasted_and_folds_the_others_away(site, page):
    page.goto(site + "en/errors.html")
    page.fill("#tk-pasted", "ValueError: Cannot feed value of shape (9,) for Tensor 'X:0', which has shape '(?, 9)'")
    expect(page.locator(".tk-message:visible")).to_contain_text(["Cannot feed value"])
    expect(page.locator(".tk-message:visible")).to_have_count(1)
    expect(page.locator("#layer-input h2")).to_contain_text("Cannot feed value")


def test_the_sidebar_carries_a_long_error_whole_even_to_another_language(site, page):
    page.goto(site + "en/index.html")
    for _from_the_front_page_then_from_the_results in range(2):
        paste(page.locator(".sidebar-search"), LONG_STRUCTURE_ERROR)
        page.keyboard.press("Enter")
        expect(page.locator("#tk-results section")).to_have_id("carry-structure")
    page.get_by_role("link", name="Русский").click()
    expect(page.locator("#tk-results section")).to_contain_text("Причина")


def test_the_language_switch_keeps_the_page_and_the_place(site, page):
    page.goto(site + "ja/05_broadcasting.html")
    wait_for_live_pictures(page)
    anchor = page.locator("section.tk-task").nth(3).get_attribute("id")
    page.locator(f"#{anchor}").evaluate("section => section.scrollIntoView({behavior: 'instant'})")
    link = page.get_by_role("link", name="Русский").bounding_box()
    page.mouse.click(link["x"] + 5, link["y"] + 5)  # in Firefox, a locator's click scrolls the page first
    expect(page).to_have_url(f"{site}ru/05_broadcasting.html#{anchor}")
    wait_for_live_pictures(page)
    expect(page.locator(f"#{anchor} h3")).to_be_in_viewport()


def test_the_entrance_follows_the_browsers_language(site, browser):
    page = browser.new_page(locale="ru-RU")
    page.goto(site)
    expect(page).to_have_url(site + "ru/index.html")
    page.close()


def test_pictures_follow_the_theme(site, page):
    page.goto(site + "en/05_broadcasting.html")
    wait_for_live_pictures(page)
    for scheme, ink_is_light in [("light", False), ("dark", True)]:
        choose_theme(page, scheme)
        ink = page.locator(".tk-picture text").first.evaluate("text => getComputedStyle(text).fill")
        paper = page.evaluate("getComputedStyle(document.body).backgroundColor")
        assert [int(re.findall(r"\d+", colour)[0]) > 128 for colour in (ink, paper)] == [ink_is_light, not ink_is_light]


def test_no_page_is_wider_than_a_phone(site, page):
    page.set_viewport_size({"width": 360, "height": 740})
    for name in ["ja/index", "ru/errors", "ru/02_strides", "ja/05_broadcasting", "en/10_backward_graphs"]:
        page.goto(f"{site}{name}.html")
        assert page.evaluate("document.documentElement.scrollWidth") <= 360, name


def test_on_a_phone_every_picture_fits_and_stays_legible(site, page):
    page.set_viewport_size({"width": 360, "height": 740})
    part_two = ["ru/13_indexing", "ru/14_softmax", "ru/15_writes", "ja/16_attention"]
    for name in ["ru/02_strides", "ja/05_broadcasting", "ru/10_backward_graphs", *part_two]:
        page.goto(f"{site}{name}.html")
        wait_for_live_pictures(page)
        assert page.evaluate("document.documentElement.scrollWidth") <= 360, name
        measures = page.locator(".tk-picture").evaluate_all(
            """pictures => pictures.map(picture => {
                picture.closest("details")?.setAttribute("open", "");
                const svg = picture.querySelector("svg");
                const { right, width } = svg.getBoundingClientRect();
                return [right, width / svg.getAttribute("width")];
            })"""
        )
        assert measures and all(right <= 360 and scale > 0.72 for right, scale in measures), (name, measures)


def test_a_picture_steps_and_points_on_the_page(site, page):
    page.goto(site + "en/10_backward_graphs.html")
    walk = page.locator("[data-recording*=explore-adding]")
    walk.evaluate("picture => picture.closest('details')?.setAttribute('open', '')")
    walk.get_by_role("button", name="Next").click()
    walk.get_by_role("button", name="Next").click()
    walk.get_by_role("button", name="Back").click()
    expect(walk.locator("output")).to_have_text(re.compile("^1 / "))
    walk.get_by_role("slider").press("End")
    expect(walk).to_contain_text("but should be")
    expect(walk.locator("svg")).to_contain_text("A right order")
    walk.get_by_role("checkbox").uncheck()
    expect(walk.locator("svg")).not_to_contain_text("A right order")
    expect(walk).to_contain_text("but should be")

    page.goto(site + "en/02_strides.html")
    layout = page.locator(".tk-output", has=page.locator("[data-recording*=explore-layout]"))
    layout.locator('[data-links="p6"]').first.hover()
    expect(layout.locator(".tkx-readout")).to_have_text("[1, 2] → position 0 + 1×4 + 2×1 = 6")
    expect(layout.get_by_role("button")).to_have_count(0)
    expect(layout).to_contain_text("In the notebook, this picture has more controls.")


def test_a_pasted_error_follows_a_change_of_language(site, page):
    page.goto(site + "en/errors.html")
    page.fill("#tk-pasted", TRACEBACK)
    for language, cause in [("Русский", "Причина"), ("日本語", "原因")]:
        page.get_by_role("link", name=language).click()
        expect(page.locator(".tk-known-error:visible")).to_contain_text([cause])
        expect(page.locator("#tk-pasted")).to_have_value(TRACEBACK)
        expect(page.locator(".tk-known-error:visible")).to_have_id("shapes-clash")


@pytest.mark.parametrize("language", ["ja", "ru"])
def test_no_label_for_a_screen_reader_is_left_in_english(site, page, language):
    labels = {}
    for code in ("en", language):
        page.goto(f"{site}{code}/05_broadcasting.html")
        labels[code] = page.locator("[aria-label], [title], symbol title, .visually-hidden").evaluate_all(
            "all => all.map(each => each.ariaLabel || each.getAttribute('title') || each.textContent)"
        )
    assert len(labels["en"]) > 10 and set(labels["en"]) & set(labels[language]) == set()


@pytest.mark.parametrize(("scheme", "width"), [("light", 1280), ("dark", 360)])
def test_axe_finds_no_barrier_on_a_page(site, page, barriers, scheme, width):
    page.set_viewport_size({"width": width, "height": 800})
    page.goto(site + "en/index.html")
    page.evaluate("scheme => localStorage.setItem('theme', scheme)", scheme)
    found = []
    for name in ["ja/index.html", "en/05_broadcasting.html", "ru/errors.html#q=must match", "ru/search.html?q=страйд"]:
        page.goto(site + name, wait_until="networkidle")
        page.evaluate("document.querySelectorAll('details.tk-output').forEach(each => each.open = true)")
        found += barriers(page)
    assert found == []
