"""A real JupyterHub on loopback, whose users have uids of their own. libnss-wrapper stands in for /etc/passwd."""

import os
import secrets
import socket
import subprocess
import sys
import time
import urllib.request
from contextlib import ExitStack, contextmanager, suppress

import psutil

from support.command import ROOT, Result
from support.lab import PATIENCE_SECONDS

UIDS = {"teacher": 61001, "hanako": 61002, "ivan": 61003}
# The Python that runs the tests may lie in a home folder, where the hub's users cannot run it.
SYSTEM_PYTHON = "/usr/bin/python3"
MUCH_USED = (
    "tensorkata_course.cli, tensorkata_course.teach.hub.sync, nbgrader.apps, alembic.config",
    "tensorkata_course.hub.server, jupyterhub.singleuser, jupyterlab.labapp, notebook.app, ipykernel.ipkernel",
)
ADMINISTRATORS_CONFIG = """\
c.JupyterHub.bind_url = "http://127.0.0.1:{ports[0]}"
c.JupyterHub.hub_bind_url = "http://127.0.0.1:{ports[1]}"
c.ConfigurableHTTPProxy.api_url = "http://127.0.0.1:{ports[2]}"
c.JupyterHub.authenticator_class = "dummy"
c.DummyAuthenticator.password = "{password}"
c.Authenticator.allow_all = True
c.Spawner.http_timeout = {patience}
c.Spawner.args = ["--LabApp.expose_app_in_browser=True", "--LabApp.news_url=None"]
c.Spawner.args += ["--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate"]
c.Spawner.args += ["--LabApp.extension_manager=readonly"]
c.LocalProcessSpawner.environment = {environment!r}
"""


def install(place):
    """tensorkata with its extra, and the hub's proxy."""
    proxy = subprocess.Popen(["npm", "install", "--silent", "--prefix", place / "npm", "configurable-http-proxy@5"])
    uv = [sys.executable, "-m", "uv", "--quiet"]
    subprocess.run([*uv, "venv", "--python", SYSTEM_PYTHON, place / "env"], check=True)
    subprocess.run([*uv, "pip", "install", "--python", place / "env/bin/python", f"{ROOT}[jupyterhub]"], check=True)
    # The users cannot write bytecode, and compiling every module would take longer than the test.
    imports = [subprocess.Popen([place / "env/bin/python", "-I", "-c", f"import {names}"]) for names in MUCH_USED]
    assert not any(process.wait() for process in (proxy, *imports))


class Hub:
    def __init__(self, place, installed):
        self.place, self.bin, self.password = place, installed / "env/bin", secrets.token_hex(16)
        self.proxy_bin = installed / "npm/node_modules/.bin"
        accounts = [f"{name}:x:{uid}:{uid}::{self.home(name)}:/bin/sh\n" for name, uid in UIDS.items()]
        (place / "passwd").write_text("root:x:0:0::/root:/bin/sh\n" + "".join(accounts))
        (place / "group").write_text("root:x:0:\n" + "".join(f"{name}:x:{uid}:\n" for name, uid in UIDS.items()))
        for name, uid in UIDS.items():
            self.home(name).mkdir(0o755, parents=True)  # open to all, as on many systems
            os.chown(self.home(name), uid, uid)
        self.environment = {
            "PATH": f"{self.bin}:/usr/bin:/bin",
            "LC_ALL": "C.UTF-8",
            "LD_PRELOAD": "libnss_wrapper.so",
            "NSS_WRAPPER_PASSWD": str(place / "passwd"),
            "NSS_WRAPPER_GROUP": str(place / "group"),
        }

    def home(self, user):
        return self.place / "home" / user

    def run(self, user, program, *arguments, cwd=".", environment=None):
        done = subprocess.run(
            [program, *map(str, arguments)],
            cwd=self.home(user) / cwd,
            env=environment or self.environment | {"HOME": str(self.home(user))},
            user=UIDS[user],
            group=UIDS[user],
            extra_groups=[],
            stdin=subprocess.DEVNULL,
            capture_output=True,
            encoding="utf-8",
            timeout=PATIENCE_SECONDS,
        )
        return Result(done.returncode, done.stdout, done.stderr)

    @contextmanager
    def running(self, last_line):
        with ExitStack() as stack:
            probes = [stack.enter_context(socket.create_server(("127.0.0.1", 0))) for _ in range(3)]
            ports = [probe.getsockname()[1] for probe in probes]
        self.url, folder = f"http://127.0.0.1:{ports[0]}", self.place / "hub"
        folder.mkdir(0o700)
        config = ADMINISTRATORS_CONFIG.format(
            ports=ports, password=self.password, patience=PATIENCE_SECONDS, environment=self.environment
        )
        (folder / "jupyterhub_config.py").write_text(f"{config}{last_line}\n")
        self.log, path = folder / "hub.log", f"{self.bin}:{self.proxy_bin}:{os.environ['PATH']}"
        with self.log.open("wb") as log:
            environment = self.environment | {"PATH": path, "HOME": str(folder)}
            process = subprocess.Popen([self.bin / "jupyterhub"], cwd=folder, env=environment, stdout=log, stderr=log)
        try:
            self._wait_until_up(process)
            yield self
        finally:
            with suppress(psutil.NoSuchProcess):
                started = [psutil.Process(process.pid), *psutil.Process(process.pid).children(recursive=True)]
                for one in started:
                    with suppress(psutil.NoSuchProcess):
                        one.kill()
            process.wait()

    def _wait_until_up(self, process):
        direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        deadline = time.monotonic() + PATIENCE_SECONDS
        while process.poll() is None and time.monotonic() < deadline:
            with suppress(OSError):
                return direct.open(f"{self.url}/hub/health", timeout=5).close()
            time.sleep(0.2)
        raise AssertionError(f"JupyterHub did not start:\n{self.log.read_text(errors='replace')}")

    def log_in(self, browser, user, locale):
        """Returns at once, while their server starts."""
        context = browser.new_context(viewport={"width": 1280, "height": 800}, locale=locale)
        context.set_default_timeout(PATIENCE_SECONDS * 1000)
        page = context.new_page()
        page.goto(f"{self.url}/hub/login")
        page.fill("#username_input", user)
        page.fill("#password_input", self.password)
        page.click("#login_submit", no_wait_after=True)
        return page
