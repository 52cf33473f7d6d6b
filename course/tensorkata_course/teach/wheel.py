"""tensorkata for a student whose kernel lacks it: the wheel in `release/`, and the address that it may be put at."""

import re
from pathlib import Path
from urllib.parse import quote, urlsplit

from tensorkata_course.errors import UserError
from tensorkata_course.files import remove, write_atomically
from tensorkata_course.language import _
from tensorkata_course.notebook.packing import OUR_MODULES, files_of, fingerprint, licences_of, pack_wheel, version_of
from tensorkata_course.teach.folder import ClassFolder

# Small dependencies that a bare kernel may lack. Their folder comes last on the path, so a kernel's own copies win.
SPARES = {"fsrs": "fsrs", "markdown-it-py": "markdown_it", "mdurl": "mdurl", "typing-extensions": "typing_extensions"}
SPARES_FOLDER = "tensorkata_spares"
NO_ADDRESS = ("", "none")


def write_class_wheel(folder: ClassFolder) -> tuple[Path, bool]:
    """Returns it, and whether it has replaced another.

    One serves all lessons. Inside a lesson's folder, nbgrader would copy it into every submission and all feedback.
    """
    members = files_of(OUR_MODULES) | files_of(list(SPARES.values()), f"{SPARES_FOLDER}/")
    members[f"{SPARES_FOLDER}.pth"] = f"{SPARES_FOLDER}\n".encode()
    for name in SPARES:
        members |= licences_of(name, f"{SPARES_FOLDER}/licenses/{name}")
    path = folder.root / "release" / f"tensorkata-{version_of('tensorkata')}-py3-none-any.whl"
    earlier = set(path.parent.glob("tensorkata-*-py3-none-any.whl"))
    is_current = path.is_file() and path.read_bytes().endswith(fingerprint(members))
    if not is_current:
        write_atomically(path, pack_wheel("tensorkata", members))
    for other in earlier - {path}:
        remove(other)
    return path, bool(earlier) and not is_current


def wheel_notes(folder: ClassFolder, wheel: Path, was_renewed: bool) -> list[str]:
    if folder.install_from:
        notes = [_("On Colab, Kaggle or VS Code, the handouts get tensorkata from {address}. Put {path} there.")]
    else:
        notes = [_("Students on Colab, Kaggle or VS Code also need {path}.")]
    if was_renewed:
        notes.append(_("tensorkata has changed, so that file is new. Replace the copies that you have given out."))
    if (folder.install_from or "").startswith("http:"):
        notes.append(_("Students run what that address sends, and http does not protect it on the way. Prefer https."))
    return [note.format(path=wheel.relative_to(folder.root), address=folder.install_from) for note in notes]


def read_address(text: str) -> str | None:
    """As plain ASCII without quotes. Nothing is fetched: the wheel cannot be there before the class is made."""
    text = text.strip()
    if text.lower() in NO_ADDRESS:
        return None
    refusal = _("--install-from needs the https:// or http:// address of the wheel itself, or none. {text} is neither.")
    try:
        parts = urlsplit(text)
        host, _port = (parts.hostname or "").encode("idna").decode(), parts.port
        place = parts.netloc.encode("idna").decode()
    except ValueError as error:
        raise UserError(refusal.format(text=repr(text))) from error
    if "@" in place and parts.scheme in ("http", "https"):
        raise UserError(_("Every student can read the address of --install-from. Leave the name and password out."))
    is_web = parts.scheme in ("http", "https") and host and re.fullmatch(r"[\w.:\[\]-]+", place)
    if not is_web or not text.isprintable() or not (parts.path.strip("/") or parts.query):
        raise UserError(refusal.format(text=repr(text)))
    return quote(parts._replace(netloc=place, fragment="").geturl(), safe="%/:?=&[]@!$'()*+,;")
