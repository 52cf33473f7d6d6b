"""Have Sphinx turn each language's Markdown into pages."""

import shutil
import sys
from concurrent.futures import ThreadPoolExecutor
from os import cpu_count
from pathlib import Path
from typing import Any

import jinja2

from tensorkata_course.files import write_atomically
from tensorkata_course.language import _, language_name, using_language
from tensorkata_course.site.guide_pages import errors_page, front_page, tagline
from tensorkata_course.site.lesson_page import lesson_page
from tensorkata_course.site.outputs import gather_outputs
from tensorkata_course.site.tools import run_tool
from tensorkata_course.sources.folder import FolderLesson

HERE = Path(__file__).parent
SIDEBAR = ["brand", "search", "languages", "scroll-start", "navigation", "scroll-end"]


def build_pages(out: Path, lessons: list[FolderLesson], languages: list[str], scratch: Path, *, with_lab: bool) -> None:
    outputs = gather_outputs(lessons, languages)
    choices = []
    for language in languages:
        with using_language(language):
            sources = {
                f"{lesson.name}.md": lesson_page(lesson, outputs[lesson.name, language], with_lab=with_lab)
                for lesson in lessons
            }
            sources["index.md"] = front_page(lessons, with_lab=with_lab)
            sources["errors.md"] = errors_page(lessons)
            sources["conf.py"] = f"globals().update({_configuration(language, languages)!r})\n"
            choices.append((language, language_name(language), tagline()))
        for name, text in sources.items():
            write_atomically(scratch / language / name, text)
    with ThreadPoolExecutor(cpu_count()) as pool:
        for warnings in pool.map(lambda language: _render(scratch / language, out / language), languages):
            sys.stderr.write(warnings)
    template = jinja2.Template((HERE / "templates" / "entrance.html").read_text("utf-8"), autoescape=True)
    write_atomically(out / "index.html", template.render(choices=choices))


def _render(source: Path, out: Path) -> str:
    warnings = run_tool("sphinx", "--quiet", "--doctree-dir", source / ".doctrees", source, out, folder=source)
    shutil.rmtree(out / "_sources", ignore_errors=True)
    return warnings


def _configuration(language: str, languages: list[str]) -> dict[str, Any]:
    return {
        "project": "tensorkata",
        "language": language,
        "extensions": ["myst_parser", "tensorkata_course.site.sphinx_extension"],
        "myst_enable_extensions": ["attrs_block", "dollarmath"],
        "smartquotes": False,  # an error message is quoted letter for letter
        "templates_path": [str(HERE / "templates")],
        "html_theme": "furo",
        "html_theme_options": {"top_of_page_buttons": []},
        "pygments_dark_style": "github-dark",
        "html_title": "tensorkata",
        "html_favicon": str(HERE / "static" / "icon.svg"),
        "html_sidebars": {"**": [f"sidebar/{name}.html" for name in SIDEBAR]},
        "html_static_path": [str(HERE / "static")],
        "html_css_files": ["site.css"],
        "html_js_files": [("site.js", {"type": "module"})],
        "html_math_renderer": "mathml",
        "html_copy_source": False,
        "html_show_copyright": False,
        "html_use_index": False,
        "html_context": {"languages": {code: language_name(code) for code in languages}, "words": _words()},
    }


def _words() -> dict[str, str]:
    """What the templates say: ours, and Furo's, which has no translations."""
    return {
        "Search": _("Search"),
        "Language": _("Language"),
        "Next": _("Next page"),
        "Previous": _("Previous page"),
        "Home": _("Front page"),
        "On this page": _("On this page"),
        "Back to top": _("Back to top"),
        "Skip to content": _("Skip to content"),
        "A term, or an error message": _("A term, or an error message"),
        "Nothing was found.": _("Nothing was found."),
        "The search needs JavaScript and a web server.": _("The search needs JavaScript and a web server."),
    }
