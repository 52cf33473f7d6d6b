"""The lines of the setup cell that deal with a kernel without tensorkata, such as Colab's.

They stand between two comments, and the second has their checksum. So in any edition and language they can be told
from a learner's lines, and taken out before a notebook is graded.
"""

import json
import re
from string import Template
from typing import Any

from tensorkata_course.language import _
from tensorkata_grader.intake import checksum

START, END = "# [tensorkata] ", "# [/tensorkata "
ADDRESS = re.compile(r'(?<=^_load_tensorkata\(address=)"[^"\\\n]*"(?=\)$)', re.MULTILINE)

# Python 3.6 must be able to parse this, to say that it is too old. pip is not used: a kernel may lack it or be
# forbidden it, and it refuses a wheel that a browser has renamed. `addsitedir` puts the folder last on the path.
INSTALLER = Template("""\
def _load_tensorkata(address):
    import atexit, glob, io, os, shutil, site, sys, tempfile, zipfile
    from importlib.util import find_spec

    def stop(*lines):
        message = "\\n".join(lines)
        if "get_ipython" in globals():
            get_ipython().set_custom_exc((ImportError, NameError), lambda *_, **__: print(message, file=sys.stderr))
        raise ImportError(message)

    if sys.platform == "emscripten" or os.environ.get("NBGRADER_EXECUTION") == "autograde":
        return
    if sys.version_info < (3, 11):
        stop($too_old.format(version=sys.version.split()[0]))
    if not find_spec("tensorkata_course"):
        from urllib.request import urlopen
        places = [".", "..", "/content", *("/kaggle/input" + "/*" * depth for depth in range(4))]
        files = {os.path.abspath(file) for place in places for file in glob.glob(place + "/*tensorkata*.whl*")}
        faults, folder = [], tempfile.mkdtemp(prefix="tensorkata-")
        atexit.register(shutil.rmtree, folder, ignore_errors=True)
        for source in filter(None, [address, *sorted(files, key=lambda file: -os.lstat(file).st_mtime)]):
            try:
                with urlopen(source, timeout=30) if source == address else open(source, "rb") as file:
                    wheel = zipfile.ZipFile(io.BytesIO(file.read(50_000_000)))
                if "tensorkata_course/__init__.py" not in wheel.namelist() or wheel.testzip():
                    raise zipfile.BadZipFile
                wheel.extractall(folder)
                site.addsitedir(folder)
                print($loaded.format(source=source))
                break
            except OSError as error:
                faults.append($unreadable.format(source=source, error=error))
            except Exception:
                faults.append($damaged.format(source=source))
        else:
            stop(*faults, $missing.format(folder=os.getcwd()))
    for module, name in (("numpy", "numpy"), ("markdown_it", "markdown-it-py")):
        if not find_spec(module):
            stop($lacking.format(name=name))
    if __import__("numpy").__version__.startswith("1."):
        stop($old_numpy)

_load_tensorkata(address="")
""")
NOTICE = Template("""\
try:
    __import__("tensorkata_course")
except ModuleNotFoundError:
    raise ImportError($missing) from None
""")


def installer(address: str = "") -> str:
    """For a handout. It takes tensorkata's wheel from `address`, or else from a file near the notebook."""
    if address:
        missing = _(
            "tensorkata is not installed here. Check your connection (on Kaggle, turn Internet on), or get the file "
            "tensorkata-….whl from your instructor and put it in {folder}. Then run the first code cell again."
        )
    else:
        missing = _(
            "tensorkata is not installed here. Get the file tensorkata-….whl from your instructor and put it in "
            "{folder} (on Colab, upload it in the Files panel; on Kaggle, add it as an input). Then run the first "
            "code cell again."
        )
    code = _filled(
        INSTALLER,
        missing=missing,
        too_old=_("tensorkata needs Python 3.11 or newer, and this kernel has {version}. Choose another kernel."),
        lacking=_(
            "This kernel lacks {name}. Run `%pip install {name}` in a new cell, or choose another kernel. "
            "Then run the first code cell again."
        ),
        old_numpy=_(
            "tensorkata needs NumPy 2, and this kernel has NumPy 1. Choose another kernel, or run "
            "`%pip install --upgrade numpy` in a new cell and restart the kernel."
        ),
        loaded=_("tensorkata was loaded from {source}."),
        unreadable=_("Cannot read {source}: {error}"),
        damaged=_("{source} is not tensorkata's wheel, or its download was cut short."),
    )
    title = _("Loads the course where it is not installed, as on Colab. You need not read this part.")
    return with_address(_marked(title, code), address)


def notice() -> str:
    """For one who studies alone, and so has been given no wheel."""
    missing = _(
        "tensorkata is not installed in this kernel. In the course's folder, run `python start.py`. "
        "For Colab, Kaggle or VS Code, see docs/colab.md there."
    )
    return _marked(_("Says what to do if the course is not installed."), _filled(NOTICE, missing=missing))


def _filled(code: Template, **messages: str) -> str:
    return code.substitute({name: json.dumps(text, ensure_ascii=False) for name, text in messages.items()})


def _marked(title: str, code: str) -> str:
    lines = f"{START}{title}\n{code}"
    return lines + _last_line(lines) + "\n\n"


def _last_line(lines: str) -> str:
    return f"{END}{int(checksum(with_address(lines, '')), 16)}]"


def without_installer(source: str) -> str:
    """If anything in it but the address was changed, it stays: it may hold a learner's work."""
    above, start, rest = source.partition(START)
    code, end, below = rest.partition(END)
    last, _newline, below = below.partition("\n")
    if end and end + last.rstrip() == _last_line(start + code):
        return above + below.removeprefix("\n")
    return source


def address_in(source: str) -> str:
    found = ADDRESS.search(source)
    return found[0][1:-1] if found else ""


def with_address(source: str, address: str) -> str:
    return ADDRESS.sub(lambda _old: json.dumps(address, ensure_ascii=False), source)


def show_errors_again(shell: Any) -> None:
    """An installer that failed has put its message in the place of these errors."""
    if shell.custom_exceptions == (ImportError, NameError):
        shell.set_custom_exc((), None)
