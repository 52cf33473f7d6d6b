"""Packages from npm, unpacked for a test."""

import shutil
import subprocess
import tarfile

from support.peers import skip_outside_ci


def unpack(package, folder):
    if not (npm := shutil.which("npm")):
        skip_outside_ci("there is no npm on PATH")
    subprocess.run([npm, "pack", "--silent", package], cwd=folder, check=True)
    with tarfile.open(next(folder.glob("*.tgz"))) as archive:
        archive.extractall(folder, filter="data")
    return folder / "package"
