"""Practice, the placement test and marking in real JupyterLab, with the keyboard alone."""

import pytest
from playwright.sync_api import expect

from support.lab import Notebook, keep, running
from tensorkata_course.practising.answers import Answer
from tensorkata_course.skills import run
from tensorkata_course.sources.catalogue import find_lesson

pytestmark = pytest.mark.slow
FULL_WIDTH = {code: code + 0xFEE0 for code in range(0x21, 0x7F)}


def tab_to(page, target):
    for _press in range(8):
        if target.evaluate("element => element === document.activeElement"):
            return
        page.keyboard.press("Tab")
    expect(target).to_be_focused(timeout=1)


def press_enter(page, panel):
    page.keyboard.press("Enter")
    expect(panel).to_have_attribute("aria-busy", "false")


def test_from_the_start_page_to_a_lessons_section(page, tmp_path, barriers):
    with running(["lab", "--lang", "ja", "--dir", tmp_path / "学習"], tmp_path / "scratch") as server:
        page.goto(server.address())
        page.get_by_role("link", name="練習", exact=True).press("Enter")
        notebook = Notebook(page)
        cells = notebook.sources()
        for _cell in range(2):
            page.keyboard.press("Shift+Enter")
        panel = page.locator(".tkp-panel").first
        expect(panel.get_by_label("解答欄")).to_be_focused()
        answer_on_scans(page, panel)
        assert barriers(page, ".tkp-panel") == []
        assert notebook.sources() == cells  # no key was taken for a command of the notebook's
        take_the_placement_test(notebook)
        follow_the_link_and_mark(page, panel)

        notebook.command("docmanager:open", path="00_start.md")
        start_page = page.locator(".jp-MarkdownViewer")
        expect(start_page).to_contain_text("復習する間違いが 1 件あります")
        expect(start_page).to_contain_text("記述：2/3")
        notebook.command("docmanager:open", path="practice/practice.ipynb")
        notebook.restart_kernel()
        expect(notebook.cell("practice").locator(".tkp-ended")).to_contain_text("このセルを実行してください")


def answer_on_scans(page, panel):
    tab_to(page, panel.get_by_label("範囲"))
    page.keyboard.type("7")
    expect(panel.locator("pre")).to_contain_text("tk.scan")
    for _control in range(3):
        page.keyboard.press("Shift+Tab")
    page.keyboard.type("dd xm")  # each of these would delete, cut or convert the cell
    press_enter(page, panel)
    expect(panel.get_by_role("alert")).to_contain_text("読み取れませんでした")
    page.keyboard.press("ControlOrMeta+a")
    page.keyboard.type(Answer.of(run(panel.locator("pre").inner_text()).answer).text().translate(FULL_WIDTH))
    press_enter(page, panel)
    expect(panel.locator(".tensorkata-passed")).to_be_visible()
    press_enter(page, panel)
    expect(panel.get_by_label("解答欄")).to_have_value("")
    page.keyboard.type("999")
    press_enter(page, panel)
    expect(panel.locator(".tensorkata-failed img")).to_be_visible()
    keep(page, "practice")


def take_the_placement_test(notebook):
    page, panel = notebook.page, notebook.cell("placement").locator(".tkp-panel")
    page.keyboard.press("Escape")
    notebook.run("placement")
    for number in range(1, 16):
        expect(panel.locator(".tkp-status")).to_contain_text(f" {number} 問目")
        expect(panel.get_by_label("解答欄")).to_be_focused()
        page.keyboard.type("?")
        press_enter(page, panel)
        expect(panel.locator(".tensorkata-card")).to_be_visible()
        press_enter(page, panel)
    expect(panel).to_contain_text("学習をおすすめします")
    keep(page, "placement")
    notebook.cell("practice").get_by_label("解答欄").focus()


def follow_the_link_and_mark(page, panel):
    link = panel.locator("a.tkp-section")
    tab_to(page, link)
    section = link.get_attribute("href").partition("=")[2]
    page.keyboard.press("Enter")
    page.wait_for_function(
        "id => window.jupyterapp.shell.currentWidget.content.activeCell?.model.id === id", arg=section
    )
    lesson = Notebook(page)
    lesson.run("setup")
    lesson.type("running_sums", f'mark("{find_lesson("7").question_ids[0]}")')
    marking = lesson.run("running_sums").locator(".tkp-panel")
    page.keyboard.press("Escape")
    marking.get_by_role("checkbox").first.focus()
    for key in ("Space", "Tab", "Tab", "Space", "Enter"):
        page.keyboard.press(key)
    expect(marking).to_contain_text("3 点中 2 点")
    keep(page, "marking")
