"""Two people mark a class at the desk that `teach lab` opens, with no network, while its kernel dies."""

import json
import os
import signal

import psutil
import pytest
from playwright.sync_api import expect

from support.classes import LESSON, QUESTION, Class, answered
from support.lab import keep, running
from tensorkata_course.sources.catalogue import find_lesson

pytestmark = pytest.mark.slow
HOSTILE = 'A stride is one number. <img src=x onerror="window.ranTheirScript = true">'
WORDS = {"ada": HOSTILE, "bob": "No idea", "cy": "No idea", "dee": "It needs $n^2$ **copies**.", "eve": None}


@pytest.fixture
def course(tmp_path, tmp_path_factory):
    course = Class.new(tmp_path / "class", tmp_path_factory)
    slip = find_lesson(LESSON).cell("is_contiguous").solved.replace("size != 1 and ", "")
    for student, words in WORDS.items():
        code = {"is_contiguous": slip.replace("size", f"size_{student}")} if student in ("ada", "bob") else {}
        course.hand_in(student, json.loads(answered(**code, **({QUESTION: words} if words else {}))))
    course.hand_in("fay", json.loads(answered())).write_text('{"cells": [')
    course.teach("grade")
    return course


def sit_down(page, server, strays):
    page.route(
        lambda url: not url.startswith(server.url), lambda route: (strays.append(route.request.url), route.abort())
    )
    page.goto(server.address("lab"))
    expect(page.locator(".tkd-answer")).to_contain_text("No idea")
    expect(page.locator(".tkd-desk")).to_be_focused()


def press(page, *keys):
    for key in keys:
        page.keyboard.press(key)


def go_to(page, student):
    page.locator(".tkd-pile", has_text=student).click()
    expect(page.locator(".tkd-writers")).to_have_text(student)


def wait_until_saved(page):
    expect(page.locator(".tkd-status")).to_have_attribute("data-state", "saved")
    expect(page.locator(".tkd-desk")).to_have_attribute("aria-busy", "false")


def kernel_of(page):
    """The process, among our own server's children."""
    name = page.evaluate("window.jupyterapp.shell.currentWidget.sessionContext.session.kernel.id")
    return next(one for one in psutil.Process().children(recursive=True) if name in " ".join(one.cmdline()))


def test_two_people_mark_a_class(browser, page, course, tmp_path, barriers):
    strays, other = [], browser.new_page()
    with running(
        ["teach", "lab", "--course", course.root], tmp_path / "jupyter", env=os.environ | {"TENSORKATA_LANG": "ru"}
    ) as server:
        sit_down(page, server, strays)
        mark_by_keyboard(page, course)
        take_back(page, course)
        assert barriers(page, ".tkd-desk") == []
        other.goto(server.address("lab"))
        disagree(page, other, course)
        other.close()
        outlive_the_kernel(page, course)
        apart = give_partial_credit(page, course)
        settle_and_allow(page, course, barriers, apart)
        assert (page.evaluate("window.ranTheirScript"), strays) == (None, [])
        assert not page.evaluate("window.jupyterapp.shell.currentWidget.context.model.dirty")


def mark_by_keyboard(page, course):
    expect(page.locator(".tkd-progress")).to_have_text("Проверено: 1 из 5")
    press(page, "1", "2", "2", "c")
    page.keyboard.type("Read 3.2 again; xx")
    press(page, "Escape", "n")
    expect(page.locator(".tkd-answer")).not_to_contain_text("No idea")
    go_to(page, "ada")
    expect(page.locator(".tkd-text")).to_have_text(HOSTILE)
    press(page, "1", "3", "Shift+Digit1", "h")
    expect(page.locator(".tkd-marking")).not_to_contain_text("ada")
    press(page, "h")
    wait_until_saved(page)
    expect(page.locator(".tkd-side .tkd-saving")).to_have_attribute("data-state", "saved")
    keep(page, "desk-marking")
    assert course.column() == {"ada": "15", "bob": "14", "cy": "16", "dee": "15", "eve": "15", "fay": ""}
    assert course.query("SELECT count(*) FROM comment WHERE manual_comment = 'Read 3.2 again; xx'") == [(3,)]

    page.locator(".tkd-item .tkd-number").first.fill("0,5")
    press(page, "Enter")
    expect(page.locator(".tkd-score")).to_have_value("1.5")
    assert (course.column()["ada"], course.column()["cy"]) == ("14.5", "15.5")


def take_back(page, course):
    """The browser's own undo would put the last student's score and comment into the next one's fields."""
    before = course.records()
    go_to(page, "ada")
    press(page, "s", "9", "Enter", "Enter")
    expect(page.locator(".tkd-status")).to_have_attribute("data-state", "notSaved")
    expect(page.locator(".tkd-writers")).to_have_text("ada")
    press(page, "Escape", "s", "3", "Enter", "c", "Control+a", "Backspace", "Escape")
    go_to(page, "dee")
    press(page, "c", "Control+z", "Control+z", "Escape", "s", "Control+z", "Control+z", "Enter")
    wait_until_saved(page)
    assert (course.column()["ada"], course.column("status")["dee"]) == ("16", "1 answer to grade")
    page.locator(".tkd-score").fill("4")
    go_to(page, "ada")
    expect(page.locator(".tkd-said")).to_contain_text("Не сохранено: 4")
    page.locator(".tkd-item input[type=checkbox]").nth(1).click()
    press(page, "ArrowLeft", "Space")
    press(page, "Control+z", "Control+z", "Control+z")
    expect(page.locator(".tkd-writers")).to_have_text("ada")
    wait_until_saved(page)
    assert course.records() == before


def disagree(page, other, course):
    expect(other.locator(".tkd-writers")).to_have_text("dee")  # the first that is unmarked
    go_to(page, "dee")
    expect(page.locator(".tkd-text math")).to_be_visible()
    kernel = kernel_of(page)
    kernel.suspend()  # so that neither hears of the other
    press(page, "2")
    expect(page.locator(".tkd-status")).to_have_attribute("data-state", "notSaved")
    press(other, "1")
    kernel.resume()
    for each in (page, other):
        expect(each.locator(".tkd-status[data-state=saved], .tkd-refusals .tkd-notice")).to_be_visible()
    (second,) = (each for each in (page, other) if each.locator(".tkd-refusals .tkd-notice").count())
    keep(second, "desk-conflict")
    assert course.column()["dee"] == ("16" if second is other else "15.5")
    second.get_by_role("button", name="Взять мой").click()
    for each in (page, other):
        wait_until_saved(each)
        expect(each.locator(".tkd-score")).to_have_value("0.5" if second is other else "1")


def outlive_the_kernel(page, course):
    kernel = kernel_of(page)
    kernel.suspend()
    press(page, "0", "1", "2", "3", "c")
    page.keyboard.type("Typed as it died")
    kernel.send_signal(signal.SIGKILL)
    page.locator(".jp-Dialog button.jp-mod-accept").click()
    expect(page.locator(".tkd-comment textarea")).to_have_value("Typed as it died")
    expect(page.locator(".tkd-comment textarea")).to_be_focused()
    page.keyboard.type(", 3 times")
    press(page, "Escape")
    wait_until_saved(page)
    expect(page.locator(".tkd-writers")).to_have_text("dee")
    assert course.column()["dee"] == "17.5"
    assert course.query("SELECT count(*) FROM comment WHERE manual_comment = 'Typed as it died, 3 times'") == [(1,)]


def give_partial_credit(page, course):
    page.locator(".tkd-marking select").select_option("is_contiguous")
    expect(page.locator(".tkd-text pre")).to_have_count(2)
    expect(page.locator(".tkd-desk")).to_be_focused()
    press(page, "1")
    second = page.locator(".tkd-answer section").last
    apart = second.locator(".tkd-writers span").inner_text()
    second.get_by_role("button").click()
    press(page, "s", "2", "Tab", "Space", "Backspace", "Escape")  # Tab leads to the comment
    wait_until_saved(page)
    keep(page, "desk-code")
    assert (course.column()["ada"], course.column()["bob"]) == (
        ("16.5", "14.5") if apart == "ada" else ("15.5", "15.5")
    )
    return apart


def settle_and_allow(page, course, barriers, apart):
    page.locator("button[name=held]").click()
    expect(page.locator(".tkd-card")).to_contain_text("fay")
    keep(page, "desk-held")
    assert barriers(page, ".tkd-desk") == []
    page.locator(".tkd-offer input").fill("5")
    page.locator(".tkd-offer button").first.click()
    expect(page.locator(".tkd-card")).to_have_count(0)
    assert course.column()["fay"] == "5"

    page.locator("button[name=settings]").click()
    page.locator(".tkd-page tr button").last.click()
    expect(page.locator(".tkd-left-out")).to_have_count(1)
    page.locator(".tkd-setting .tkd-number").last.fill("15")
    page.locator("[list=tkd-excuse]").fill("fay")
    press(page, "Enter")
    expect(page.locator(".tkd-setting", has_text="fay").get_by_role("button")).to_have_count(2)
    wait_until_saved(page)
    keep(page, "desk-settings")
    assert barriers(page, ".tkd-desk") == []
    assert course.column() == {"ada": "14", "bob": "14", "cy": "15", "dee": "15", "eve": "15", "fay": "", apart: "15"}
    assert json.loads((course.root / ".tensorkata" / "class.json").read_text())["grace_minutes"] == 15
