"""A learner's first hour, in real JupyterLab."""

import re
import urllib.error
import urllib.request

import pytest
from playwright.sync_api import expect

from support.lab import Notebook, keep, running
from tensorkata_course.sources.catalogue import find_lesson

pytestmark = pytest.mark.slow
LESSON = find_lesson("03_view")
NEEDS_CONTIGUOUS = """def view_strides(shape, strides, new_shape):
    def row_major(shape):
        return tuple(int(np.prod(shape[axis + 1:])) for axis in range(len(shape)))
    return row_major(new_shape) if strides == row_major(shape) else None"""

SLIP = """
def running_sums(numbers):
    sums = []
    total = 0
    for number in numbers:
        total = total + abs(number)
        sums.append(total)
    return sums"""


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    folder = tmp_path_factory.mktemp("learner")
    with running(["lab", "--lang", "ja", "--dir", folder / "学習 用"], folder / "scratch") as server:
        yield server


def test_the_server_wants_its_token(server):
    direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    with pytest.raises(urllib.error.HTTPError, match="403"):
        direct.open(f"{server.url}/api/contents")


def test_from_the_start_page_through_a_wrong_answer_to_a_pass(server, page):
    page.goto(server.address())
    expect(page.locator("#jp-MainMenu")).to_contain_text("ファイル")
    expect(page.locator("#jp-MainMenu")).not_to_contain_text("Nbgrader")
    link = page.get_by_role("cell").get_by_role("link", name=LESSON.title("ja"))
    expect(link).to_be_visible()
    keep(page, "start")
    link.click()
    notebook = Notebook(page)
    notebook.run("setup")
    expect(notebook.run("view_strides-check").locator(".tensorkata-hint")).to_contain_text("view_strides")
    notebook.run("view_strides")
    expect(notebook.run("view_strides-check").locator(".tensorkata-not_attempted")).to_be_visible()

    notebook.type("view_strides", NEEDS_CONTIGUOUS)
    notebook.run("view_strides")
    output = notebook.run("view_strides-check")
    diagnosis = LESSON.text("view_strides.mistake.needs_row_major", "ja").partition("。")[0]
    expect(output.locator(".tensorkata-failed")).to_contain_text(diagnosis)
    expect(output).not_to_contain_text(re.compile("Traceback|tensorkata_course"))
    expect(output.locator('[data-mime-type="application/vnd.jupyter.stderr"]')).to_be_hidden()
    keep(page, "diagnosis")

    notebook.type("view_strides", "def view_strides(shape, strides, new_shape):\n    while True:\n        print(shape)")
    notebook.run("view_strides")
    expect(notebook.run("view_strides-check").locator(".tensorkata-failed")).to_contain_text("停止しました")

    notebook.type("view_strides", LESSON.cell("view_strides").solved)
    notebook.run("view_strides")
    expect(notebook.run("view_strides-check").locator(".tensorkata-passed")).to_be_visible()
    keep(page, "passed")

    page.goto(server.address("lab/tree/00_start.md") + "&reset")
    expect(page.get_by_role("row").filter(has=page.get_by_role("link", name=LESSON.title("ja")))).to_contain_text("●○")


def test_the_open_start_page_follows_a_pass_and_a_wrong_try_takes_nothing_back(server, page):
    notebook = Notebook.open(page, server, "01_tensors.ipynb")
    lesson = find_lesson("01")
    name = lesson.exercise_ids[0]
    notebook.run("setup")
    notebook.command("docmanager:open", path="00_start.md", options={"mode": "split-right", "activate": False})
    row = page.get_by_role("row").filter(has=page.get_by_role("link", name=lesson.title("ja")))
    expect(row).to_contain_text("0/")
    notebook.type(name, lesson.cell(name).solved)
    notebook.run(name)
    notebook.run(f"{name}-check")
    expect(row).to_contain_text("1/")
    keep(page, "start-page-follows")
    notebook.type(name, f"{name} = lambda *arguments: 'wrong'")
    notebook.run(name)
    expect(notebook.run(f"{name}-check").locator(".tensorkata-failed")).to_be_visible()
    page.goto(server.address("lab/tree/00_start.md") + "&reset")
    expect(row).to_contain_text("1/")


def test_an_explorer_lives_as_long_as_its_kernel_and_is_then_a_still_picture(server, page):
    def is_still(output):
        expect(output.locator(".tkx-still")).to_contain_text("このセルまでを上から実行してください")
        assert output.locator("img").evaluate("image => image.decode().then(() => image.naturalHeight)") > 100
        expect(output.locator(".tkx-explorer, .jupyter-widgets")).to_have_count(0)

    def run_explorer():
        notebook.run("setup")
        output = notebook.run("explore-broadcast")
        expect(output.locator(".tkx-explorer")).to_be_visible()
        return output

    notebook = Notebook.open(page, server, "05_broadcasting.ipynb")
    output = run_explorer()
    notebook.restart_kernel()
    is_still(output)
    keep(page, "restarted")

    run_explorer()
    notebook.command("docmanager:save")
    notebook = Notebook.open(page, server, "05_broadcasting.ipynb")
    notebook.cell("explore-broadcast").get_by_role("checkbox").check()
    expect(notebook.cell("explore-broadcast")).to_contain_text("a.grad")

    page.goto(server.address("lab/tree/00_start.md") + "&reset")
    page.wait_for_function("window.jupyterapp?.shell.currentWidget")
    page.evaluate("window.jupyterapp.serviceManager.sessions.shutdownAll()")
    notebook = Notebook.open(page, server, "05_broadcasting.ipynb")
    is_still(notebook.cell("explore-broadcast"))
    keep(page, "second-day")
    run_explorer()


def test_why_goes_from_the_line_through_the_run_to_the_change(server, page):
    notebook = Notebook.open(page, server, "07_scan.ipynb")
    notebook.run("setup")
    notebook.type("running_sums", SLIP)
    notebook.run("running_sums")
    expect(notebook.run("running_sums-check").locator(".tensorkata-failed")).to_contain_text('why("running_sums")')
    keep(page, "findings")
    notebook.cell("running_sums-check")
    notebook.command("notebook:insert-cell-below")
    mine = page.evaluate("window.jupyterapp.shell.currentWidget.content.activeCell.model.id")
    notebook.type(mine, 'why("running_sums")')
    expect(notebook.run(mine).locator(".tensorkata-card")).to_contain_text(re.compile("6.*abs", re.DOTALL))
    keep(page, "why-line")
    explorer = notebook.run(mine).locator(".tkx-explorer")
    expect(explorer).to_contain_text("[2, 4]")
    keep(page, "why-run")
    explorer.get_by_role("button", name="◂").click()
    expect(explorer).not_to_contain_text("修正後")
    expect(notebook.run(mine)).to_contain_text("total = total + number")
    keep(page, "why-change")


def test_run_all_reaches_the_last_cell_of_an_untouched_notebook(server, page):
    notebook = Notebook.open(page, server, "02_strides.ipynb")
    notebook.command("notebook:run-all-cells")
    counts = """[...window.jupyterapp.shell.currentWidget.content.model.cells]
        .filter(cell => cell.type === "code").map(cell => cell.executionCount)"""
    page.wait_for_function(f"{counts}.at(-1) > 20")
    assert None not in page.evaluate(counts)
