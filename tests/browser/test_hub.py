"""One term on a real JupyterHub, set up as docs/hub.md says, with an instructor and two students."""

import hashlib
import json
import os
import re
import shlex
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import pytest
from playwright.sync_api import expect

from support.classes import LESSON
from support.hub import SYSTEM_PYTHON, UIDS, Hub, install
from support.lab import PATIENCE_SECONDS, Notebook, keep
from support.peers import skip_outside_ci
from support.submissions import save, solved
from tensorkata_course.sources.catalogue import find_lesson

pytestmark = pytest.mark.slow

COURSE, NOTEBOOK, SECOND = "tensors", f"tensors/{LESSON}.ipynb", "01_tensors"
NAVIGATING = {"Sec-Fetch-Mode": "navigate"}
IN_A_TERMINAL = """async line => {
    const terminal = await jupyterapp.serviceManager.terminals.startNew();
    terminal.send({ type: "stdin", content: [line] });
}"""
# Run as ivan, who knows of hanako only what anyone on the computer can.
PRYING = """
import os, sys
exchange, hers, class_folder = sys.argv[1:]
tries = {
    "list hand-ins": lambda: os.listdir(f"{exchange}/inbound"),
    "list feedback": lambda: os.listdir(f"{exchange}/feedback"),
    "read her notebook": lambda: open(f"{hers}/tensors/03_view.ipynb"),
    "read her key": lambda: open(f"{hers}/.local/share/jupyter/tensorkata-hub/tensors/key"),
    "read the cells that she has run": lambda: open(f"{hers}/.ipython/profile_default/history.sqlite"),
    "read the seed": lambda: open(f"{class_folder}/.tensorkata/class.json"),
    "replace the class": lambda: os.rename(exchange, exchange + "2"),
    "change the handout": lambda: open(f"{exchange}/outbound/03_view/03_view.ipynb", "a"),
}
for name, action in tries.items():
    try:
        action()
        print("could", name)
    except PermissionError:
        pass

def folder(sender, token):
    os.mkdir(path := f"{exchange}/inbound/{sender}+03_view+2020-01-01 00:00:00.000000 UTC+{token}")
    return f"{path}/03_view.ipynb"

open(folder("hanako", "a"), "w").write("{}")
os.symlink(f"{class_folder}/source/03_view/03_view.ipynb", folder("ivan", "b"))
os.mkfifo(folder("ivan", "c"))
"""


@pytest.fixture
def hub():
    if sys.platform != "linux" or os.geteuid() != 0:
        skip_outside_ci("only root can start servers under other uids")
    if not (any(Path("/usr").glob("lib*/*/libnss_wrapper.so")) and shutil.which("npm") and shutil.which(SYSTEM_PYTHON)):
        skip_outside_ci("the hub needs libnss-wrapper, npm and the system's python3")
    with tempfile.TemporaryDirectory() as name:  # not pytest's own folder, which other users cannot enter
        Path(name).chmod(0o755)
        install(Path(name))
        yield Hub(Path(name), Path(name))


def teach(hub, *arguments, environment=None):
    return hub.run("teacher", "tensorkata", "teach", *arguments, cwd=COURSE, environment=environment)


def set_up(hub):
    """The administrator does what the commands say, as they say it. Returns the line for jupyterhub_config.py."""
    (hub.home("teacher") / "roster.csv").write_text("id,login,name\ns1,hanako,見本 花子\ns2,ivan,Иван Образцов\n")
    dates = ["--due", f"{LESSON}=2999-01-15 23:59", "--due", f"{SECOND}=2021-01-15 23:59", "--timezone", "Asia/Tokyo"]
    options = ["--lessons", LESSON, SECOND, "--roster", "roster.csv", "--late-penalty", "10", *dates]
    hub.run("teacher", "tensorkata", "teach", "init", COURSE, *options).succeeded()
    command = teach(hub, "hub", "--exchange", hub.place / "exchange").refused().partition("sudo ")[2]
    subprocess.run(shlex.split(command), check=True)
    said = teach(hub, "hub", "--exchange", hub.place / "exchange").succeeded()
    said = said.replace("/etc/jupyter/tensorkata", str(hub.place / "etc"))
    for command in re.findall(r"^    sudo (.*)", said, re.MULTILINE):
        subprocess.run(shlex.split(command), check=True)
    teach(hub, "sync", "--release", "3").succeeded()
    return re.search(r"^    (import .*)", said, re.MULTILINE)[1]


def row(page, lesson=LESSON):
    return page.locator(f'.tkh-start [data-lesson="{lesson}"]')


def open_assignment(page, lesson=LESSON):
    row(page, lesson).locator("[data-open]").click()
    page.wait_for_function("name => jupyterapp.shell.currentWidget?.context?.path.includes(name)", arg=lesson)
    return Notebook(page)


def button(page):
    return page.locator(".jp-NotebookPanel:not(.lm-mod-hidden) .tkh-hand-in")


def answer_of(page, outcome, picture=None):
    """The text of the dialog, which is then closed."""
    dialog = page.locator(f".jp-Dialog.tkh-{outcome}")
    text = dialog.inner_text()
    if picture:
        keep(page, picture)
    dialog.locator(".jp-Dialog-button").first.click()
    expect(dialog).to_have_count(0)
    return text


def back_to_start(page):
    page.locator('.lm-DockPanel-tabBar [data-id="tensorkata-start"]').click()


def test_a_class_on_a_real_hub(hub, browser):
    with hub.running(set_up(hub)):
        try:
            run_the_term(hub, browser)
        except Exception:
            print(hub.log.read_text(errors="replace")[-6000:])
            for number, context in enumerate(browser.contexts):
                keep(context.pages[0], f"hub-failure-{number}")
            raise
        finally:
            for context in browser.contexts:
                context.close()
        faults = r'File ".*/(?:tensorkata_course|nbgrader)/.*|\] 500 .*|.*ExchangeError.*'
        assert re.findall(faults, hub.log.read_text(errors="replace")) == []


def run_the_term(hub, browser):
    exchange, lesson = hub.place / "exchange" / COURSE, find_lesson(LESSON)
    hanako, ivan = hub.log_in(browser, "hanako", "ja-JP"), hub.log_in(browser, "ivan", "en-US")

    # She lands in her browser's language. He gets the class's, and changes it.
    expect(row(hanako)).to_contain_text(lesson.title("ja").replace("`", ""))
    expect(row(hanako)).to_contain_text("2999-01-15 23:59 JST")
    expect(hanako.locator("#jp-MainMenu")).to_contain_text("ファイル")
    expect(hanako.locator("#jp-MainMenu")).not_to_contain_text("Nbgrader")
    keep(hanako, "hub-start-ja")
    expect(row(ivan)).to_contain_text("Nothing handed in yet")
    ivan.get_by_role("button", name="Русский").click()
    expect(ivan.locator("#jp-MainMenu")).to_contain_text("Файл")
    expect(row(ivan)).to_contain_text(lesson.title("ru").replace("`", ""))
    assert json.loads((hub.home("ivan") / NOTEBOOK).read_bytes())["metadata"]["tensorkata"]["language"] == "ru"

    # With no kernel and unsaved work, a double click hands in once.
    notebook = open_assignment(hanako)
    hanako.evaluate("async () => { await jupyterapp.shell.currentWidget.sessionContext.shutdown(); }")
    notebook.type("is_contiguous", lesson.cell("is_contiguous").solved)
    button(hanako).dblclick()
    receipt = answer_of(hanako, "received", "hub-receipt-ja")
    (hers,) = exchange.glob(f"inbound/hanako+*/{LESSON}.ipynb")
    checksum = hashlib.sha256(hers.read_bytes()).hexdigest()[:12]
    assert checksum in receipt and "期限内" in receipt
    assert hers.stat().st_uid == UIDS["hanako"] and hers.read_bytes() == (hub.home("hanako") / NOTEBOOK).read_bytes()

    # Each way of failing says so.
    notebook.type("is_contiguous", lesson.cell("is_contiguous").solved + "\n# later")
    for address, words in (("**/api/contents/**", "保存できなかった"), ("**/tensorkata/hand-in*", "応答")):
        hanako.route(address, lambda route: route.abort() if route.request.method != "GET" else route.continue_())
        button(hanako).click()
        if "contents" in address:  # JupyterLab has its own say first
            hanako.locator(".jp-Dialog:not(.tkh-failed) .jp-Dialog-button").first.click()
        assert words in answer_of(hanako, "failed")
        hanako.unroute(address)
    (exchange / "inbound").chmod(0o3711)
    button(hanako).click()
    assert "教員" in answer_of(hanako, "failed", "hub-failed-ja")
    (exchange / "inbound").chmod(0o3733)
    assert len(list(exchange.glob("inbound/hanako+*"))) == 1
    back_to_start(hanako)

    # He hands in with nbgrader's own command, and tries what he should not.
    save(solved(language="ru"), hub.home("ivan") / LESSON / f"{LESSON}.ipynb")
    hub.run("ivan", "nbgrader", "submit", LESSON, "--course", COURSE, f"--Exchange.root={exchange.parent}").succeeded()
    places = exchange, hub.home("hanako"), hub.home("teacher") / COURSE
    assert hub.run("ivan", "python", "-c", PRYING, *places).succeeded() == ""
    assert hub.run("ivan", "cat", hers).code == 1  # even if he learns its name
    assert hub.run("ivan", "mv", hers.parent, exchange / "inbound/x").code == 1

    teacher = hub.log_in(browser, "teacher", "en-US")
    said = teach(hub, "sync", "--release", "1").succeeded()
    assert "collected 2 new hand-ins" in said and "Refused, and left in the exchange (3)" in said

    # Feedback and the new lesson arrive by themselves, and her later work stays.
    points = lesson.points("is_contiguous")
    expect(row(hanako)).to_contain_text(f"{points} / 18")
    expect(row(hanako)).to_contain_text(checksum)
    expect(row(hanako, SECOND)).to_be_visible()
    assert "# later" in (hub.home("hanako") / NOTEBOOK).read_text()
    keep(hanako, "hub-graded-ja")
    with hanako.expect_popup() as opened:
        row(hanako).locator("[data-feedback]").click()
    expect(opened.value.locator("header")).to_contain_text("花子")
    keep(opened.value, "hub-feedback-ja")
    address = opened.value.url
    opened.value.close()
    expect(row(ivan)).to_contain_text("15 / 18")
    assert "花子" not in ivan.request.get(address).text()
    assert "Образцов" in ivan.request.get(address.replace("/hanako/", "/ivan/"), headers=NAVIGATING).text()

    open_assignment(ivan, SECOND)
    question = {"outcome": "ask", "title": "?", "lines": []}  # as if he had handed in on time before
    ivan.route("**/tensorkata/hand-in*", lambda route: route.fulfill(json=question), times=1)
    button(ivan).click()
    with ivan.expect_request(lambda request: "hand-in" in request.url and request.post_data_json["acceptsLateness"]):
        ivan.get_by_role("button", name="Сдать с опозданием").click()
    assert "С опозданием" in answer_of(ivan, "received", "hub-late-ru")
    back_to_start(ivan)
    expect(row(ivan, SECOND)).to_contain_text("с опозданием")
    keep(ivan, "hub-graded-ru")

    # In a terminal of the instructor's server, nothing is left to do, and no second server starts.
    teacher.wait_for_function("window.jupyterapp?.shell.currentWidget")
    script = "tensorkata teach hub --course tensors; tensorkata lab; tensorkata teach lab --course tensors"
    teacher.evaluate(IN_A_TERMINAL, f"(PATH={hub.bin}; {script}) > said.tmp 2>&1; mv said.tmp said.txt\n")
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not (hub.home("teacher") / "said.txt").exists() and time.monotonic() < deadline:
        teacher.wait_for_timeout(200)
    said = (hub.home("teacher") / "said.txt").read_text()
    assert "seen on the hub: 2" in said and "All is ready" in said
    assert "/user/teacher/lab/tree/tensorkata-workspace/00_start.md" in said
    assert teacher.locator(".tkh-start").count() == 0

    # The desk runs on the hub, and a mark reaches its student at the next run.
    teacher.goto(hub.url + re.search(r"/user/teacher/\S+desk\.ipynb", said)[0])
    expect(teacher.locator(".tkd-desk:focus .tkd-writers")).to_contain_text("Образцов")
    teacher.keyboard.press("1")
    expect(teacher.locator(".tkd-side .tkd-saving")).to_have_attribute("data-state", "saved")
    keep(teacher, "hub-desk")
    teach(hub, "sync").succeeded()
    expect(row(ivan)).to_contain_text("16 / 18")
    teacher.goto(hub.url + teacher.locator(".tkd-head a").get_attribute("href"))
    expect(teacher.locator("#main-table")).to_contain_text(LESSON)
    keep(teacher, "hub-formgrader")
