"""A real JupyterLab, started by our own command on loopback, and a browser page that drives it."""

import os
import secrets
import socket
import subprocess
import sys
import time
import urllib.request
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from playwright.sync_api import Page, expect

PATIENCE_SECONDS = 90


def keep(page, name):
    """Set SCREENSHOTS to a folder to look at what the tests see."""
    if folder := os.environ.get("SCREENSHOTS"):
        page.screenshot(path=Path(folder) / f"{name}.png")


@dataclass
class Server:
    url: str
    token: str
    log: Path

    def address(self, path=""):
        return f"{self.url}/{path}?token={self.token}"


@contextmanager
def running(arguments, scratch, *, python=sys.executable, env=os.environ, **process_options):
    """Run `tensorkata ARGUMENTS`, a command that starts JupyterLab, with its settings and log in `scratch`."""
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    scratch.mkdir(parents=True, exist_ok=True)
    server = Server(f"http://127.0.0.1:{port}", secrets.token_hex(8), scratch / "lab.log")
    private = {name: str(scratch / name) for name in ("JUPYTER_CONFIG_DIR", "JUPYTER_RUNTIME_DIR", "IPYTHONDIR")}
    options = ["--no-browser", "--ip=127.0.0.1", f"--port={port}", "--ServerApp.port_retries=0"]
    options += ["--expose-app-in-browser", "--JupyterNotebookApp.expose_app_in_browser=True"]
    with server.log.open("wb") as log:
        process = subprocess.Popen(
            [python, "-m", "tensorkata_course", *map(str, arguments), *options],
            env=env | private | {"JUPYTER_TOKEN": server.token},
            stdin=subprocess.DEVNULL,
            stdout=log,
            stderr=log,
            **process_options,
        )
    try:
        _wait_until_up(server, process)
        yield server
    finally:
        process.terminate()
        try:
            process.wait(20)
        except subprocess.TimeoutExpired:
            process.kill()


def _wait_until_up(server, process):
    direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    deadline = time.monotonic() + PATIENCE_SECONDS
    while process.poll() is None and time.monotonic() < deadline:
        try:
            direct.open(server.address("api/status"), timeout=5).close()
            return
        except OSError:
            time.sleep(0.2)
    raise AssertionError(f"JupyterLab did not start:\n{server.log.read_text(errors='replace')}")


class Notebook:
    """The notebook in front, with its cells addressed by id."""

    def __init__(self, page: Page, *, needs_kernel=True):
        self.page = page
        is_ready = "sessionContext?.session?.kernel?.status === 'idle'" if needs_kernel else "context?.isReady"
        page.wait_for_function(f"() => window.jupyterapp?.shell.currentWidget?.{is_ready}")

    @classmethod
    def open(cls, page, server, path):
        page.goto(server.address(f"lab/tree/{path}") + "&reset")
        page.wait_for_function("path => window.jupyterapp?.shell.currentWidget?.context?.path === path", arg=path)
        return cls(page)

    def cell(self, cell_id):
        """Scroll to a cell, select it and return its locator."""
        self.page.evaluate(
            """async id => {
                const notebook = window.jupyterapp.shell.currentWidget.content;
                const at = notebook.widgets.findIndex(cell => cell.model.id === id);
                if (at < 0) throw new Error(`no cell ${id}`);
                notebook.activeCellIndex = at;
                notebook.widgets[at].node.dataset.cellId = id;
                await notebook.scrollToItem(at, "center");
            }""",
            cell_id,
        )
        return self.page.locator(f'.jp-NotebookPanel:not(.lm-mod-hidden) [data-cell-id="{cell_id}"]')

    def run(self, cell_id):
        """Run a cell to its end and return the locator of its output."""
        cell = self.cell(cell_id)
        self.command("notebook:run-cell")
        return cell.locator(".jp-OutputArea").first

    def type(self, cell_id, source):
        editor = self.cell(cell_id).locator(".cm-content")
        editor.click()
        self.page.keyboard.press("ControlOrMeta+a")
        # As a paste. Playwright's own way types key by key in Firefox, and the editor then indents each line again.
        paste = "text => window.jupyterapp.shell.currentWidget.content.activeCell.editor.replaceSelection(text)"
        self.page.evaluate(paste, source)
        expect(editor).to_contain_text(source.strip().splitlines()[-1].strip())

    def sources(self):
        """The text of each cell, by id and in order."""
        cells = self.page.evaluate("window.jupyterapp.shell.currentWidget.content.model.toJSON().cells")
        return {cell["id"]: cell["source"] for cell in cells}

    def wait_until_saved(self):
        self.page.wait_for_function("!window.jupyterapp.shell.currentWidget.context.model.dirty")

    def restart_kernel(self):
        self.page.evaluate(
            "async () => { await window.jupyterapp.shell.currentWidget.sessionContext.restartKernel(); }"
        )

    def command(self, name, **arguments):
        self.page.evaluate(
            "async ([name, args]) => { await window.jupyterapp.commands.execute(name, args); }", [name, arguments]
        )
