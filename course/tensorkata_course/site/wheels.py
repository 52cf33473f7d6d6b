"""Pack installed pure-Python packages as wheels for the browser.

Taking what is installed needs no download, and keeps each widget's Python in step with its JavaScript.
"""

import hashlib
import json
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from tensorkata_course.notebook.packing import OUR_MODULES, files_of, licences_of, pack_wheel, version_of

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
        OUR_MODULES,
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
    version = version_of(package.name)
    stem = f"{package.name.replace('-', '_')}-{version}"
    members = files_of(package.imports) | licences_of(package.name, f"{stem}.dist-info/licenses")
    members |= {f"{stem}.data/data/{name}": text.encode() for name, text in package.data.items()}
    content = pack_wheel(package.name, members)
    checksum = hashlib.sha256(content).hexdigest()
    # As a build tag, so that a browser's cache never stands in for a newer wheel of the same version.
    path = folder / f"{stem}-0{checksum[:8]}-py3-none-any.whl"
    path.write_bytes(content)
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
