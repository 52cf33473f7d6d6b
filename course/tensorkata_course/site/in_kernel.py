"""An IPython extension for the browser. It answers the page's questions, and says why nothing can be installed."""

import json
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from tensorkata_course.errors import UserError
from tensorkata_course.language import _, using_language
from tensorkata_course.site.wheels import PACKAGES


def load_ipython_extension(shell: Any) -> None:
    shell.kernel.comm_manager.register_target("tensorkata", _answer)
    shell.set_custom_exc((import_module("piplite.piplite").PiplitePyPIDisabled,), _explain_pip)


def _answer(comm: Any, message: dict[str, Any]) -> None:
    question = message["content"]["data"]
    comm.send(renewed(question["notebook"], question["language"]) if question else {"is_whole": _is_whole()})
    comm.close()


def _is_whole() -> bool:
    """Pyodide starts even if a package has failed to download."""
    return all(find_spec(module) for package in PACKAGES for module in package.imports)


def renewed(notebook: str, language: str) -> dict[str, str]:
    """A saved notebook as today's edition, by the same steps as in a workspace."""
    from tensorkata_course.workspace.refresh import refresh_notebook

    with TemporaryDirectory() as folder, using_language(language):
        path = Path(folder, "lesson.ipynb")
        path.write_text(json.dumps(json.loads(notebook)), encoding="ascii")
        try:
            refresh_notebook(path, language)
        except UserError as error:
            return {"refusal": getattr(error, "cause", str(error))}
        return {"renewed": path.read_text(encoding="utf-8")}


def _explain_pip(shell: Any, *_error: object, **_options: object) -> None:
    message = _(
        "Nothing can be installed in the browser. NumPy and the standard library are here, and the lessons need no "
        "more. For other packages, download this notebook and run it on your own computer."
    )
    shell.showtraceback((UserError, UserError(message), None))
