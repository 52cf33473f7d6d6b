"""Notebooks that are right under Restart and Run All, however roundabout, and a real kernel to tell."""

import os
import re
import tempfile
from contextlib import contextmanager
from pathlib import Path

from jupyter_client.manager import start_new_kernel

from support.submissions import cell, handed_out

_, *_BLOCKS = Path(__file__).with_suffix(".txt").read_text(encoding="utf-8").split("\n==== ")
WAYS = dict(block.rstrip().split("\n", 1) for block in _BLOCKS)


def awkward(lesson, ways, wrong=()):
    """`ways` has a key of `WAYS` for some exercises. Those in `wrong` carry a wrong answer along that way."""
    notebook = handed_out(lesson)
    cells = notebook["cells"]
    for number, name in enumerate(lesson.exercise_ids):
        if name not in ways:
            continue
        source = lesson.cell(name).solved.replace(name, "THING")
        if name in wrong:
            source = "def THING(*args):\n    return 'wrong'" if source.startswith("def") else "THING = 'wrong'"
        text = WAYS[ways[name]].replace("SOURCE", source).replace("THING", "OWNthing").replace("NAME", name)
        above, _, rest = text.replace("OWN", f"own{number}_").partition("\n>>>\n")
        answer, _, rest = rest.partition("\nCHECK")
        check, _, below = rest.partition("\n")
        at = cells.index(cell(notebook, name))
        cells[at + 1]["source"] = check.strip() or cells[at + 1]["source"]
        cells[at : at + 2] = [*_own(above, f"above-{number}"), *cells[at : at + 2], *_own(below, f"below-{number}")]
        count = sum(item["cell_type"] == "code" for item in cells[: cells.index(cell(notebook, name))])
        cell(notebook, name)["source"] = answer.replace("COUNT", str(count))
    return notebook


def _own(text, prefix):
    sources = text.split("\n---\n") if text else []
    blank = {"cell_type": "code", "execution_count": None, "outputs": []}
    return [blank | {"id": f"{prefix}-{at}", "metadata": {}, "source": code} for at, code in enumerate(sources)]


# Starting a kernel takes longer than running a notebook. This is as much of a restart as these notebooks can tell.
RESTART = """\
import os, sys, numpy
for name in [name for name in sys.modules if name.startswith("own")]:
    del sys.modules[name]
for name in [name for name in vars(numpy) if name.startswith("own")]:
    delattr(numpy, name)
os.chdir({folder!r})
sys.path_importer_cache.clear()
get_ipython().reset()
"""


@contextmanager
def kernel(home):
    """Gives a function that runs a notebook's cells. It returns the ids of those that raised, and what passed."""
    environment = {"IPYTHONDIR": str(home), "JUPYTER_RUNTIME_DIR": str(home)}
    manager, client = start_new_kernel(env=os.environ | environment, extra_arguments=["--HistoryManager.enabled=False"])

    def run_all(notebook):
        shown, raised = [], set()
        client.execute_interactive(RESTART.format(folder=tempfile.mkdtemp(dir=home)), silent=True, timeout=60)
        for item in notebook["cells"]:
            if item["cell_type"] == "code" and item["source"].strip():
                options = {"allow_stdin": False, "stop_on_error": False, "output_hook": shown.append, "timeout": 120}
                if client.execute_interactive(item["source"], **options)["content"]["status"] != "ok":
                    raised.add(item.get("id"))
        texts = (message["content"].get("data", {}).get("text/plain", "") for message in shown)
        return raised, {found[1] for text in texts if (found := re.match(r"✓ (\w+)", text))}

    try:
        yield run_all
    finally:
        client.stop_channels()
        manager.shutdown_kernel(now=True)
