"""Pack installed pure-Python packages as wheels for the browser.

Taking what is installed needs no download, and keeps each widget's Python in step with its JavaScript.
"""

import hashlib
import json
import zipfile
from collections.abc import Iterator
from dataclasses import dataclass, field
from importlib.metadata import distribution
from importlib.util import find_spec
from pathlib import Path
from typing import Any

# psygnal has compiled copies of its modules beside their sources.
LEFT_OUT = {".pyc", ".so", ".pyd", ".po"}
WHEEL = "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n"
KERNEL_EXTENSIONS = [f"tensorkata_course.site.{name}" for name in ("in_kernel", "no_installs", "runaway")]
IPYTHON_CONFIG = {"InteractiveShellApp": {"extensions": KERNEL_EXTENSIONS}}


@dataclass(frozen=True)
class Package:
    """`depends` is what it imports in the browser, which is far less than it asks for elsewhere."""

    name: str
    imports: list[str]
    depends: list[str] = field(default_factory=list)
    data: dict[str, str] = field(default_factory=dict)


PACKAGES = [
    Package(
        "tensorkata",
        ["tensorkata", "tensorkata_grader", "tensorkata_course"],
        ["numpy", "anywidget", "fsrs", "markdown-it-py"],
        {"etc/ipython/ipython_config.json": json.dumps(IPYTHON_CONFIG)},
    ),
    Package("anywidget", ["anywidget"], ["ipywidgets", "psygnal", "typing-extensions"]),
    Package("ipywidgets", ["ipywidgets"], ["comm", "ipython", "traitlets"]),
    Package("psygnal", ["psygnal"]),
    Package("fsrs", ["fsrs"], ["typing-extensions"]),
    Package("comm", ["comm"]),
    Package("markdown-it-py", ["markdown_it"], ["mdurl"]),
    Package("mdurl", ["mdurl"]),
]


def write_wheel(package: Package, folder: Path) -> dict[str, Any]:
    """Returns its entry for Pyodide's lock file."""
    version = distribution(package.name).version
    stem = f"{package.name.replace('-', '_')}-{version}"
    path = folder / f"{stem}-py3-none-any.whl"
    with zipfile.ZipFile(path, "w") as wheel:
        for name, content in _members(package, stem, version):
            wheel.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED)
    checksum = hashlib.sha256(path.read_bytes()).hexdigest()
    # As a build tag, so that a browser's cache never stands in for a newer wheel of the same version.
    path = path.rename(folder / f"{stem}-0{checksum[:8]}-py3-none-any.whl")
    return {
        "name": package.name,
        "version": version,
        "file_name": path.name,
        "sha256": checksum,
        "imports": package.imports,
        "depends": package.depends,
        "install_dir": "site",
        "package_type": "package",
    }


def _members(package: Package, stem: str, version: str) -> Iterator[tuple[str, str | bytes]]:
    for module in package.imports:
        spec = find_spec(module)
        assert spec and spec.origin
        root = Path(spec.origin).parent
        for path in sorted(root.rglob("*")):
            if path.is_file() and path.suffix not in LEFT_OUT:
                yield path.relative_to(root.parent).as_posix(), path.read_bytes()
    for name, content in package.data.items():
        yield f"{stem}.data/data/{name}", content
    for file in distribution(package.name).files or []:
        if file.parts[0].endswith(".dist-info") and file.name.startswith("LICENSE"):
            yield f"{stem}.dist-info/licenses/{file.name}", file.read_binary()
    yield f"{stem}.dist-info/METADATA", f"Metadata-Version: 2.1\nName: {package.name}\nVersion: {version}\n"
    yield f"{stem}.dist-info/WHEEL", WHEEL
    yield f"{stem}.dist-info/RECORD", ""
