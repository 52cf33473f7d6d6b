"""A program that runs notebooks' cells in IPython, which starts faster than a kernel. JSON goes in and comes out."""

import io
import json
import sys
import tempfile
from contextlib import redirect_stderr, redirect_stdout

from IPython.core.interactiveshell import InteractiveShell
from traitlets.config import Config


def run_cell(shell, code):
    output = io.StringIO()
    with redirect_stdout(output), redirect_stderr(output):
        result = shell.run_cell(code, store_history=True)
    error = result.error_before_exec or result.error_in_exec
    return {
        "error": type(error).__name__ if error else None,
        "mistake": getattr(error, "mistake", None),
        "output": output.getvalue(),
    }


def main(ipython_folder):
    config = Config()
    config.HistoryManager.enabled = False
    config.InteractiveShell.colors = "nocolor"
    config.InteractiveShell.xmode = "Plain"
    config.InteractiveShell.display_page = True  # `??` prints, where it would open a pager
    shell = InteractiveShell.instance(config=config, ipython_dir=ipython_folder)
    results = {}
    for name, cells in json.load(sys.stdin).items():
        shell.reset()
        results[name] = {cell: run_cell(shell, code) for cell, code in cells.items()}
    print(json.dumps(results))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        main(folder)
