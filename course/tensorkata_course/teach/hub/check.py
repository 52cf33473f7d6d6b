"""`teach hub`: set a class up for a hub, and say what stands in its way."""

import os
import stat
import subprocess
import sys
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

from tensorkata_course.errors import UserError
from tensorkata_course.files import remove
from tensorkata_course.grading.batch import isolation_notice
from tensorkata_course.hub.exchange import CONFIG_VARIABLE, Exchange
from tensorkata_course.language import _
from tensorkata_course.teach.classroom import Classroom
from tensorkata_course.teach.hub.accounts import Account, find_accounts
from tensorkata_course.teach.hub.folders import ENTER, READ, closed_part, prepare, publish, shell
from tensorkata_course.teach.hub.outbound import post_notice
from tensorkata_course.teach.hub.settings import INSTALLED, HubSettings, config_files
from tensorkata_course.teach.lab import write_desk
from tensorkata_course.teach.roster import usable_id
from tensorkata_course.teach.summary import Summary

CONFIG_FOLDER = "hub"
# Prints a line for each package: its folder, or nothing if it is missing.
FIND_PACKAGES = """\
from importlib.util import find_spec
for name in ("tensorkata_course", "jupyterhub"):
    spec = find_spec(name)
    print(spec.submodule_search_locations[0] if spec else "")
"""


def set_up_hub(classroom: Classroom, changes: dict[str, Any]) -> Summary:
    """`changes` are fields of `HubSettings`. The others stay as they were."""
    folder = classroom.folder
    before = HubSettings.read(folder)
    settings = replace(before or HubSettings.of_nbgrader(folder), **changes)
    settings = replace(settings, exchange=os.path.realpath(Path(settings.exchange).expanduser()))
    if settings.course != usable_id(settings.course):
        message = _("nbgrader cannot use the name {name}. Try {other}.")
        raise UserError(message.format(name=repr(settings.course), other=usable_id(settings.course)))
    exchange = settings.exchange_of(folder)
    accounts = find_accounts(classroom.enrolment, exchange, settings.prefix)
    students = list(accounts.listed.values())
    mended = prepare(exchange, students)
    if before and before.exchange_of(folder).place != exchange.place:
        _leave(before.exchange_of(folder))
    settings.save(folder)
    post_notice(classroom, settings, exchange, accounts)
    config, files = folder.root / CONFIG_FOLDER, config_files(exchange)
    for name, content in files.items():
        publish(config / name, content)
    for path in config.glob("classes/*.json"):
        if path.stem != exchange.course:
            remove(path)
    write_desk(folder)

    faults = [
        *_class_folder_faults(folder.root, students),
        *accounts.faults,
        *_environment_faults(settings.python or sys.executable, students),
    ]
    headline = _("{course} uses the exchange {path}. Students with an account: {count}; seen on the hub: {seen}.")
    summary = Summary(
        headline.format(course=exchange.course, path=exchange.root, count=len(students), seen=len(accounts.keys))
    )
    summary.has_failed = bool(faults)
    summary.add(_("Mended"), *mended)
    summary.add(_("To mend"), *faults)
    summary.add(_("Warnings"), *_warnings(students))
    if steps := _steps_for_administrator(config, exchange, students):
        summary.blocks.append(steps)
    elif not faults:
        summary.notes.append(_("All is ready. `teach sync --release LESSON` hands out a lesson."))
    return summary


def _leave(old: Exchange) -> None:
    if any(old.outbound.glob("*/*")) or any(old.inbound.glob("[!.]*")):
        message = _(
            "Students use this class at {path}, and what they hand in there would no longer be collected. To move it "
            "all the same, run `teach sync`, delete that folder, and have {file} removed from the hub's configuration."
        )
        raise UserError(message.format(path=old.place, file=f"classes/{old.course}.json"))
    remove(old.notice_path)  # or students would see the class twice


def _class_folder_faults(root: Path, students: list[Account]) -> Iterator[str]:
    if root.stat().st_mode & stat.S_IRWXO or any(not closed_part(root, [one], ENTER) for one in students):
        message = _("Other users can enter the class folder, with its solutions and everyone's work. Run: {command}")
        yield message.format(command=shell("chmod", "go-rwx", root))


def _environment_faults(python: str, students: list[Account]) -> Iterator[str]:
    try:
        # With -s, so that what is installed for this user alone is not found.
        done = subprocess.run([python, "-s", "-c", FIND_PACKAGES], capture_output=True, text=True, timeout=60, cwd="/")
        ours, hub = done.stdout.splitlines()
    except (OSError, ValueError, subprocess.TimeoutExpired):
        yield _("{python} does not run as Python. Name that of the users' servers with --python.").format(python=python)
        return
    if not (ours and Path(ours, "hub", "server.py").is_file()):
        message = _("The users' Python, {python}, lacks tensorkata or has an older one. Install this one there.")
        yield message.format(python=python)
    elif barrier := closed_part(Path(ours, "hub", "server.py").resolve(), students, READ):
        message = _(
            "Students cannot import tensorkata, since {path} is closed to them. Install it in the environment of the "
            "users' servers, and name that environment's Python with --python."
        )
        yield message.format(path=barrier)
    if not hub:
        message = _(
            "{python} lacks jupyterhub, so the users' servers do not run on it. Name their Python with --python, or "
            "install the extra: tensorkata[jupyterhub]."
        )
        yield message.format(python=python)


def _warnings(students: list[Account]) -> Iterator[str]:
    open_homes = []
    for account in students:
        with suppress(OSError):
            if Path(account.home).stat().st_mode & stat.S_IXOTH:
                open_homes.append(account.user)
    if open_homes:
        message = _(
            "Other users can enter the home folders of {users}. The assignments' folder is closed, but a copy made "
            "elsewhere, as by `nbgrader submit`, may be read. The cure is `chmod o-rwx` on each home folder."
        )
        yield message.format(users=", ".join(open_homes[:10]) + ", …" * (len(open_homes) > 10))
    if notice := isolation_notice():
        yield notice


def _steps_for_administrator(config: Path, exchange: Exchange, students: list[Account]) -> list[str]:
    """None are left if this process runs in a server that has loaded today's files."""
    loaded = os.environ.get(CONFIG_VARIABLE)
    installed = Path(loaded or INSTALLED)
    copy = [
        "    " + shell("sudo", "mkdir", "-p", installed),
        "    " + shell("sudo", "cp", "-r", f"{config}/.", installed),
    ]
    copy.append("    " + shell("sudo", "chmod", "-R", "a+rX", installed))
    try:
        is_current = all(
            (installed / name).read_bytes() == content and not closed_part(installed / name, students, READ)
            for name, content in config_files(exchange).items()
        )
    except OSError:
        is_current = False
    steps = [] if is_current else [_("The hub's administrator has to install the configuration:"), *copy]
    if not loaded:
        if "JUPYTERHUB_USER" in os.environ:
            opening = _(
                "Your server has not loaded the configuration. Add this as the last line of jupyterhub_config.py, "
                "then restart the hub and your server:"
            )
        else:
            opening = _(
                "Unless it is there already, add this as the last line of jupyterhub_config.py, and restart the hub. "
                "To check that it is loaded, run `teach hub` in a terminal on the hub."
            )
        steps += [opening, f'    import runpy; runpy.run_path("{installed / "hub.py"}", {{"c": c}})']
    return steps
