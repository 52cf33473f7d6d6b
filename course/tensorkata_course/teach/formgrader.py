"""Formgrader's Autograde and Generate Feedback, for our lessons. This part runs in the Jupyter server.

nbgrader has no setting for what a button does, so its handlers are wrapped when it loads a class's configuration.
They stay as they were for any other assignment, and for any other course that the same server shows.
"""

import asyncio
import json
import os
import shlex
import subprocess
import sys
from collections.abc import Callable
from functools import cache, partial
from pathlib import Path
from typing import Any

from nbgrader.server_extensions.formgrader import apihandlers, base
from tornado import web

from tensorkata_course.errors import UserError
from tensorkata_course.language import _
from tensorkata_course.teach.folder import SETTINGS, ClassFolder

IS_WINDOWS = sys.platform == "win32"
# Whether it worked, and what the dialog is to show.
Outcome = tuple[bool, str]
Action = Callable[[Path, str, str], Outcome]
PAGE = """\
{% extends stock_page %}
{% block head %}{{ super() }}<style>.modal pre { white-space: pre-wrap; word-break: normal; }</style>{% endblock %}
{% block messages %}
{% if notice %}<div class="alert alert-info" id="tensorkata"><p>{{ notice|e }}</p><br><pre>{{ command|e }}</pre></div>
<script>
// Formgrader draws again only the row that was clicked, and others may have been graded with it.
$(document).ajaxSuccess((_event, _request, { url }) => {
  if (url.endsWith("/autograde")) models.fetch({ success: () => views.forEach(view => view.render()) });
});
</script>
{% else %}{{ super() }}{% endif %}
{% endblock %}"""


@cache
def route_buttons() -> None:
    _route(apihandlers.AutogradeHandler, partial(_run, "grade"))
    for handler in (apihandlers.GenerateFeedbackHandler, apihandlers.GenerateAllFeedbackHandler):
        _route(handler, partial(_run, "feedback"))
    for handler in (apihandlers.ReleaseFeedbackHandler, apihandlers.ReleaseAllFeedbackHandler):
        _route(handler, _without_exchange, only_on_windows=True)
    _adapt_pages()


def command_line(command: str, lesson: str, root: Path, *options: str) -> str:
    words = ["tensorkata", "teach", command, lesson, *options, "--course", str(root)]
    return subprocess.list2cmdline(words) if IS_WINDOWS else shlex.join(words)


def _is_ours(root: Path, assignment: str) -> bool:
    try:
        return (root / SETTINGS).is_file() and assignment in ClassFolder.open(root).lessons
    except UserError:
        return True  # our command will say what is wrong, and no code runs unprotected meanwhile


def _route(handler: Any, action: Action, *, only_on_windows: bool = False) -> None:
    stock = handler.post

    async def post(self: Any, assignment: str, *student: str) -> None:
        root = Path(self.coursedir.root)
        if (only_on_windows and not IS_WINDOWS) or not _is_ours(root, assignment):
            stock(self, assignment, *student)
            return
        # The command may wait for the class's lock, and the server must go on serving whoever holds it.
        has_worked, said = await asyncio.to_thread(action, root, assignment, "".join(student))
        self.write(json.dumps({"success": has_worked, "log": said}))

    handler.post = web.authenticated(base.check_xsrf(base.check_notebook_dir(post)))


def _run(command: str, root: Path, lesson: str, student: str) -> Outcome:
    """In a new interpreter: the server has threads, and a fault in grading must not end it."""
    # -P: a file in the class folder must not shadow a module.
    words = [sys.executable, "-P", "-u", "-m", "tensorkata_course.cli.buttons", command, str(root), lesson, student]
    done = subprocess.run(
        words,
        env=os.environ | {"PYTHONIOENCODING": "utf-8:replace"},
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
        errors="replace",
    )
    return done.returncode == 0, done.stdout


def _without_exchange(root: Path, lesson: str, _student: str) -> Outcome:
    message = _(
        "Nothing was released: nbgrader's exchange does not run on Windows. Send students their pages from "
        "feedback/, or pack them for your LMS with: {command}"
    )
    return False, message.format(command=command_line("feedback", lesson, root, "--zip", "feedback.zip"))


def _adapt_pages() -> None:
    stock = base.BaseHandler.render

    def render(self: Any, name: str, **values: Any) -> Any:
        root = Path(self.coursedir.root)
        if name == "manage_submissions.tpl" and _is_ours(root, values["assignment_id"]):
            # In place of its advice to run `nbgrader autograde`.
            values["command"] = command_line("grade", values["assignment_id"], root)
            values["notice"] = _(
                "This is a tensorkata lesson. Autograde grades that student again, and everyone else's new or changed "
                "work. Generate Feedback writes tensorkata's pages for all who have a grade. In a terminal, avoid "
                "nbgrader autograde, which has no sandbox, and run:"
            )
        elif name == "manage_assignments.tpl" and (root / SETTINGS).is_file():
            values["windows"] = IS_WINDOWS  # nbgrader tests `sys.prefix`, and so asks for an exchange folder there
        else:
            return stock(self, name, **values)
        return self.settings["nbgrader_jinja2_env"].from_string(PAGE).render(stock_page=name, **values)

    base.BaseHandler.render = render
