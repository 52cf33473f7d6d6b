"""What makes a folder a workspace: `.tensorkata/workspace.json`."""

import json
import sys
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from tensorkata_course.files import read_entries, read_versioned, write_atomically
from tensorkata_course.language import match_language

WORKSPACE_FORMAT = 1
PROGRESS_FORMAT = 1
STATE_FOLDER = ".tensorkata"
HOME_WORKSPACE = "tensorkata-workspace"
IS_IN_BROWSER = sys.platform == "emscripten"


@dataclass(frozen=True)
class Workspace:
    folder: Path

    @property
    def state(self) -> Path:
        return self.folder / STATE_FOLDER

    @property
    def settings_path(self) -> Path:
        return self.state / "workspace.json"

    @property
    def progress_path(self) -> Path:
        return self.state / "progress.jsonl"

    def checks(self) -> list[dict[str, Any]]:
        return read_entries(self.progress_path, PROGRESS_FORMAT)

    def exists(self) -> bool:
        return self.settings_path.is_file()

    def language(self) -> str | None:
        """None if there is no workspace yet, or its settings are damaged: they hold nothing that cannot be redone."""
        return match_language(str(read_versioned(self.settings_path, WORKSPACE_FORMAT, self.folder).get("language")))

    def save(self, language: str) -> None:
        write_atomically(self.settings_path, json.dumps({"format": WORKSPACE_FORMAT, "language": language}) + "\n")


@dataclass(frozen=True)
class BrowserWorkspace(Workspace):
    """What JupyterLite keeps in the browser's storage. It has a folder for each language, and no start page."""

    folder: Path = Path("/drive")

    @property
    def state(self) -> Path:
        return self.folder  # in sight, so that the record can be downloaded


def find_workspace(folder: Path | None) -> Workspace:
    """The one in `folder`; by default the current folder if it is one, else the one in the home folder."""
    if folder is not None:
        return Workspace(folder.expanduser().resolve())
    here = Workspace(Path.cwd())
    return here if here.exists() else Workspace(Path.home() / HOME_WORKSPACE)


def workspace_around(folder: Path) -> Workspace:
    """The one that `folder` is in, at any depth; else the one in the home folder."""
    if IS_IN_BROWSER:
        return BrowserWorkspace()
    candidates = map(Workspace, (folder, *folder.parents))
    return next(filter(Workspace.exists, candidates), Workspace(Path.home() / HOME_WORKSPACE))
