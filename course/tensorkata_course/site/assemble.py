"""`tensorkata site`: build everything aside, then put it in place of the last build and of nothing else."""

import json
import shutil
import tempfile
from pathlib import Path

from tensorkata_course.errors import UserError
from tensorkata_course.files import read_versioned, write_atomically
from tensorkata_course.language import _
from tensorkata_course.site.tools import require_extra
from tensorkata_course.sources.folder import FolderLesson

SITE_FORMAT = 1
MANIFEST = ".tensorkata-site.json"
PAGE_TOOLS = ("sphinx", "furo", "myst_parser", "latex2mathml")
LAB_TOOLS = ("jupyterlite_core", "jupyterlite_pyodide_kernel")


def build_site(
    out: Path, lessons: list[FolderLesson], languages: list[str], *, with_lab: bool, pyodide: str | None = None
) -> None:
    require_extra(PAGE_TOOLS + LAB_TOOLS if with_lab else PAGE_TOOLS)
    if not all(lesson.is_built_in for lesson in lessons):
        raise UserError(_("The site is made of the built-in lessons only."))
    entries = ["index.html", *languages]
    if with_lab:
        entries.append("lite")
    earlier = read_versioned(out / MANIFEST, SITE_FORMAT, out).get("entries") or []
    for name in entries:
        if (out / name).exists() and name not in earlier:
            raise UserError(
                _("{path} is in the way, and is not part of an earlier site. Choose another folder.").format(
                    path=out / name
                )
            )
    out.mkdir(parents=True, exist_ok=True)

    from tensorkata_course.site.pages import build_pages

    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder).resolve()
        site = scratch / "site"
        if with_lab:  # first, because its download is the likeliest thing to fail
            from tensorkata_course.site.lab import build_lab

            build_lab(site / "lite", lessons, languages, pyodide, scratch / "lab")
        build_pages(site, lessons, languages, scratch / "pages", with_lab=with_lab)
        for path in [path for path in out.iterdir() if path.name in earlier]:
            shutil.rmtree(path) if path.is_dir() else path.unlink()
        write_atomically(out / MANIFEST, json.dumps({"format": SITE_FORMAT, "entries": entries}) + "\n")
        for name in entries:
            shutil.move(site / name, out / name)
    (out / ".nojekyll").touch()  # or GitHub Pages, serving a branch, drops the folders that start with `_`
