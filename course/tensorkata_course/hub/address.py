"""Addresses on the server that JupyterHub runs for this user. A second server could not be reached."""

import os
from pathlib import Path
from urllib.parse import quote

from tensorkata_course.errors import UserError
from tensorkata_course.language import _

ROOT_VARIABLE = "TENSORKATA_SERVER_ROOT"


def hub_address(path: Path) -> str | None:
    """Where a file or a folder opens in the JupyterLab that is running. None unless this process is on a hub."""
    if (server := _server_address()) is None:
        return None
    return f"{server}/lab/tree/{quote(_within_server(path).as_posix())}"


def _server_address() -> str | None:
    """Without the host, unless the hub has been told its public address."""
    if not (prefix := os.environ.get("JUPYTERHUB_SERVICE_PREFIX")):
        return None
    return (os.environ.get("JUPYTERHUB_PUBLIC_URL") or prefix).rstrip("/")


def _within_server(path: Path) -> Path:
    known = map(os.environ.get, (ROOT_VARIABLE, "JUPYTER_SERVER_ROOT", "JUPYTERHUB_ROOT_DIR"))
    root = Path(next(filter(None, known), "~")).expanduser().resolve()
    if not path.resolve().is_relative_to(root):
        message = _("Your server on the hub shows only what is in {root}, and {path} is not. Use a folder in there.")
        raise UserError(message.format(root=root, path=path))
    return path.resolve().relative_to(root)
