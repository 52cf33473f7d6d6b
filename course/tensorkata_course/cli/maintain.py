"""Commands for those who write and translate lessons."""

import re
import shlex
from pathlib import Path
from typing import Annotated

import typer

from tensorkata_course.files import write_atomically
from tensorkata_course.language import ENGLISH, LOCALE_FOLDER, _, available_languages
from tensorkata_course.sources.catalogue import built_in_lessons, find_language, find_lesson
from tensorkata_course.sources.faults import SourceError
from tensorkata_course.sources.prose import ProseFolder

author = typer.Typer(help=_("Write and prove lessons of your own."), no_args_is_help=True)
translate = typer.Typer(help=_("Add a language, and keep its translation current."), no_args_is_help=True)

Languages = Annotated[
    list[str] | None, typer.Option("--lang", metavar="LANG", help=_("Only these languages, such as ja,ru."))
]
Lessons = Annotated[list[str] | None, typer.Argument(metavar="[LESSON]...", help=_("Only these lessons."))]
Translated = Annotated[
    list[str] | None, typer.Argument(metavar="[LESSON]...", help=_("Only these lessons, or `glossary`."))
]
LessonFolder = Annotated[str, typer.Argument(metavar="DIR", help=_("A lesson's folder."))]


def listed(values: list[str] | None) -> list[str]:
    """The items of an option that may be repeated, or hold several with commas or spaces between them."""
    return [item for value in values or [] for item in re.findall(r"[^,\s]+", value) or [value]]


def find_languages(values: list[str] | None) -> list[str]:
    return sorted({find_language(name) for name in listed(values)})


def _to_translate(names: list[str] | None) -> list[ProseFolder]:
    """By default, every lesson and the glossary. An author's own lesson may be called `glossary` too."""
    from tensorkata_course.sources.glossary import glossary_source

    def find(name: str) -> ProseFolder:
        is_glossary = name == glossary_source().name and not Path(name, "lesson.py").is_file()
        return glossary_source() if is_glossary else find_lesson(name)

    return list(map(find, names)) if names else [*built_in_lessons().values(), glossary_source()]


def build(
    lessons: Lessons = None,
    languages: Languages = None,
    check: Annotated[bool, typer.Option("--check", help=_("Change nothing; fail if anything is out of date."))] = False,
) -> None:
    from tensorkata_course.build import generate

    chosen = [find_lesson(name) for name in lessons or []]
    changed = generate.build(chosen, find_languages(languages), check=check)
    for path in changed:
        message = _("out of date: {path}") if check else _("updated: {path}")
        print(message.format(path=path.relative_to(generate.checkout()).as_posix()))
    if check and changed:
        print(_("Run `tensorkata build` and commit the result."))
        raise typer.Exit(1)
    print(_("Everything is up to date."))


@author.command("new", help=_("Start a lesson from a small one that works."))
def new_lesson(
    folder: Annotated[Path, typer.Argument(metavar="DIR/NAME", help=_("The folder to make. It names the lesson."))],
    language: Annotated[
        str, typer.Option("--lang", metavar="LANG", help=_("The language that you will write in. Default: en."))
    ] = ENGLISH,
) -> None:
    from tensorkata_course.build import authoring

    for path in authoring.new_lesson(folder, find_language(language)):
        print(_("wrote {path}").format(path=path))
    print(_("Edit these, then run: tensorkata author verify {folder}").format(folder=shlex.quote(folder.as_posix())))


@author.command(help=_("Run every proof on a lesson, or on each lesson in a folder."))
def verify(
    lesson: LessonFolder,
    languages: Languages = None,
    quick: Annotated[bool, typer.Option("--quick", help=_("Leave out running the notebooks."))] = False,
) -> None:
    from tensorkata_course.build.authoring import lesson_faults

    several = [] if Path(lesson, "lesson.py").exists() else sorted(Path(lesson).glob("*/lesson.py"))
    chosen = find_languages(languages) or None
    sound = True
    for found in [find_lesson(str(path.parent.resolve())) for path in several] or [find_lesson(lesson)]:
        faults = lesson_faults(found, chosen, notebooks=not quick)
        print("\n".join(map(str, faults)) or _("{lesson} is sound.").format(lesson=found.name), flush=True)
        sound = sound and not faults
    raise typer.Exit(not sound)


@author.command(help=_("Write the notebook that a learner would get, as NAME.preview.ipynb in the current folder."))
def preview(
    lesson: LessonFolder,
    language: Annotated[
        str | None, typer.Option("--lang", metavar="LANG", help=_("Default: the one that it is written in."))
    ] = None,
) -> None:
    from tensorkata_course.notebook.render import notebook_text, render_notebook
    from tensorkata_course.sources.structure import source_faults

    found = find_lesson(lesson)
    chosen = find_language(language) if language else found.languages[0]
    if faults := source_faults(found, [chosen]):
        raise SourceError(*faults)
    path = Path(f"{found.name}.preview.ipynb")
    write_atomically(path, notebook_text(render_notebook(found, chosen)))
    print(_("wrote {path}").format(path=path))


@translate.command(
    "new",
    help=_("Make the files to fill in for a language, for the whole course or the lessons named. Keeps what is there."),
)
def new_language(
    language: Annotated[str, typer.Argument(metavar="LANG", help=_("Its code, such as de or pt_BR."))],
    lessons: Translated = None,
) -> None:
    from tensorkata_course.build import generate, languages
    from tensorkata_course.sources import translations

    if lessons:
        code = find_language(language)
    else:
        generate.checkout()
        languages.add_interface(code := languages.language_code(language))
        print(_("Interface messages and term list: {folder}").format(folder=LOCALE_FOLDER / code))
    for prose in _to_translate(lessons):
        translations.scaffold(prose, code)
        print(prose.prose_path(code))
    print(
        _("Fill in the blocks, then record them with `tensorkata translate accept {language} LESSON`.").format(
            language=code
        )
    )


@translate.command(help=_("List what is missing or stale, with what has changed in the original."))
def status(
    language: Annotated[str | None, typer.Argument(metavar="[LANG]", help=_("Default: every language."))] = None,
    lessons: Translated = None,
) -> None:
    from tensorkata_course.build.languages import interface_status, prose_status

    for code in [find_language(language)] if language else available_languages():
        if code != ENGLISH and not lessons:
            print(*interface_status(code), sep="\n")
        for prose in _to_translate(lessons):
            if code != prose.languages[0]:
                print(*prose_status(prose, code), sep="\n")


@translate.command(help=_("Record translated blocks as reviewed against today's original."))
def accept(
    language: Annotated[str, typer.Argument(metavar="LANG", help=_("The language of the translation."))],
    lesson: Annotated[str, typer.Argument(help=_("A lesson, or `glossary`."))],
    blocks: Annotated[
        list[str] | None, typer.Argument(metavar="[BLOCK]...", help=_("Default: the blocks never yet accepted."))
    ] = None,
) -> None:
    from tensorkata_course.sources import translations

    (prose,) = _to_translate([lesson])
    accepted = translations.accept(prose, find_language(language), blocks or [])
    print(_("Blocks accepted: {count}").format(count=len(accepted)))


@translate.command(help=_("Bring the message catalogues in step with the code, and compile them."))
def messages(
    domains: Annotated[
        list[str] | None, typer.Argument(metavar="[CATALOGUE]...", help=_("Only these catalogues."))
    ] = None,
) -> None:
    from tensorkata_course.build.messages import templates, untranslated_messages, update_catalogue

    for language in available_languages():
        if language != ENGLISH:
            for domain in domains or templates():
                update_catalogue(language, domain)
            for fault in untranslated_messages(language):
                if not domains or fault.path.stem in domains:
                    print(fault)
