"""Build a site as the manual says, and serve it on loopback under a sub-path, as GitHub Pages does."""

import re
import shlex
import threading
from contextlib import chdir, contextmanager
from functools import partial
from html.parser import HTMLParser
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import unquote, urljoin, urlsplit

from support.command import ROOT, tensorkata

SUB_PATH = "/some/where/"
MANUAL = (ROOT / "docs" / "site.md").read_text(encoding="utf-8")
# A test runs each of these.
WHOLE, PAGES_ALONE, PREVIEW = [
    shlex.split(line, comments=True)[1:] for line in "".join(re.findall(r"```sh\n(.*?)```", MANUAL, re.S)).splitlines()
]


def build(arguments, folder):
    """Run `tensorkata site OUT ...` in a folder, and return OUT."""
    with chdir(folder):
        result = tensorkata(*arguments)
    result.succeeded()
    assert result.err == ""
    return folder / arguments[1]


class Page(HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.ids, self.links, self.loads, self.pieces = [], [], [], []
        self.feed(path.read_text(encoding="utf-8"))
        self.text = "".join(self.pieces)

    def handle_starttag(self, tag, attributes):
        for name, value in attributes:
            if name == "id":
                self.ids.append(value)
            elif name in ("href", "src", "action"):
                (self.links if tag == "a" else self.loads).append(value)

    def handle_data(self, data):
        self.pieces.append(data)


def broken_links(site):
    """Whatever our pages name that is not in the site, but for links that a reader may follow to another host."""
    site = site.resolve()
    paths = [site / "index.html", *(path for path in site.glob("*/*.html") if path.parent.name != "lite")]
    pages = {path: Page(path) for path in paths}
    broken = []
    for path, page in pages.items():
        for address in [*page.loads, *(link for link in page.links if not link.startswith("https://"))]:
            parts = urlsplit(address)
            target = (path.parent / unquote(parts.path)).resolve() if parts.path else path
            files = [target, *(site / "lite" / "files" / name for name in re.findall(r"path=([^&]+)", parts.query))]
            is_there = not parts.netloc and all(file.is_file() and file.is_relative_to(site) for file in files)
            if not is_there or (parts.fragment and unquote(parts.fragment) not in pages[target].ids):
                broken.append(f"{path.relative_to(site)}: {address}")
    return broken


class _Handler(SimpleHTTPRequestHandler):
    def send_head(self):
        if not self.path.startswith(SUB_PATH):
            return self.send_error(404)
        return super().send_head()

    def translate_path(self, path):
        return super().translate_path(path.removeprefix(SUB_PATH))

    def log_message(self, *_arguments):
        pass


@contextmanager
def serving(folder):
    """Yields the site's address, which ends in a slash."""
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(_Handler, directory=folder)) as server:
        threading.Thread(target=server.serve_forever, args=[0.02], daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}{SUB_PATH}"
        finally:
            server.shutdown()


def watch_requests(context, site):
    """A list that collects every request that left the site, or failed."""
    strays = []

    def on_request(request):
        # JupyterLite's service worker answers its own heartbeat, which never reaches a server.
        heartbeat = urljoin(site, "/api/service-worker-heartbeat")
        if request.url.startswith("http") and not request.url.startswith((site, heartbeat)):
            strays.append(request.url)

    def on_response(response):
        # JupyterLab asks whether each file in a traceback can be opened, and expects to hear no.
        if response.status >= 400 and not re.search(r"/api/(resolvePath|contents/lib/|service-worker)", response.url):
            strays.append(response.url)

    context.on("request", on_request)
    context.on("response", on_response)
    return strays
