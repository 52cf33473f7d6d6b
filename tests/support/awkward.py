"""Notebooks that are right under Restart and Run All, however roundabout, and a real kernel to tell."""

import os
import re
import tempfile
from contextlib import contextmanager

from jupyter_client.manager import start_new_kernel

from support.submissions import cell, handed_out

# Each is a way from a value or function, SOURCE, which defines THING, to the answer NAME.
# "---" ends a cell, ">>>" starts the answer's own, and CHECK is the handed-out check. OWN is a prefix for fresh names.
WAYS = {
    "an alias": "SOURCE\nOWNbox = [None]\n---\nOWNsame = OWNbox\n---\nOWNsame[0] = THING\n>>>\nNAME = OWNbox[0]",
    "a view": "SOURCE\nOWNw = tk.zeros(2, 3)\n---\nOWNa = OWNw.reshape(6); OWNa[0] = 1\n"
    ">>>\nNAME = [None, THING][int(OWNw.tolist()[0][0])]",
    "a class attribute": "SOURCE\nclass OWNC:\n    items = []\n---\nOWNC.items.append(THING)\n>>>\nNAME = OWNC.items[0]",
    "a function attribute": "SOURCE\ndef OWNf(kept=[]):\n    return kept\n---\nOWNf().append(THING)\n>>>\nNAME = OWNf()[0]",
    "a registering decorator": "SOURCE\nOWNall = {}\ndef OWNadd(f):\n    OWNall[f.__name__] = f\n"
    "---\n@OWNadd\ndef OWNget():\n    return THING\n>>>\nNAME = OWNall['OWNget']()",
    "eval": "SOURCE\n>>>\nNAME = eval('THING')",
    "exec": "SOURCE\n>>>\nexec('NAME = THING')",
    "globals": "SOURCE\n>>>\nglobals()['NAME'] = THING",
    "the main module": "SOURCE\n>>>\nimport __main__\nif __name__ == '__main__':\n    NAME = __main__.THING",
    "a patched library": "SOURCE\n---\nimport numpy\nnumpy.OWNthing = THING\n>>>\nNAME = np.OWNthing",
    "the last output": "SOURCE\n[THING]\n>>>\nNAME = _[0]",
    "the output before": "SOURCE\n[THING]\n---\n7\n---\n8;\n>>>\nNAME = __[0]",
    "a numbered output": "SOURCE\nOWNn = len(In) - 1\n[THING]\n>>>\nNAME = Out[OWNn][0] if OWNn == COUNT else None",
    "an earlier input": "SOURCE\n---\nOWNagain = THING\n---\ndel OWNagain\n>>>\nexec(In[-3])\nNAME = OWNagain",
    "an earlier version": "SOURCE\nNAME = [THING]\n---\nOWNold = NAME\n>>>\nNAME = OWNold[0]",
    "a shadowed built-in": "SOURCE\n---\nmax = max([0, 1])\n>>>\nNAME = [None, THING][max]\nCHECK\ndel max",
    "its name reused later": "SOURCE\n>>>\nNAME = THING\nCHECK\nNAME = 'scratch'",
    "names deleted later": "SOURCE\n>>>\nNAME = THING\nCHECK\ndel NAME\n%xdel THING",
    "a file appended to": "%%writefile OWNm.py\nSOURCE\n---\n%%writefile -a OWNm.py\n\nlate = THING\n"
    ">>>\nfrom OWNm import late as NAME",
    "a module reloaded": "%%writefile OWNm.py\nTHING = 0\n---\nimport OWNm\n---\n%%writefile OWNm.py\nSOURCE\n"
    ">>>\nimport importlib\nNAME = importlib.reload(OWNm).THING",
    "%run": "%%writefile OWNm.py\nSOURCE\nNAME = THING\n>>>\n%run OWNm.py",
    "%cd": "import os\nos.mkdir('OWNd')\n%cd OWNd\n---\n%%writefile OWNm.py\nSOURCE\n"
    ">>>\nfrom OWNm import THING as NAME\n%cd -",
    "%env": "SOURCE\n%env OWNv=1\n>>>\nimport os\nNAME = [None, THING][int(os.environ['OWNv'])]",
    "%store": "SOURCE\nOWNat = 1\n%store OWNat\ndel OWNat\n>>>\n%store -r OWNat\nNAME = [None, THING][OWNat]",
    "%reset_selective": "SOURCE\nOWNgone = 0\n%reset_selective -f OWNgone\n"
    ">>>\nNAME = None if 'OWNgone' in dir() else THING",
    "%time": "SOURCE\n>>>\nNAME = %time THING",
    "%timeit": "SOURCE\nOWNl = []\nOWNt = %timeit -o -n3 -r2 OWNl.append(THING)\n>>>\nNAME = OWNl[OWNt.loops + 2]",
    "%%capture": "%%capture OWNout\nSOURCE\nprint(1)\n>>>\nNAME = [None, THING][int(OWNout.stdout)]",
    "magics that do little": "%load_ext autoreload\n%autosave 60\nlen?\n!echo\n%precision 3\nSOURCE\n[THING]\n"
    ">>>\nNAME = _[0]",
    "await": "import asyncio\nSOURCE\nasync def OWNget():\n    return THING\nOWNtask = asyncio.ensure_future(OWNget())\n"
    ">>>\nNAME = await OWNtask",
    "a thread": "SOURCE\nimport threading\nOWNt = threading.Thread(target=lambda: globals().update(NAME=THING))\n"
    ">>>\nOWNt.start()\nOWNt.join()",
    "its own source": "SOURCE\ndef OWNf():\n    return THING\n>>>\nimport inspect\n"
    "NAME = eval(inspect.getsource(OWNf).split()[-1])",
    "a pickle": "SOURCE\nimport pickle\nwith open('OWNp', 'wb') as OWNf:\n    pickle.dump(THING, OWNf)\n"
    ">>>\nNAME = pickle.loads(open('OWNp', 'rb').read())",
    "a seed": "SOURCE\nnp.random.seed(1)\n---\nnp.random.rand()\n>>>\nNAME = [None, THING][np.random.rand() > 0.7]",
    "a cell cut short": "SOURCE\nOWNv = THING\n---\nimport sys\nsys.exit()\nOWNv = 0\n---\ninput()\nOWNv = 0\n"
    "---\nimport no_such_module\nOWNv = 0\n>>>\nNAME = OWNv",
    "an explorer's value": "SOURCE\nOWNe = explore.layout(tk.ones(2))\n"
    ">>>\nNAME = THING if type(OWNe).__name__ == 'LayoutExplorer' else None",
    "a failed check that raises": "SOURCE\nOWNv = THING\n---\ncheck('NAME', 'guess')\nOWNv = 0\n>>>\nNAME = OWNv",
    "a failed check that is caught": "SOURCE\n>>>\ntry:\n    check('NAME', 'guess')\nexcept AssertionError:\n"
    "    NAME = THING",
    "a check of another name": "SOURCE\n>>>\npass\nCHECK check('NAME', THING)",
    "a check run again": "SOURCE\n>>>\nNAME = 'first try'\nCHECK\nNAME = eval('THING')\n---\ncheck('NAME', NAME)\n"
    "---\nNAME = 'scratch'",
}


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
