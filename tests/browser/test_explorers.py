"""Every explorer in a real JupyterLab. One server, one page and one kernel serve all the tests."""

import re

import nbformat
import pytest
from nbconvert import HTMLExporter
from playwright.sync_api import expect

from support.lab import PATIENCE_SECONDS, Notebook, running
from tensorkata_course.explorers.drawing import Box, boxed

pytestmark = pytest.mark.slow
EXPLORERS = {
    "layout": "explore.layout(tk.arange(12).view(3, 4))",
    "view": "explore.view(tk.arange(12).view(2, 6).t(), (2, 3, 2))",
    "broadcast": "explore.broadcast(tk.tensor([1, 2, 3]), tk.tensor([[10], [20]]))",
    "scan": "explore.scan(lambda carry, x: 10 * carry + x, tk.tensor([1, 2, 3]), 9)",
    "depth": "explore.scan_depth(8)",
    "backward": "w = tk.tensor(2.0, requires_grad=True)\na = w * w\nexplore.backward(a.sin() + a.exp())",
    "index": "explore.index(tk.arange(6.0).view(3, 2), [2, 0, 2], backward=True)",
    "softmax": "explore.softmax(tk.tensor([[1.0, 2.0], [101.0, 102.0]]))",
    "saved": "def spoiled():\n    y = tk.ones(2, requires_grad=True).exp()\n    y += 1\n    return y.sum()\n"
    "explore.saved(spoiled)",
    "heads": "explore.heads((3, 4), 2)",
}
CELLS = {
    "imports": "import tensorkata as tk\nfrom tensorkata_course import check, explain, explore, hint, setup",
    **{language: f'setup("02_strides", "{language}")' for language in ("en", "ja", "ru")},
    **EXPLORERS,
    "own-walk": """from tensorkata_course.toolbox.chains import Exp, Square, chain
def backward_chain(y):
    while y.creator is not None:
        y.creator.input.grad = y.creator.backward(1.0)
        y = y.creator.input
explore.backward(chain(0.5, [Square, Exp]), backward_chain)""",
    "tensor": "tk.arange(6).view(2, 3).t()",
    "explain": "explain(tk.zeros(2, 3), tk.zeros(2))",
    "stopped": """from tensorkata_course.capstone import assemble, train
train(assemble().replace(sum_to_shape=lambda grad, shape: grad))""",
    "hint": 'hint("contiguous_strides")',
    "check": 'check("contiguous_strides", lambda shape: (1,) * len(shape))',
}


@pytest.fixture(scope="module")
def opened(browser, tmp_path_factory):
    scratch = tmp_path_factory.mktemp("explorers")
    cells = [nbformat.v4.new_code_cell(source, id=name) for name, source in CELLS.items()]
    kernel = {"kernelspec": {"name": "python3", "display_name": "Python 3"}}
    with running(["lab", "--lang", "en", "--dir", scratch / "work"], scratch / "server") as server:
        nbformat.write(nbformat.v4.new_notebook(cells=cells, metadata=kernel), scratch / "work" / "explorers.ipynb")
        page = browser.new_page(viewport={"width": 1400, "height": 1000})
        page.set_default_timeout(PATIENCE_SECONDS * 1000)
        notebook = Notebook.open(page, server, "explorers.ipynb")
        notebook.run("imports")
        notebook.requests = []
        page.on("request", lambda request: notebook.requests.append(request.url))
        yield notebook, server
        page.close()


@pytest.fixture
def notebook(opened):
    notebook, server = opened
    notebook.run("en")
    yield notebook
    assert [url for url in notebook.requests if not url.removeprefix("blob:").startswith(server.url)] == []


def widget(notebook, name):
    explorer = notebook.run(name).locator(".tkx-explorer")
    expect(explorer).to_be_visible()
    return explorer


def enter(field, text):
    field.fill(text)
    field.press("Enter")


def test_layout_links_cells_by_pointer_and_by_keyboard(notebook):
    explorer = widget(notebook, "layout")
    explorer.get_by_role("button", name="Transpose").press("Enter")
    expect(explorer.get_by_label("Expression")).to_have_value("x.t()")
    expect(explorer.locator("svg")).to_contain_text("strides(1, 4)was (4, 1)")
    explorer.locator('[data-links="p6"]').first.hover()
    expect(explorer.locator(".lit")).to_have_text(["6", "6"])
    expect(explorer.locator(".tkx-readout")).to_have_text("[2, 1] → position 0 + 2×1 + 1×4 = 6")

    notebook.page.mouse.move(0, 0)
    explorer.get_by_label("Expression").press("Tab")
    for key in ("ArrowRight", "ArrowRight", "ArrowDown"):
        notebook.page.keyboard.press(key)
    expect(explorer.locator(".lit")).to_have_text(["5", "5"])


def active_cell(notebook):
    return notebook.page.evaluate("window.jupyterapp.shell.currentWidget.content.activeCell.model.id")


def test_keys_in_an_explorer_are_not_the_notebooks_commands(notebook):
    keyboard, before = notebook.page.keyboard, notebook.sources()
    layout, scan = widget(notebook, "layout"), widget(notebook, "scan")
    for target in (layout.get_by_role("button", name="Transpose"), layout.locator(".tkx-title"), layout.locator("svg")):
        notebook.cell("view")
        target.click()
        notebook.page.evaluate("new Promise(done => requestAnimationFrame(() => requestAnimationFrame(done)))")
        for key in "xddamz":
            keyboard.press(key)
        assert (notebook.sources(), active_cell(notebook)) == (before, "layout")
    scan.get_by_role("slider").click(position={"x": 2, "y": 8})
    for key in ("ArrowRight", "ArrowUp"):
        keyboard.press(key)
    expect(scan.locator("output")).to_have_text("2 / 3")
    assert active_cell(notebook) == "scan"


@pytest.mark.parametrize("control", ['button[name="transpose"]', 'input[name="expression"]'])
def test_an_explorer_lets_the_keys_through_that_save_leave_and_run(notebook, control):
    keyboard, explorer = notebook.page.keyboard, widget(notebook, "layout")
    explorer.locator(control).focus()
    assert notebook.page.evaluate("window.jupyterapp.shell.currentWidget.context.model.dirty")
    keyboard.press("ControlOrMeta+s")
    notebook.wait_until_saved()
    expect(explorer.locator(control)).to_be_focused()
    keyboard.press("Escape")
    keyboard.press("ArrowDown")
    assert active_cell(notebook) == "view"

    prompt = notebook.cell("layout").locator(".jp-InputPrompt")
    count = int(prompt.inner_text().strip("[]:"))
    explorer.locator(control).focus()
    keyboard.press("Shift+Enter")
    expect(prompt).to_have_text(f"[{count + 1}]:")
    assert active_cell(notebook) == "view"
    expect(explorer.get_by_label("Expression")).to_have_value("x")


def test_a_refused_expression_stays_in_its_field_beside_the_reason(notebook):
    explorer = widget(notebook, "layout")
    enter(explorer.get_by_label("Expression"), "x.t().view(12)")
    expect(explorer.get_by_role("alert")).to_contain_text("view size is not compatible")
    expect(explorer.get_by_label("Expression")).to_have_value("x.t().view(12)")
    enter(explorer.get_by_label("Expression"), "x[:, ::2]")
    expect(explorer.get_by_role("alert")).to_be_empty()
    expect(explorer.locator(".ghost[data-links]")).to_have_text(["1", "3", "5", "7", "9", "11"])
    explorer.get_by_role("button", name="Undo").click()
    expect(explorer.get_by_label("Expression")).to_have_value("x")


def test_view_shows_where_the_stride_breaks(notebook):
    explorer = widget(notebook, "view")
    expect(explorer).to_contain_text("strides (3, 1, 6)")
    enter(explorer.get_by_label("New shape"), "3, 4")
    expect(explorer).to_contain_text("axis 1 of the new shape would need two strides")
    expect(explorer.locator("text.bad")).to_have_text("✗ -5")


def test_broadcast_shows_sources_gradients_and_clashes(notebook):
    explorer = widget(notebook, "broadcast")
    explorer.locator(".cell", has_text="23").hover()
    expect(explorer.locator(".lit")).to_have_text(["3", "3", "20", "20", "20", "23"])
    explorer.get_by_label("Gradients", exact=True).press("Space")
    expect(explorer).to_contain_text("summed over axis -1, back to shape (2, 1)")
    enter(explorer.get_by_label("Shape of b"), "(2,)")
    expect(explorer.locator(".cell.bad")).to_have_text(["3", "2", "✗"])


def test_scan_plays_to_its_end_and_stops(notebook):
    explorer = widget(notebook, "scan")
    explorer.get_by_role("checkbox", name="Reverse").check()
    explorer.get_by_role("button", name="Play").click()
    expect(explorer.locator(".cell.good")).to_have_text(["9321", "932", "93"])
    expect(explorer.get_by_role("button", name="Play")).to_be_visible()


def test_depth_follows_its_length(notebook):
    explorer = widget(notebook, "depth")
    enter(explorer.get_by_role("textbox", name="Length"), "16")
    expect(explorer).to_contain_text("✓ rounds: 4, combinations: 49")


def test_backward_loses_no_key_press(notebook):
    explorer = widget(notebook, "backward")
    explorer.get_by_role("button", name="Next").focus()
    for _press in range(15):
        notebook.page.keyboard.press("Enter")
    expect(explorer.locator("output")).to_have_text("15 / 52")
    expect(explorer.locator(".waits[data-tip]")).to_have_text(["exp", "sin"])


def test_backward_steps_through_a_learners_bug(notebook):
    explorer = widget(notebook, "own-walk")
    expect(explorer).to_contain_text("y.creator.input.grad = y.creator.backward(1.0)")
    explorer.get_by_role("slider").press("End")
    expect(explorer).to_contain_text("The gradient of v0 is 1, but should be 1.284.")


def test_tensors_explanations_and_failed_checks_come_with_pictures(notebook):
    expect(notebook.run("tensor").locator("td")).to_have_text(["0", "3", "1", "4", "2", "5"])
    explained = notebook.run("explain")
    expect(explained.locator(".tensorkata-card")).to_contain_text("b[:, None]")
    expect(explained.locator(".tkx-explorer .cell.bad")).to_have_count(3)
    expect(notebook.run("check").locator(".tensorkata-failed svg .cell.bad").first).to_be_visible()


def test_the_capstones_stopped_card_says_its_title_once(notebook):
    output = notebook.run("stopped")
    expect(output.locator(".tensorkata-failed")).to_contain_text("If it came in through replace")
    assert output.inner_text().count("Stopped: your sum_to_shape is not right") == 1


TEXT_FAULTS = """svg => {
    const frame = svg.getBoundingClientRect();
    const texts = [...svg.querySelectorAll("text")].map(text => [text.textContent, text.getBoundingClientRect()]);
    const overlap = (a, b) => Math.min(a.right, b.right) - Math.max(a.left, b.left) > 1
        && Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top) > 5;
    return texts
        .filter(([, box]) => box.right > frame.right || texts.some(([, other]) => other !== box && overlap(box, other)))
        .map(([words]) => words);
}"""


@pytest.mark.parametrize(("language", "letters"), [("ja", "[ぁ-ヿ]"), ("ru", "[а-я]")])
def test_translated_labels_neither_overlap_nor_run_out_of_the_picture(notebook, language, letters):
    notebook.run(language)
    for name in EXPLORERS:
        explorer = widget(notebook, name)
        expect(explorer.locator(".tkx-title")).to_have_text(re.compile(letters))
        assert explorer.locator("svg").evaluate(TEXT_FAULTS) == [], name


def test_a_later_picture_does_not_recolour_an_earlier_one(notebook):
    explorer = widget(notebook, "layout")
    notebook.page.mouse.move(0, 0)
    below = notebook.page.evaluate_handle("document.body.appendChild(document.createElement('div'))")
    below.evaluate("(div, svg) => { div.innerHTML = svg; }", boxed(Box("plain")).svg("a picture with no colours"))
    expect(explorer.locator(".tint1 rect").first).to_have_css("stroke", "rgb(230, 159, 0)")
    below.evaluate("div => div.remove()")


def test_ink_follows_the_theme(notebook):
    ink = widget(notebook, "layout").locator(".cell text").first
    expect(ink).to_have_css("fill", re.compile(r"\(0, 0, 0"))
    notebook.command("apputils:change-theme", theme="JupyterLab Dark")
    expect(ink).to_have_css("fill", re.compile(r"\(255, 255, 255"))


@pytest.mark.parametrize("theme", ["JupyterLab Dark", "JupyterLab Light"])
def test_axe_finds_no_barrier_in_an_explorer_or_a_card(notebook, barriers, theme):
    notebook.command("apputils:change-theme", theme=theme)
    expect(notebook.page.locator("body")).to_have_attribute("data-jp-theme-name", theme)
    expect(notebook.page.locator("#jupyterlab-splash")).to_have_count(0)
    found = []
    for name in [*EXPLORERS, "own-walk", "tensor", "explain", "check", "hint"]:
        expect(notebook.run(name).locator(".tkx-explorer, .tensorkata-card, .tkt").first).to_be_visible()
        found += barriers(notebook.page, f'[data-cell-id="{name}"] :is(.tkx-explorer, .tensorkata-card, .tkt)')
    assert found == []


def test_exported_html_shows_a_static_picture(notebook, page):
    widget(notebook, "view")
    saved = notebook.page.evaluate("window.jupyterapp.shell.currentWidget.content.model.toJSON()")
    saved["cells"] = [cell for cell in saved["cells"] if cell["id"] == "view"]
    html, _resources = HTMLExporter(template_name="basic").from_notebook_node(nbformat.from_dict(saved))
    page.set_content(html)
    assert page.locator(".output_svg img, .output_svg svg").bounding_box()["height"] > 300


def test_keys_and_still_pictures_in_jupyter_notebooks_own_view(opened, page):
    _notebook, server = opened
    page.goto(server.address("notebooks/explorers.ipynb"))
    notebook = Notebook(page)
    notebook.run("imports")
    before = notebook.sources()
    widget(notebook, "layout").get_by_role("button", name="Transpose").click()
    for key in "xdd":
        page.keyboard.press(key)
    assert notebook.sources() == before
    notebook.restart_kernel()
    expect(notebook.cell("layout").locator(".tkx-still img")).to_be_visible()
