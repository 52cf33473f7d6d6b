"""Have Sphinx turn each language's Markdown into pages."""

import shutil
import sys
from concurrent.futures import ThreadPoolExecutor
from os import cpu_count
from pathlib import Path
from typing import Any

import jinja2

from tensorkata_course.files import write_atomically
from tensorkata_course.language import language_name, using_language
from tensorkata_course.site.glossary_page import glossary_page
from tensorkata_course.site.guide_pages import errors_page, front_page, tagline
from tensorkata_course.site.lesson_page import lesson_page
from tensorkata_course.site.outputs import gather_outputs, gather_recordings
from tensorkata_course.site.theme_words import template_words, with_labels_translated
from tensorkata_course.site.tools import run_tool
from tensorkata_course.sources.folder import FolderLesson

HERE = Path(__file__).parent
WIDGET_FILES = [HERE.parent / "explorers" / name for name in ("widget.js", "widget.css", "notebook_keys.js")]
SIDEBAR = ["brand", "search", "languages", "scroll-start", "navigation", "scroll-end"]


def build_pages(out: Path, lessons: list[FolderLesson], languages: list[str], scratch: Path, *, with_lab: bool) -> None:
    outputs = gather_outputs(lessons, languages)

    def build_language(language: str) -> str:
        """Returns Sphinx's warnings."""
        shown = {lesson.name: outputs[lesson.name, language] for lesson in lessons}
        recordings = gather_recordings(shown, language, scratch / f"recording-{language}")
        with using_language(language):
            sources: dict[str, str | bytes] = {
                "index.md": front_page(lessons, with_lab=with_lab),
                "glossary.md": glossary_page(lessons),
                "errors.md": errors_page(lessons),
                "conf.py": f"globals().update({_configuration(language, languages)!r})\n",
            }
            for lesson in lessons:
                sources |= lesson_page(lesson, shown[lesson.name], recordings[lesson.name], with_lab=with_lab)
            for name, content in sources.items():
                write_atomically(scratch / language / name, content)
            return _render(scratch / language, out / language)

    with ThreadPoolExecutor(cpu_count()) as pool:
        sys.stderr.writelines(pool.map(build_language, languages))
    choices = []
    for language in languages:
        with using_language(language):
            choices.append((language, language_name(language), tagline()))
    template = jinja2.Template((HERE / "templates" / "entrance.html").read_text("utf-8"), autoescape=True)
    write_atomically(out / "index.html", template.render(choices=choices))


def _render(source: Path, out: Path) -> str:
    (source / "_static").mkdir(exist_ok=True)
    warnings = run_tool("sphinx", "--quiet", "--doctree-dir", source / ".doctrees", source, out, folder=source)
    shutil.rmtree(out / "_sources", ignore_errors=True)
    for page in out.glob("*.html"):
        write_atomically(page, with_labels_translated(page.read_text("utf-8")))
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
        "html_static_path": ["_static", *map(str, (HERE / "static", *WIDGET_FILES))],
        "html_css_files": ["widget.css", "site.css"],
        "html_js_files": [(name, {"type": "module"}) for name in ("site.js", "pictures.js")],
        "html_math_renderer": "mathml",
        "html_copy_source": False,
        "html_show_copyright": False,
        "html_use_index": False,
        "html_context": {"languages": {code: language_name(code) for code in languages}, "words": template_words()},
    }
