"""Start JupyterLab on a folder, in a language, leaving the user's own Jupyter settings alone."""

import json
import os
import subprocess
import sys
from collections.abc import Mapping, Sequence
from importlib.metadata import entry_points
from pathlib import Path
from typing import NoReturn
from urllib.parse import quote

from tensorkata_course.files import write_atomically
from tensorkata_course.language import LANGUAGE_VARIABLE
from tensorkata_course.workspace.lab_extension import EXTENSION
from tensorkata_course.workspace.state import STATE_FOLDER

NBGRADER_EXTENSIONS = ("validate_assignment", "assignment_list", "course_list")


def interface_locale(language: str) -> str:
    """JupyterLab's name for `language`, if its language pack is installed."""
    packs = sorted(entry.name for entry in entry_points(group="jupyterlab.languagepack"))
    return next((pack for pack in packs if language in (pack, pack.partition("_")[0])), "en")


def _first_on(variable: str, folder: Path) -> str:
    return os.pathsep.join(filter(None, [str(folder), os.environ.get(variable)]))


def launch(
    folder: Path,
    language: str,
    page: str | None = None,
    options: Sequence[str] = (),
    *,
    with_formgrader: bool = True,
    page_config: Mapping[str, str] | None = None,
) -> NoReturn:
    """Become JupyterLab, opened on `page` in `folder`. `options` go to it unchanged."""
    config = folder / STATE_FOLDER / "jupyter"
    settings = {
        "@jupyterlab/translation-extension:plugin": {"locale": interface_locale(language)},
        "@jupyterlab/docmanager-extension:plugin": {"defaultViewers": {"markdown": "Markdown Preview"}},
        "@jupyterlab/apputils-extension:notification": {"fetchNews": "false", "checkForUpdates": False},
    }
    write_atomically(config / "labconfig" / "default_setting_overrides.json", json.dumps(settings, indent=1))
    # nbgrader's menus are only in English, and its exchange does not run on Windows. Formgrader has a page of its own.
    for_page = {"disabledExtensions": {"@jupyter/nbgrader": True}, **(page_config or {})}
    extensions = {f"nbgrader.server_extensions.{name}": False for name in NBGRADER_EXTENSIONS}
    extensions["nbgrader.server_extensions.formgrader"] = with_formgrader  # loading it takes seconds
    write_atomically(config / "labconfig" / "page_config.json", json.dumps(for_page))
    write_atomically(
        config / "jupyter_server_config.json", json.dumps({"ServerApp": {"jpserver_extensions": extensions}})
    )
    environment = os.environ | {
        "JUPYTER_CONFIG_PATH": _first_on("JUPYTER_CONFIG_PATH", config),
        # Before the installed copy of the extension, which an editable install does not keep up to date.
        "JUPYTER_PATH": _first_on("JUPYTER_PATH", EXTENSION.parents[1]),
        "JUPYTERLAB_WORKSPACES_DIR": str(config / "workspaces"),
        "PATH": _first_on("PATH", Path(sys.executable).parent),
        LANGUAGE_VARIABLE: language,
    }
    command = [sys.executable, "-m", "jupyterlab", f"--ServerApp.root_dir={folder}"]
    if page:
        command.append(f"--LabApp.default_url=/lab/tree/{quote(page)}")
    if hasattr(os, "geteuid") and os.geteuid() == 0 and "--allow-root" not in options:
        command.append("--allow-root")  # as in a container, where there is no other user
    command += options
    sys.stdout.flush()
    os.chdir(folder)
    # A learner's own `random.py` in the folder must not shadow what the server imports.
    command.insert(1, "-P")
    if sys.platform == "win32":  # its exec returns to the prompt at once
        sys.exit(subprocess.call(command, env=environment))
    os.execve(sys.executable, command, environment)
