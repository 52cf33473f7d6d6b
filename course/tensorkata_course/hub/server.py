"""The part of a user's Jupyter server that knows their classes. It runs as that user, and has no rights of its own."""

import asyncio
import json
import os
import threading
from collections.abc import Callable
from contextlib import suppress
from dataclasses import asdict
from pathlib import Path
from typing import Any, TypeVar

from jupyter_core.paths import jupyter_data_dir
from jupyter_server.auth.decorator import authorized
from jupyter_server.base.handlers import APIHandler, JupyterHandler
from jupyter_server.serverapp import ServerApp
from jupyter_server.utils import to_os_path, url_path_join
from tornado import web
from traitlets.config import Config

from tensorkata_course.errors import UserError
from tensorkata_course.files import write_atomically
from tensorkata_course.hub import student
from tensorkata_course.hub.address import ROOT_VARIABLE
from tensorkata_course.hub.exchange import CONFIG_VARIABLE, Exchange, installed_classes
from tensorkata_course.hub.seat import Seat, User, make_private
from tensorkata_course.language import _, using_language
from tensorkata_course.workspace.lab_extension import DESK, EXTENSION
from tensorkata_course.workspace.launch import NBGRADER_EXTENSIONS, interface_locale

# Two tabs, or two clicks, take turns.
_turn = threading.Lock()
T = TypeVar("T")


def configure(config: Config, folder: str) -> None:
    """Called by the jupyter_server_config.py that `teach hub` writes, for every user of the hub."""
    os.environ[CONFIG_VARIABLE] = folder
    _put_first("JUPYTER_PATH", EXTENSION.parents[1])
    extensions, seats = {__name__: True}, _seats(Path.home())
    if seats:
        with suppress(OSError):  # IPython's history holds every cell that they have run
            make_private(Path(os.environ.get("IPYTHONDIR") or "~/.ipython").expanduser())
    if seats and not _taught() and not any(seat.keeps_nbgrader for seat in seats):
        # nbgrader's menus are only in English, and the start page does what they do.
        extensions |= {f"nbgrader.server_extensions.{name}": False for name in NBGRADER_EXTENSIONS}
        with suppress(OSError):  # a full home folder must not keep them from logging in
            _hide_english_parts(Path(jupyter_data_dir(), "tensorkata-lab"))
    config.ServerApp.jpserver_extensions.update(extensions)


def _hide_english_parts(settings: Path) -> None:
    files = {
        "page_config": {"disabledExtensions": {"@jupyter/nbgrader": True}},
        "default_setting_overrides": {"@jupyterlab/apputils-extension:notification": {"fetchNews": "false"}},
    }
    for name, content in files.items():
        write_atomically(settings / "labconfig" / f"{name}.json", json.dumps(content))
    _put_first("JUPYTER_CONFIG_PATH", settings)


def _put_first(variable: str, folder: Path) -> None:
    others = [one for one in os.environ.get(variable, "").split(os.pathsep) if one not in ("", str(folder))]
    os.environ[variable] = os.pathsep.join([str(folder), *others])


def _classes() -> list[Exchange]:
    return installed_classes(Path(os.environ[CONFIG_VARIABLE]))


def _taught() -> list[Exchange]:
    return [exchange for exchange in _classes() if exchange.instructor == os.geteuid()]


def _seats(root: Path) -> list[Seat]:
    """`root` is the folder that the server shows."""
    import pwd

    name = account = os.environ.get("JUPYTERHUB_USER", "")
    with suppress(KeyError):
        account = pwd.getpwuid(os.geteuid()).pw_name
    home = Path.home().resolve()
    files = home if home.is_relative_to(root) else root
    user = User(name, account, os.geteuid(), files, Path(jupyter_data_dir(), "tensorkata-hub"))
    return [seat for exchange in _classes() if (seat := Seat(exchange, user)).is_enrolled]


class _Handler(JupyterHandler):
    auth_resource = "contents"

    @property
    def root(self) -> Path:
        return Path(self.contents_manager.root_dir).resolve()

    async def with_seats(self, work: Callable[[list[Seat]], T]) -> T:
        """In the student's language, and in a thread, since the exchange may be on a slow disk."""
        locale, browser = self.get_argument("locale", ""), self.get_argument("browser", "")

        def run() -> T:
            with _turn:
                seats = _seats(self.root)
                with using_language(student.choose_language(seats, locale, browser)):
                    return work(seats)

        return await asyncio.to_thread(run)


class StartPage(_Handler, APIHandler):
    @web.authenticated
    @authorized
    async def post(self) -> None:
        """Not a GET, since it fetches. With `translate`, it changes the language of their notebooks first."""
        translates = bool((self.get_json_body() or {}).get("translate"))
        chosen = self.get_argument("locale", ""), self.get_argument("browser", "")

        def answer(seats: list[Seat]) -> dict[str, Any]:
            language = student.choose_language(seats, *chosen)
            for seat in seats if translates else ():
                with suppress(UserError):  # the page will say what is wrong
                    seat.translate(language)
            html = student.start_page(seats, self.root) if seats else ""
            return {"html": html, "locale": interface_locale(language), "words": student.button_words()}

        await self.finish(await self.with_seats(answer))


class HandIn(_Handler, APIHandler):
    @web.authenticated
    @authorized
    async def post(self) -> None:
        body = self.get_json_body() or {}
        path = Path(to_os_path(body.get("path", ""), str(self.root)))
        if not path.is_relative_to(self.root):
            raise web.HTTPError(404)
        is_sure = body.get("acceptsLateness") is True
        reply = await self.with_seats(lambda seats: student.hand_in(seats, path, accepts_lateness=is_sure))
        await self.finish(asdict(reply))


class Feedback(_Handler):
    @web.authenticated
    @authorized
    async def get(self, course: str, lesson: str) -> None:
        def read(seats: list[Seat]) -> bytes | str:
            pages = (seat.feedback(lesson) for seat in seats if seat.exchange.course == course)
            return next(filter(None, pages), _("There is no feedback on this assignment at present."))

        page = await self.with_seats(read)
        self.set_status(200 if isinstance(page, bytes) else 404)
        self.set_header("Content-Security-Policy", "sandbox; frame-ancestors 'none'")
        self.set_header("Cache-Control", "no-store")
        await self.finish(page)


def _jupyter_server_extension_points() -> list[dict[str, str]]:
    return [{"module": __name__}]


def _load_jupyter_server_extension(server: ServerApp) -> None:
    root = Path(server.root_dir).resolve()
    os.environ[ROOT_VARIABLE] = str(root)
    page_config = server.web_app.settings.setdefault("page_config_data", {})
    page_config["tensorkataHub"] = True
    for desk in [Path(exchange.folder, DESK) for exchange in _taught()]:
        if desk.is_relative_to(root):
            page_config.setdefault("tensorkataDesk", desk.relative_to(root).as_posix())
    routes = {"start": StartPage, "hand-in": HandIn, "feedback/([^/]+)/([^/]+)": Feedback}
    server.web_app.add_handlers(
        ".*$", [(url_path_join(server.base_url, "tensorkata", route), handler) for route, handler in routes.items()]
    )
