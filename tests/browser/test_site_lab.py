"""The site's JupyterLite. Starting its Python is slow, so each test goes a long way."""

import json
import shutil
from unittest import mock

import pytest
from playwright.sync_api import expect

from support.command import tensorkata
from support.lab import Notebook, keep
from support.peers import needs
from support.site import WHOLE, broken_links, build, serving, watch_requests
from tensorkata_course.grading.batch import grade_files
from tensorkata_course.notebook.render import render_notebook
from tensorkata_course.sources.catalogue import built_in_lessons, find_lesson

needs("jupyterlite_pyodide_kernel")
pytestmark = pytest.mark.slow

LESSON = find_lesson("03_view")
HEAD = "def view_strides(shape, strides, new_shape):\n"
NEEDS_CONTIGUOUS = f"""{HEAD}    def row_major(shape):
        return tuple(int(np.prod(shape[axis + 1:])) for axis in range(len(shape)))
    return row_major(new_shape) if strides == row_major(shape) else None"""
# Cells besides the checks whose card must be green. The spoiled transformer is shown beside the sound one.
OTHER_PASSES = {
    "16_attention": ["your-transformer", "spoiled-transformer"],
    "17_your_tensor": ["against-the-reference"],
}
EVERY_SKILL = """
from random import Random
from tensorkata_course.practising import cards, problems, selection
drawn = [problems.pose(topic, level, Random(level)) for topic in selection.built_in_topics() for level in (1, 2, 3)]
answers = [posed.right.tokens for posed in drawn if cards.verdict_card(posed, None).html()]
answers = [[token if isinstance(token, str) else f"{token:.4f}" for token in tokens] for tokens in answers]
"""
EXECUTE = """async code => {
    const kernel = window.jupyterapp.shell.currentWidget.sessionContext.session.kernel;
    const future = kernel.requestExecute({ code, stop_on_error: false });
    const outputs = [];
    future.onIOPub = message => { outputs.push({ type: message.header.msg_type, ...message.content }); };
    await Promise.race([future.done, new Promise((_, fail) => setTimeout(fail, 120000, `no end to: ${code}`))]);
    return outputs;
}"""


def execute(page, code, kind):
    """What the kernel answered, of one kind of message."""
    return [output for output in page.evaluate(EXECUTE, code) if output["type"] == kind]


def attempt(notebook, source):
    notebook.type("view_strides", source)
    notebook.run("view_strides")
    return notebook.run("view_strides-check")


def test_from_a_japanese_search_to_a_russian_notebook_handed_in(distribution, page, tmp_path):
    arguments = ["site", "out", "--lessons=2,3", "--lang=ja,ru", "--pyodide", distribution]
    with serving(build(arguments, tmp_path)) as site:
        strays = watch_requests(page.context, site)
        page.goto(site + "ja/index.html")
        page.get_by_placeholder("検索").fill("ビュー")
        page.keyboard.press("Enter")
        page.locator(".tk-result h2 a").first.click()
        page.get_by_role("link", name="Русский").click()
        page.get_by_role("link", name="Открыть в браузере").click()
        notebook = Notebook(page)
        expect(page.locator("#jp-MainMenu")).to_contain_text("Файл")

        fail_and_mend(notebook)
        explore_and_explain(notebook)
        survive_runaways(notebook)
        notebook = survive_a_reload(notebook)
        hand_in(notebook, tmp_path / "handed in.ipynb")
        review_in_another_language(page, site)
        assert strays == []


def review_in_another_language(page, site):
    """The checks that failed in the Russian lesson are due in Japanese practice, which outlasts its page."""
    page.goto(site + "ja/index.html")
    page.get_by_role("link", name="練習", exact=True).click()
    panel = page.locator(".tkp-panel")
    expect(panel.locator(".tkp-status")).to_contain_text("復習")
    expect(panel.get_by_label("解答欄")).to_be_focused()
    page.keyboard.type("？\n")
    expect(panel.locator(".tensorkata-card img")).to_be_visible()
    keep(page, "lite-practice")
    panel.locator("a.tkp-section").click()
    page.wait_for_function("window.jupyterapp.shell.currentWidget.context.path === 'ja/03_view.ipynb'")
    page.goto(site + "ru/index.html")
    page.get_by_role("link", name="Тренировка", exact=True).click()
    expect(panel.locator(".tkp-status")).to_contain_text("Повторение")
    (kinds,) = execute(page, "print(open('/drive/practice.jsonl').read())", "stream")[:1]
    assert '"check"' in kinds["text"] and '"answered"' in kinds["text"]
    here = {}
    exec(EVERY_SKILL, here)
    assert execute(page, f"{EVERY_SKILL}\nprint(answers)", "stream")[0]["text"].strip() == str(here["answers"])


def fail_and_mend(notebook):
    notebook.run("setup")
    diagnosis = LESSON.text("view_strides.mistake.needs_row_major", "ru").partition(".")[0]
    expect(attempt(notebook, NEEDS_CONTIGUOUS).locator(".tensorkata-failed")).to_contain_text(diagnosis)
    (hint,) = execute(notebook.page, 'hint("view_strides")', "display_data")
    assert "подсказка 1 из 3" in hint["data"]["text/plain"]
    attempt(notebook, LESSON.cell("view_strides").solved.replace("stride *= size", "stride += size"))
    *_progress, found = execute(notebook.page, 'why("view_strides")', "update_display_data")
    assert "stride += size" in found["data"]["text/plain"]
    assert "stride" in execute(notebook.page, 'why("view_strides")', "display_data")[-1]["data"]["image/svg+xml"]
    endless = attempt(notebook, HEAD + "    while True:\n        pass")
    expect(endless.locator(".tensorkata-failed")).to_contain_text("пришлось остановить")
    expect(attempt(notebook, LESSON.cell("view_strides").solved).locator(".tensorkata-passed")).to_be_visible()


def explore_and_explain(notebook):
    notebook.run("flat-works")
    expect(notebook.run("explain-view")).to_contain_text("понадобились бы два страйда")
    notebook.run("counterexample")
    explorer = notebook.run("explore-view").locator(".tkx-explorer")
    explorer.get_by_label("Новая форма").fill("3, 4")
    explorer.get_by_label("Новая форма").press("Enter")
    expect(explorer.locator("text.bad")).to_have_text("✗ -5")


def survive_runaways(notebook):
    page = notebook.page
    page.evaluate(EXECUTE, "from tensorkata_course.site import runaway; runaway.LOOP_SECONDS = 1")
    for source, answer in {
        "while True: pass": "цикл около строки 1",
        "runaway.LOOP_SECONDS = 20\nwhile True: print(1)": "выводила слишком много текста",
    }.items():
        notebook.type("many-views", source)
        expect(notebook.run("many-views")).to_contain_text(answer)
    (error,) = execute(page, "def down(n): return list(map(down, [n]))\ndown(0)", "error")
    assert "RecursionError" in error["ename"]
    (error,) = execute(page, "def down(n): return sorted([n], key=down)\ndown(0)", "error")
    assert "RecursionError" in error["ename"]
    deep_toy_graph = "import gc\nfrom tensorkata_course.toolbox.graphs import ladder\nlen([ladder(9000)]), gc.collect()"
    deep_graph = "y = tk.tensor(1.0, requires_grad=True)\nfor _ in range(1000): y = -y\ndel y"  # the stated limit
    assert execute(page, deep_toy_graph, "error") == execute(page, deep_graph, "error") == []
    for command in ("%pip install torch", "%pip install numpy==1.0", "!pip install torch", "conda install torch"):
        (error,) = execute(page, command, "error")
        assert len(error["traceback"]) == 1 and "ничего установить нельзя" in error["traceback"][0], command
    assert execute(page, "%pip install numpy", "error") == []

    notebook.type("many-views", "import itertools; sum(itertools.count())")
    page.keyboard.press("Shift+Enter")
    expect(notebook.cell("many-views").locator(".jp-InputPrompt")).to_have_text("[*]:")
    page.locator('.jp-NotebookPanel-toolbar [data-jp-item-name="restart"]').click()
    page.locator(".jp-Dialog .jp-mod-accept").click()
    page.wait_for_function("window.jupyterapp.shell.currentWidget.sessionContext.session?.kernel?.status !== 'busy'")
    expect(notebook.cell("explore-view").locator(".tkx-still")).to_contain_text("Рисунок не реагирует")
    Notebook(page).run("setup")
    expect(notebook.run("flat-works")).to_contain_text("страйды")
    notebook.type("many-views", "pass")


def survive_a_reload(notebook):
    page = notebook.page
    notebook.type("predict_view_order", "predict_view_order = 'only autosaved'")
    notebook.run("counterexample")
    expect(notebook.run("explore-view").locator(".tkx-explorer")).to_be_visible()
    notebook.wait_until_saved()
    page.reload()
    expect(Notebook(page, needs_kernel=False).cell("explore-view").locator(".tkx-still img")).to_be_visible()
    notebook = Notebook(page)
    expect(notebook.cell("predict_view_order")).to_contain_text("only autosaved")
    return notebook


def hand_in(notebook, path):
    notebook.type("channels_first", LESSON.cell("channels_first").solved)
    with notebook.page.expect_download() as download:
        notebook.page.get_by_role("button", name="Скачать").click()
    saved = download.value.path()
    # Firefox keeps the file's own name, which Playwright does not expect.
    shutil.copy(saved if saved.exists() else saved.with_name(download.value.suggested_filename), path)
    graded = json.loads(tensorkata("check", "--json", path).out)
    passed = {exercise["id"] for exercise in graded["exercises"] if exercise["status"] == "passed"}
    assert passed == {"view_strides", "channels_first"}
    assert [result.notes for result in grade_files(LESSON, [path])] == [()]


def test_the_whole_site_runs_every_solution(distribution, page, tmp_path):
    with serving(distribution) as mirror, mock.patch("tensorkata_course.site.lab.PYODIDE_CDN_URL", mirror):
        out = build(WHOLE, tmp_path)
    assert broken_links(out) == []
    with serving(out) as site:
        strays = watch_requests(page.context, site)
        page.set_viewport_size({"width": 375, "height": 740})
        page.goto(site)
        page.get_by_role("link", name="Open in browser").click()
        Notebook(page)
        expect(page.locator("#filebrowser")).to_be_hidden()
        expect(page.locator(".jp-MarkdownOutput h1")).to_be_in_viewport()
        (bits,) = execute(page, "import numpy; numpy.iinfo(numpy.arange(1).dtype).bits", "execute_result")
        assert bits["data"]["text/plain"] == "32"
        for lesson in built_in_lessons().values():
            handed_out = json.loads((out / "lite" / "files" / "en" / f"{lesson.name}.ipynb").read_bytes())
            assert handed_out["metadata"] == render_notebook(lesson, "en")["metadata"]
            checks = [f"{name}-check" for name in lesson.exercise_ids]
            assert sorted(passed_checks(page, lesson)) == sorted(checks + OTHER_PASSES.get(lesson.name, []))
        assert strays == []


def passed_checks(page, lesson):
    """Run a solved notebook, in which only the cells that are meant to may raise."""
    page.evaluate(EXECUTE, "%reset -f")
    meant_to_raise = {cell.id for cell in lesson.cells if cell.kind == "error"}
    passed = []
    for cell in render_notebook(lesson, "en", "solution")["cells"]:
        if cell["cell_type"] == "code":
            outputs = page.evaluate(EXECUTE, cell["source"])
            errors = [output["evalue"] for output in outputs if output["type"] == "error"]
            assert bool(errors) == (cell["id"] in meant_to_raise), (lesson.name, cell["id"], errors)
            if cell["id"] == "row-fails":
                assert "`tk.cat([top, new_row[None]], 0)` gives shape (3, 3)" in str(outputs)
            if any("tensorkata-passed" in output.get("data", {}).get("text/html", "") for output in outputs):
                passed.append(cell["id"])
    return passed
