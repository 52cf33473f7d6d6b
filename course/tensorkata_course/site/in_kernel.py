"""An IPython extension for the browser. It answers the questions of `labextension/kernel.js`."""

from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from tensorkata_course.errors import UserError
from tensorkata_course.language import using_language
from tensorkata_course.site.wheels import PACKAGES


def load_ipython_extension(shell: Any) -> None:
    shell.kernel.comm_manager.register_target("tensorkata", _answer)


def _answer(comm: Any, message: dict[str, Any]) -> None:
    question = message["content"]["data"]
    comm.send(_renewed(question["notebook"], question["language"]) if question else {"is_whole": _is_whole()})
    comm.close()


def _is_whole() -> bool:
    """Pyodide starts even if a package has failed to download."""
    return all(find_spec(module) for package in PACKAGES for module in package.imports)


def _renewed(notebook: str, language: str) -> dict[str, str]:
    """A saved notebook as today's edition, by the same steps as in a workspace."""
    from tensorkata_course.workspace.refresh import refresh_notebook

    with TemporaryDirectory() as folder, using_language(language):
        path = Path(folder, "lesson.ipynb")
        path.write_text(notebook, encoding="utf-8")
        try:
            refresh_notebook(path, language)
        except UserError as error:
            return {"refusal": getattr(error, "cause", str(error))}
        return {"renewed": path.read_text(encoding="utf-8")}
