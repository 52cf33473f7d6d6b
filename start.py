"""`python start.py` opens the course and `python start.py test` tests it. Other arguments go to `tensorkata`."""

import os
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
ENVIRONMENT = ROOT / ".venv"
PYTHON = ENVIRONMENT / ("Scripts/python.exe" if os.name == "nt" else "bin/python")


def install(extras: str) -> None:
    """Install once, and again when the dependencies change or the folder has moved."""
    stamp, wanted = ENVIRONMENT / f"installed{extras}", os.fsencode(ROOT) + (ROOT / "pyproject.toml").read_bytes()
    if stamp.exists() and stamp.read_bytes() == wanted:
        return
    print(f"Installing tensorkata into {ENVIRONMENT.name}. This takes a few minutes, once.", flush=True)
    venv.create(ENVIRONMENT, with_pip=True, symlinks=os.name != "nt")
    if subprocess.call([PYTHON, "-m", "pip", "install", "--quiet", "--editable", f".{extras}"], cwd=ROOT):
        sys.exit("The installation failed; pip says why above. Run this command again to retry.")
    stamp.write_bytes(wanted)


def main(arguments: list[str]) -> None:
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit("tensorkata needs Python 3.11 or newer.")
    if arguments[:1] == ["test"]:
        install("[test]")
        os.chdir(ROOT)
        os.environ.setdefault("OMP_NUM_THREADS", "1")  # the tests' own processes already use every core
        command = ["pytest", "--numprocesses=auto", "--dist=loadscope", *arguments[1:]]
    else:
        install("")
        opens_lab = not arguments or (arguments[0].startswith("-") and arguments[0] != "--help")
        command = ["tensorkata_course", *(["lab"] if opens_lab else []), *arguments]
    command = [str(PYTHON), "-P", "-m", *command]
    os.environ["TENSORKATA_COMMAND"] = "python start.py"
    if os.name == "nt":  # its exec returns to the prompt at once
        sys.exit(subprocess.call(command))
    os.execv(PYTHON, command)


if __name__ == "__main__":
    main(sys.argv[1:])
