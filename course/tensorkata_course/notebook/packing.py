"""Pack installed pure-Python packages as wheels, with no download or build tool. Equal files give equal bytes."""

import hashlib
import io
import tomllib
import zipfile
from base64 import urlsafe_b64encode
from csv import writer
from importlib.metadata import distributions
from importlib.util import find_spec
from pathlib import Path

OUR_MODULES = ["tensorkata", "tensorkata_grader", "tensorkata_course"]
# psygnal has compiled copies of its modules beside their sources.
LEFT_OUT = {".pyc", ".so", ".pyd", ".po"}
WHEEL = "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n"

Members = dict[str, bytes]


def version_of(name: str) -> str:
    for installed in distributions(name=name):
        return installed.version
    # A checkout that is only on the path.
    project = tomllib.loads((Path(__file__).parents[3] / "pyproject.toml").read_text(encoding="utf-8"))
    return str(project["project"]["version"])


def files_of(modules: list[str], prefix: str = "") -> Members:
    """Without hidden files and folders, which editors and file managers leave."""
    members = {}
    for module in modules:
        spec = find_spec(module)
        assert spec and spec.origin
        root = Path(spec.origin).parent if spec.submodule_search_locations else Path(spec.origin)
        for path in (root, *root.rglob("*")):
            name = path.relative_to(root.parent).as_posix()
            if path.suffix not in LEFT_OUT and "/." not in name and "/__pycache__/" not in name and path.is_file():
                members[prefix + name] = path.read_bytes()
    return members


def licences_of(name: str, folder: str) -> Members:
    installed = next(iter(distributions(name=name)), None)
    files = installed and installed.files
    return {
        f"{folder}/{file.name}": file.read_binary()
        for file in files or []
        if file.parts[0].endswith(".dist-info") and file.name.startswith("LICENSE")
    }


def fingerprint(members: Members) -> bytes:
    """Their wheel ends in this, so whether a file is that wheel can be told without packing it."""
    digests = sorted((name, hashlib.sha256(content).hexdigest()) for name, content in members.items())
    return hashlib.sha256(ascii(digests).encode()).hexdigest().encode()


def pack_wheel(name: str, members: Members) -> bytes:
    """It declares no dependencies, so that pip would replace nothing either."""
    version = version_of(name)
    about = f"{name.replace('-', '_')}-{version}.dist-info"
    files = dict(sorted(members.items()))
    files[f"{about}/METADATA"] = f"Metadata-Version: 2.1\nName: {name}\nVersion: {version}\n".encode()
    files[f"{about}/WHEEL"] = WHEEL.encode()
    files[f"{about}/RECORD"] = _record(files, f"{about}/RECORD")
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as wheel:
        wheel.comment = fingerprint(members)
        for path, content in files.items():
            entry = zipfile.ZipInfo(path)
            entry.create_system, entry.external_attr = 3, 0o100644 << 16  # a plain Unix file, on every platform
            wheel.writestr(entry, content, zipfile.ZIP_DEFLATED)
    return packed.getvalue()


def _record(files: Members, own_name: str) -> bytes:
    text = io.StringIO()
    table = writer(text, lineterminator="\n")
    for path, content in files.items():
        digest = urlsafe_b64encode(hashlib.sha256(content).digest()).rstrip(b"=").decode()
        table.writerow([path, f"sha256={digest}", len(content)])
    table.writerow([own_name, "", ""])
    return text.getvalue().encode()
