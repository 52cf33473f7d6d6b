"""Record a release into `releases/VERSION`. Run it in `tests/`, with the Python of that release's environment."""

import argparse
import io
import json
import re
import shutil
import socket
import sys
import tarfile
import tempfile
from importlib.metadata import version
from pathlib import Path

import tensorkata
from promises.offered import commands, lessons, names, notebooks
from promises.release import ARCHIVE, RELEASES, Release
from promises.stored import classroom, handout, lesson, pickles, workspace

STORED = {"workspace": workspace, "class": classroom, "lesson": lesson, "handout": handout, "pickles": pickles}
LINE_LENGTH = 120


def record(checkout, release, scratch):
    def empty_folder():
        return Path(tempfile.mkdtemp(dir=scratch))

    def save(subject, value):
        (release.folder / f"{subject}.json").write_text(readable(value) + "\n", encoding="utf-8")

    save("names", names.public_names())
    save("commands", commands.commands())
    save("exit_codes", commands.exit_codes_of_slips(empty_folder()))
    save("lessons", lessons.lessons(empty_folder()))
    save("notebooks", notebooks.freeze(checkout, empty_folder()))

    made = empty_folder()
    for name, thing in STORED.items():
        thing.make(made / name)
    pack(made, release.folder / ARCHIVE, private=[scratch, checkout, sys.prefix, Path.home(), socket.gethostname()])
    shutil.rmtree(made)
    for name, thing in STORED.items():
        save(name, thing.observe(release.unpack(name, empty_folder())))


def pack(folder, path, private):
    """With no owner or date, and no word of the machine that it was made on."""
    with tarfile.open(path, "w:xz") as archive:
        for file in sorted(folder.rglob("*")):
            if file.is_file() and "__pycache__" not in file.parts:
                content = file.read_bytes()
                if found := [word for word in private if mentions(content, str(word))]:
                    sys.exit(f"{file.relative_to(folder)} mentions {found[0]}.")
                member = tarfile.TarInfo(file.relative_to(folder).as_posix())
                member.size = len(content)
                archive.addfile(member, io.BytesIO(content))


def mentions(content, word):
    """Not inside base64, where a short host name turns up by chance."""
    start = "" if Path(word).is_absolute() else r"(?<![\w+/])"
    return re.search(rf"{start}{re.escape(word)}(?![\w+])".encode(), content) is not None


def readable(value, depth=0):
    """JSON in which whatever fits on a line stays on one."""
    line = json.dumps(value, ensure_ascii=False)
    if not isinstance(value, dict | list) or depth + len(line) <= LINE_LENGTH:
        return line
    if isinstance(value, dict):
        items = [f"{readable(key)}: {readable(item, depth + 1)}" for key, item in value.items()]
    else:
        items = [readable(item, depth + 1) for item in value]
    body = ",\n".join(" " * (depth + 1) + item for item in items)
    return f"{line[0]}\n{body}\n{' ' * depth}{line[-1]}"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("checkout", type=Path, help="of the release, for its notebooks/ and solutions/")
    checkout = parser.parse_args().checkout.resolve()
    if not Path(tensorkata.__file__).resolve().is_relative_to(checkout):
        sys.exit(f"This Python has another tensorkata than that of {checkout}.")
    target = RELEASES / version("tensorkata")
    if target.exists():
        sys.exit(f"{target} is recorded already. To record it afresh, delete it first.")
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name).resolve()
        draft = Release(scratch / "release")
        draft.folder.mkdir()
        record(checkout, draft, scratch)
        shutil.copytree(draft.folder, target)
    print(f"Recorded {target}.")


if __name__ == "__main__":
    main()
