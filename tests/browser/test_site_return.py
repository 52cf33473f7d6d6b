"""A learner who comes back to the site's JupyterLite: in a second tab, after an update, on a bad connection."""

import re
import tarfile
from contextlib import contextmanager
from pathlib import Path

import pytest
from playwright.sync_api import expect

from support.lab import Notebook, keep
from support.peers import needs
from support.site import build, serving
from tensorkata_course.notebook.render import render_notebook
from tensorkata_course.site.markup import lab_address
from tensorkata_course.sources.catalogue import find_lesson

needs("jupyterlite_pyodide_kernel")
pytestmark = pytest.mark.slow

LESSON = find_lesson("03_view")
PATH = "en/03_view.ipynb"
FIRST_RELEASE = Path(__file__).parents[1] / "promises" / "releases" / "0.1.0" / "stored.tar.xz"
DEAF_TO_FOCUS = """for (const name of ["focus", "visibilitychange"]) addEventListener(name, event => {
    if (event.target === window || event.target === document) event.stopImmediatePropagation();
}, true)"""
STORED = """async path => (await window.jupyterapp.serviceManager.contents.get(path, { content: true })).content"""


@pytest.fixture(scope="module")
def out(distribution, tmp_path_factory):
    arguments = ["site", "out", "--lessons=3,8", "--pyodide", distribution]
    return build(arguments, tmp_path_factory.mktemp("site"))


@pytest.fixture
def site(out):
    with serving(out) as address:
        yield address


@contextmanager
def replaced(path, content=None):
    """A file of the site, for a while with other content or with none."""
    original = path.read_bytes()
    path.unlink() if content is None else path.write_bytes(content)
    try:
        yield
    finally:
        path.write_bytes(original)


@pytest.fixture
def without_python(out):
    with replaced(out / "lite" / "static" / "pyodide" / "pyodide.asm.wasm"):
        yield


def open_lesson(page, site, language="en", **options):
    page.goto(f"{site}{language}/{lab_address(language, LESSON.name)}")
    return Notebook(page, **options)


def notice(page, text):
    return page.locator(".jp-toast-message", has_text=text)


def stored_sources(page, path):
    return {cell["id"]: "".join(cell["source"]) for cell in page.evaluate(STORED, path)["cells"]}


def backups(page, language="en"):
    return [stored_sources(page, file["path"]) for file in page.evaluate(STORED, f"{language}/backups")]


def edit_in_another_tab(page, site, edit):
    other = open_lesson(page.context.new_page(), site, needs_kernel=False)
    edit(other)
    other.wait_until_saved()
    sources = other.sources()
    other.page.close()
    page.bring_to_front()
    return sources


def test_two_tabs_lose_nothing(site, page, without_python):
    def answer_and_rearrange(other):
        other.type("view_strides", "answer = 'from the second tab'")
        other.command("notebook:insert-cell-below")
        other.page.keyboard.press("Enter")
        other.page.keyboard.insert_text("scratch = 1")
        other.cell("many-views")
        other.command("notebook:move-cell-up")
        other.cell("flat-works")
        other.command("notebook:delete-cell")

    first = open_lesson(page, site, needs_kernel=False)
    theirs = edit_in_another_tab(page, site, answer_and_rearrange)
    first.type("channels_first", "# typed")
    line = " right through two autosaves, with spaces"
    page.keyboard.type(line, delay=110)
    first.wait_until_saved()
    wanted = list((theirs | {"channels_first": "# typed" + line}).items())
    assert list(first.sources().items()) == list(stored_sources(page, PATH).items()) == wanted
    expect(page.locator(".jp-Dialog")).to_have_count(0)

    # Both change one cell. The tab is told nothing of the focus, as when the two edits are moments apart.
    page.evaluate(DEAF_TO_FOCUS)
    edit_in_another_tab(page, site, lambda other: other.type("view_strides", "answer = 'the loser'"))
    first.type("view_strides", "answer = 'the winner'")
    expect(notice(page, "Another tab changed the same place")).to_be_visible()
    first.wait_until_saved()
    keep(page, "two-tabs")
    assert stored_sources(page, PATH)["view_strides"] == "answer = 'the winner'"
    assert [copy["view_strides"] for copy in backups(page)] == ["answer = 'the loser'"]
    page.get_by_role("button", name="Open the copy").click()
    page.wait_for_function("window.jupyterapp.shell.currentWidget.context?.path.startsWith('en/backups/03_view.')")


def test_a_tab_catches_up_when_the_learner_returns_to_it(site, page, without_python):
    first = open_lesson(page, site, needs_kernel=False)
    edit_in_another_tab(page, site, lambda other: other.type("view_strides", "answer = 'elsewhere'"))
    page.evaluate("dispatchEvent(new Event('focus'))")
    expect(first.cell("view_strides")).to_contain_text("elsewhere")

    caught_up = first.sources()
    first.cell("view_strides").locator(".cm-content").click()
    for key in ("ControlOrMeta+z", "Escape", "z"):
        page.keyboard.press(key)
    assert first.sources() == caught_up

    # As an upload does it, or a tab of the first release.
    first.wait_until_saved()
    overwrite = """([path, content]) =>
        window.jupyterapp.serviceManager.contents.save(path, {type: 'notebook', format: 'json', content})"""
    page.evaluate(overwrite, [PATH, render_notebook(LESSON, "en")])
    page.evaluate("dispatchEvent(new Event('focus'))")
    expect(notice(page, "overwritten from elsewhere")).to_be_visible()
    assert backups(page) == [caught_up]


def test_a_text_file_that_two_tabs_changed_keeps_both_versions(site, page, without_python):
    # One after the other: a tab that loads in the background has no current widget to wait for.
    tabs = [open_lesson(page, site, needs_kernel=False)]
    tabs.append(open_lesson(page.context.new_page(), site, needs_kernel=False))
    create = "file => window.jupyterapp.serviceManager.contents.save('notes.txt', file)"
    page.evaluate(create, {"type": "file", "format": "text", "content": "at first"})
    # Held by its context: JupyterLab may still be starting, and bring the notebook back to the front.
    open_notes = """async () => {
        await window.jupyterapp.restored;
        const { context } = await window.jupyterapp.commands.execute("docmanager:open", { path: "notes.txt" });
        await context.ready;
        window.notes = context;
        return context.model.toString();
    }"""
    for tab in tabs:
        tab.page.evaluate(DEAF_TO_FOCUS)
        assert tab.page.evaluate(open_notes) == "at first"
    write = "text => { window.notes.model.fromString(text); return window.notes.save(); }"
    tabs[1].page.evaluate(write, "the loser")
    page.evaluate(write, "the winner")
    (copy,) = page.evaluate(STORED, "backups")
    read = "path => window.jupyterapp.serviceManager.contents.get(path, { content: true, format: 'text' })"
    assert [page.evaluate(read, path)["content"] for path in ("notes.txt", copy["path"])] == ["the winner", "the loser"]


def test_a_tab_keeps_its_answers_when_another_renames_the_notebook(site, page, without_python):
    def rename(other):
        other.page.evaluate("window.jupyterapp.shell.currentWidget.context.rename('mine.ipynb')")

    first = open_lesson(page, site, needs_kernel=False)
    first.type("view_strides", "answer = 'mine'")
    first.wait_until_saved()
    edit_in_another_tab(page, site, rename)
    first.command("docmanager:save")
    for path in (PATH, "en/mine.ipynb"):
        assert stored_sources(page, path)["view_strides"] == "answer = 'mine'"


def test_work_on_the_first_edition_is_carried_over_to_todays(site, out, page):
    path, today = "ru/03_view.ipynb", render_notebook(LESSON, "ru")
    with tarfile.open(FIRST_RELEASE) as stored:
        first_edition = stored.extractfile("workspace/03_view.ipynb").read()
    with replaced(out / "lite" / "files" / path, first_edition):
        notebook = open_lesson(page, site, "ru", needs_kernel=False)
        notebook.type("view_strides", "answer = 'yesterday'")
        notebook.wait_until_saved()
        yesterday = notebook.sources()
        page.goto(site + "ru/index.html")
    assert len(yesterday) < len(today["cells"])

    notebook = open_lesson(page, site, "ru", needs_kernel=False)
    notebook.type("channels_first", "# typed while Python starts")
    expect(notice(page, "Урок обновлён")).to_be_visible()
    has_edition = "wanted => window.jupyterapp.shell.currentWidget.model.getMetadata('tensorkata').edition === wanted"
    page.wait_for_function(has_edition, arg=today["metadata"]["tensorkata"]["edition"])
    page.keyboard.type(", and after")
    notebook.wait_until_saved()
    keep(page, "renewed")
    answers = {name: yesterday[name] for name in LESSON.exercise_ids + LESSON.question_ids}
    answers["channels_first"] = "# typed while Python starts, and after"
    wanted = {cell["id"]: cell["source"] for cell in today["cells"]} | answers
    assert list(stored_sources(page, path).items()) == list(wanted.items())
    (copy,) = backups(page, "ru")
    assert (list(copy), copy["view_strides"]) == (list(yesterday), "answer = 'yesterday'")


@pytest.mark.parametrize("lost", ["pyodide.asm.wasm", "numpy-*", "anywidget-*"])
def test_a_failed_download_is_named_and_a_reload_mends_it(site, out, page, lost):
    with replaced(next((out / "lite" / "static" / "pyodide").glob(lost))):
        open_lesson(page, site, "ja", needs_kernel=False)
        expect(notice(page, "ダウンロードできませんでした")).to_be_visible()
        keep(page, "not-downloaded")
    if lost == "numpy-*":
        with page.expect_navigation():
            page.get_by_role("button", name="再読み込み").click()
        notebook = Notebook(page)
        notebook.run("setup")
        expect(notebook.run("flat-works")).to_contain_text("ストライド")
        expect(page.locator(".jp-toast-message")).to_have_count(0)


def test_on_a_phone_a_link_leads_to_its_exercise_and_another_back(site, page):
    lesson = find_lesson("08")
    page.set_viewport_size({"width": 360, "height": 740})
    page.goto(f"{site}ja/{lesson.name}.html")
    page.locator("section[id$=scan-nested] .tk-solve").first.click()
    notebook = Notebook(page)
    page.wait_for_function("window.jupyterapp.shell.currentWidget.content.widgets.every(cell => cell.prompt !== '*')")
    heading = re.escape(lesson.heading("scan_nested.task", "ja").replace("`", ""))
    expect(page.get_by_role("heading", name=re.compile(heading))).to_be_in_viewport()
    expect(page.get_by_role("button", name="ダウンロード")).to_be_in_viewport(ratio=1)
    expect(page.locator('[data-jp-item-name="run"]')).to_be_in_viewport(ratio=1)
    keep(page, "phone")
    # This exercise needs a function from a cell above it.
    notebook.type("scan_nested", lesson.cell("scan_nested").solved)
    notebook.run("scan_nested")
    expect(notebook.run("scan_nested-check").locator(".tensorkata-passed")).to_be_visible()
    picture = notebook.cell("explore-two-inputs").locator(".tkx-picture svg")
    expect(picture).to_have_attribute("width", re.compile(r"^[23]\d\d$"))
    keep(page, "phone-explorer")
    assert "cell=" not in page.url
    assert page.locator(".jp-NotebookPanel-toolbar > *").first.inner_text() == "← レッスン"
    page.get_by_role("link", name="← レッスン").click()
    expect(page).to_have_url(f"{site}ja/{lesson.name}.html")
