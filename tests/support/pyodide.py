"""A Pyodide distribution put together from npm and PyPI, for machines that reach package registries and no more."""

import hashlib
import json
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

from jupyterlite_pyodide_kernel.constants import PYODIDE_PYTHON_VERSION, PYODIDE_VERSION
from packaging.utils import parse_wheel_filename

from support.npm import unpack
from tensorkata_course.site.runtime import LOCK, needed_packages


def assemble(folder):
    """npm has the interpreter and the lock file, but none of the wheels that it lists."""
    distribution = unpack(f"pyodide@{PYODIDE_VERSION}", folder)
    lock = json.loads((distribution / LOCK).read_bytes())
    packages = needed_packages(lock["packages"])
    # PyPI has NumPy for this platform only in releases newer than Pyodide's own.
    pinned = [f"{name}=={entry['version']}" for name, entry in packages.items() if name != "numpy"]
    platform = f"pyemscripten_{lock['info']['abi_version']}_wasm32"
    download = [sys.executable, "-m", "pip", "download", "--quiet", "--no-deps", "--pre", "--only-binary=:all:"]
    download += [f"--platform={platform}", f"--python-version={PYODIDE_PYTHON_VERSION}", f"--dest={distribution}"]
    with ThreadPoolExecutor() as pool:
        list(pool.map(lambda names: subprocess.run([*download, *names], check=True), [["numpy"], pinned]))
    for wheel in distribution.glob("*.whl"):
        name, version, _build, _tags = parse_wheel_filename(wheel.name)
        checksum = hashlib.sha256(wheel.read_bytes()).hexdigest()
        packages[name].update(file_name=wheel.name, version=str(version), sha256=checksum)
    (distribution / LOCK).write_text(json.dumps(lock), encoding="utf-8")
    return distribution
