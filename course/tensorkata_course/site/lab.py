"""JupyterLite with the learners' notebooks, in `lite/`. Each language has an entrance of its own to the same files."""

import json
import shutil
from pathlib import Path
from typing import Any

from jupyter_core.paths import jupyter_path
from jupyterlite_pyodide_kernel.constants import PYODIDE_CDN_URL, PYODIDE_KERNEL_NPM_NAME, PYODIDE_KERNEL_PLUGIN_ID

from tensorkata_course.errors import UserError
from tensorkata_course.files import write_atomically
from tensorkata_course.language import _, using_language
from tensorkata_course.notebook.practice_notebook import PRACTICE_NOTEBOOK, render_practice_notebook
from tensorkata_course.notebook.render import notebook_text, render_notebook
from tensorkata_course.site.runtime import write_runtime
from tensorkata_course.site.tools import run_tool
from tensorkata_course.sources.folder import FolderLesson
from tensorkata_course.workspace.lab_extension import EXTENSION, WORDS, in_every_language
from tensorkata_course.workspace.launch import interface_locale

# Only these: others that are installed, such as nbgrader's, need a server.
EXTENSIONS = (PYODIDE_KERNEL_NPM_NAME, "@jupyter-widgets/jupyterlab-manager", "anywidget")
AUTOSAVE_SECONDS = 2
SITE_EXTENSION = Path(__file__).parent / "labextension"
SETTINGS = {
    "appName": "tensorkata",
    "exposeAppInBrowser": True,
    "litePluginSettings": {
        PYODIDE_KERNEL_PLUGIN_ID: {"disablePyPIFallback": True, "loadPyodideOptions": {"packages": ["tensorkata"]}}
    },
    "settingsOverrides": {
        # With this margin "File Changed" never comes up. The site's extension merges the versions instead.
        "@jupyterlab/docmanager-extension:plugin": {
            "autosaveInterval": AUTOSAVE_SECONDS,
            "lastModifiedCheckMargin": 10**15,
        },
        "@jupyterlab/apputils-extension:themes": {"adaptive-theme": True},
    },
}


def build_lab(out: Path, lessons: list[FolderLesson], languages: list[str], pyodide: str | None, scratch: Path) -> None:
    write_runtime(pyodide or PYODIDE_CDN_URL, scratch / "static" / "pyodide")
    for language in languages:
        for lesson in lessons:
            text = notebook_text(render_notebook(lesson, language))
            write_atomically(scratch / "files" / language / f"{lesson.name}.ipynb", text)
        practice = notebook_text(render_practice_notebook(language))
        write_atomically(scratch / "files" / language / PRACTICE_NOTEBOOK, practice)
    write_atomically(scratch / "jupyter-lite.json", _settings_text(SETTINGS))
    extensions = [*map(_installed_extension, EXTENSIONS), EXTENSION, _site_extension(scratch / "extension")]
    build = {
        "apps": ["lab"],
        "no_sourcemaps": True,
        "no_unused_shared_packages": True,
        "ignore_sys_prefix": ["federated_extensions"],
        "federated_extensions": list(map(str, extensions)),
    }
    write_atomically(scratch / "jupyter_lite_config.json", json.dumps({"LiteBuildConfig": build}))
    run_tool("jupyterlite_core", "build", "--output-dir", out, folder=scratch)
    for language in languages:
        _add_entrance(out, language)


def _installed_extension(name: str) -> Path:
    for folder in map(Path, jupyter_path("labextensions", name)):
        if folder.is_dir():
            return folder
    raise UserError(
        _("The JupyterLab extension {name} is not installed. Install tensorkata[site] again.").format(name=name)
    )


def _site_extension(folder: Path) -> Path:
    shutil.copytree(SITE_EXTENSION, folder)
    shutil.copy(EXTENSION / "entry.js", folder)
    write_atomically(folder / WORDS, in_every_language(_words))
    return folder


def _words() -> dict[str, str]:
    return {
        # Translators: JupyterLab cuts this notice, and the next four, after 140 letters.
        "clash": _("Another tab changed the same place. This tab's version stays; the other is in the folder backups."),
        "replaced": _("This notebook was overwritten from elsewhere. What this tab had is in the folder backups."),
        "renewed": _("This lesson was updated, and your work is kept. The old copy is in the folder backups."),
        "not_downloaded": _(
            "Python could not be downloaded whole. Check your connection, then reload. Your work is kept."
        ),
        "slow": _("Python has not started yet. On a slow connection, wait; otherwise reload. Your work is kept."),
        "open_copy": _("Open the copy"),
        "reload": _("Reload"),
        "lesson_page": _("Lesson"),
        "front_page": _("Front page"),
    }


def _add_entrance(out: Path, language: str) -> None:
    """JupyterLite reads its locale from the folder of the page that starts it, whose name must begin with `lab`."""
    entrance = out / f"lab-{language}"
    entrance.mkdir()
    shutil.copyfile(out / "lab" / "jupyter-lite.ipynb", entrance / "jupyter-lite.ipynb")
    # JupyterLite names its icon from a script. A browser that is quicker than that asks the host's root for one.
    page = (out / "lab" / "index.html").read_text(encoding="utf-8")
    icon = '<link rel="icon" href="../lab/favicon.ico">'
    write_atomically(entrance / "index.html", page.replace("</head>", f"{icon}</head>", 1))
    settings = json.loads((out / "lab" / "jupyter-lite.json").read_bytes())["jupyter-config-data"]
    settings["appUrl"] = f"/{entrance.name}"
    # A phone shows only the start of the toolbar, and has no Shift+Enter.
    toolbar = [{"name": "back", "rank": 0}, _download_button(language), {"name": "run", "rank": 2}]
    settings["settingsOverrides"] = {
        "@jupyterlab/translation-extension:plugin": {"locale": interface_locale(language)},
        "@jupyterlab/notebook-extension:panel": {"toolbar": toolbar},
    }
    write_atomically(entrance / "jupyter-lite.json", _settings_text(settings))


def _download_button(language: str) -> dict[str, Any]:
    """It saves first, or the file would lack the last few keystrokes."""
    with using_language(language):
        label = _("Download")
    steps = {"commands": ["docmanager:save", "docmanager:download"]}
    return {"name": "download", "label": label, "command": "apputils:run-all-enabled", "args": steps, "rank": 1}


def _settings_text(settings: dict[str, Any]) -> str:
    return json.dumps({"jupyter-lite-schema-version": 0, "jupyter-config-data": settings}, indent=1)
