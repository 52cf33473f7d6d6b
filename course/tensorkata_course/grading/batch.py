"""Grade notebooks of one lesson: read here, run in a sandbox, and judged here again from plain data."""

import hashlib
import json
import os
import re
import sys
from collections.abc import Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from contextlib import closing
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from tensorkata_course.checking.finding_words import numbered_as_in
from tensorkata_course.errors import UserError
from tensorkata_course.files import write_atomically
from tensorkata_course.grading.closer_look import CloserLook
from tensorkata_course.grading.notes import NEEDS_A_LOOK, note_lines
from tensorkata_course.grading.setting import setting_for
from tensorkata_course.language import ENGLISH, _, using_language
from tensorkata_course.notebook.read import UnreadableNotebook, is_windows_text, read_notebook
from tensorkata_course.notebook.rebuild import attachments_in, rebuild, rebuild_with
from tensorkata_course.notebook.recognise import declared, find_work, language_of_prose
from tensorkata_course.notebook.render import Json
from tensorkata_course.sources.lesson import Lesson
from tensorkata_course.sources.repeatability import require_repeatable
from tensorkata_grader import Verdict
from tensorkata_grader.intake import Choice, Note, Scores, Scoring, Submission, notes_on, score, with_inquiries
from tensorkata_grader.repair import Repair
from tensorkata_grader.sandbox import (
    Cluster,
    ClusterError,
    Limits,
    Result,
    Results,
    Sandbox,
    SandboxFailure,
    missing_isolation,
)

MAX_REMEMBERED_VERDICTS = 500
USUAL_KERNELS = ("python3", "python")  # JupyterLab's, and that of the site's JupyterLite


@dataclass(frozen=True)
class Unreadable:
    """A file that has no grade, through its own fault or ours. It must never be recorded as a zero."""

    path: Path
    cause: str


@dataclass(frozen=True)
class _Reading:
    lesson: Lesson
    path: Path
    language: str
    submission: Submission
    pictures: dict[int, Json]


@dataclass(frozen=True)
class Graded:
    """`verdicts` and `code` are by exercise, in the lesson's order. `written` is by question: None if untouched."""

    path: Path
    language: str
    verdicts: dict[str, Verdict]
    code: dict[str, str]
    written: dict[str, str | None]
    notes: tuple[Note, ...]
    _reading: _Reading = field(repr=False, compare=False)
    _scores: Scores = field(repr=False, compare=False)

    @property
    def repairs(self) -> list[str]:
        """What was done about the notebook's accidents, in the current language."""
        return note_lines(note for note in self.notes if note.kind not in NEEDS_A_LOOK)

    @property
    def helpers(self) -> dict[str, list[str]]:
        """By exercise, the code of the student's other cells that its answer uses. Only those that have any."""
        answers = self._reading.submission.answers
        cells = {name: answers[name].helpers(choice.cell) for name, choice in self._scores.choices.items()}
        return {name: [cell.code for cell in found] for name, found in cells.items() if found}

    @property
    def mended(self) -> dict[str, Repair]:
        """By exercise, the changes to failed answers that a closer look has found."""
        return {name: choice.repair for name, choice in self._scores.choices.items() if choice.repair}

    @property
    def attention(self) -> list[str]:
        """What a person should look at, in the current language."""
        return note_lines(note for note in self.notes if note.kind in NEEDS_A_LOOK)

    def rebuilt(self, language: str | None = None) -> Json:
        """The class's notebook, with the answers that were graded. By default in the student's language."""
        reading = self._reading
        return rebuild_with(
            reading.lesson, reading.submission, self._scores, reading.pictures, language or self.language
        )


def isolation_notice(missing: list[str] | None = None) -> str | None:
    """One line on what students' code can do for lack of isolation, by default on this computer."""
    missing = missing_isolation() if missing is None else missing
    if not missing:
        return None
    if "seccomp" not in missing:
        return _(
            "Isolation is weaker here: students' code runs under time and memory limits, but can "
            "read and write your files. Linux with Landlock and seccomp prevents that."
        )
    if "landlock" not in missing:
        return _(
            "Isolation is weaker here: students' code runs under time and memory limits, but can "
            "use the network and start programs. Linux with Landlock and seccomp prevents that."
        )
    return _(
        "Isolation is weaker here: students' code runs under time and memory limits, but can read and write "
        "your files, and use the network and start programs. Linux with Landlock and seccomp prevents that."
    )


def _cluster_trouble(error: ClusterError) -> UserError:
    text = {
        "no_dask": _("--scheduler needs Dask. Install it with: pip install distributed"),
        "no_scheduler": _("No Dask scheduler answers at {address}."),
        "no_worker": _("The scheduler at {address} has no worker with tensorkata installed."),
        "connection_lost": _("The connection to the scheduler at {address} was lost."),
        "workers_lost": _("The scheduler at {address} has no workers left."),
    }[error.kind]
    return UserError(text.format(address=error.address))


def grade_files(
    lesson: Lesson,
    paths: Iterable[Path],
    *,
    seed: str | None = None,
    jobs: int | None = None,
    scheduler: str | None = None,
    private: Iterable[Path] = (),
    limits: Limits | None = None,
    language: str = ENGLISH,
    closer: CloserLook | None = None,
) -> Iterator[Graded | Unreadable]:
    """One result for each path, as they come. The keys are `lesson`'s, whatever a notebook carries.

    seed       the class's secret, from which the hidden cases are drawn
    scheduler  the address of a Dask scheduler, whose workers then run the students' code
    private    the course folder: it stays unreadable even if it lies inside Python's installation
    language   that of the causes in `Unreadable`
    closer     what more to find out about the answers that fail, in a further run
    """
    setting = setting_for(lesson, seed, private, limits or Limits())
    require_repeatable(lesson, seed)
    if scheduler:
        try:
            cluster = Cluster(scheduler, setting)
        except ClusterError as error:
            raise _cluster_trouble(error) from error
        for worker, missing in cluster.missing_isolation.items():
            if notice := isolation_notice(missing):
                print(f"{worker}: {notice}", file=sys.stderr)
        jobs = jobs or cluster.threads
    sandbox = cluster if scheduler else Sandbox(setting)
    jobs = jobs or _cores()
    judge = _Judge(lesson, seed)
    running: dict[Future[Results], tuple[_Reading, Scoring]] = {}

    def advance(reading: _Reading, scoring: Scoring, last_run: Future[Results] | None) -> list[Graded | Unreadable]:
        """Start the notebook's next run, or give its result."""
        with using_language(language):
            try:
                work = scoring.send(last_run.result()) if last_run else next(scoring)
            except StopIteration as finished:
                return [_graded(reading, finished.value)]
            except ClusterError as error:
                raise _cluster_trouble(error) from error
            except UserError:  # about the lesson, so every file would fail
                raise
            except Exception as error:
                return [_our_failure(reading.path, error)]
        running[pool.submit(sandbox.run, work)] = reading, scoring
        return []

    def finish(down_to: int) -> Iterator[Graded | Unreadable]:
        while len(running) > down_to:
            for future in wait(running, return_when=FIRST_COMPLETED).done:
                yield from advance(*running.pop(future), future)

    # The sandbox closes first, so that an interrupt does not wait for an answer that hangs.
    with ThreadPoolExecutor(jobs) as pool, closing(sandbox):
        for path in paths:
            with using_language(language):
                reading = _read(lesson, path)
            if isinstance(reading, Unreadable):
                yield reading
            else:
                scoring = score(reading.submission, lesson.exercise_ids, judge)
                if closer:
                    scoring = with_inquiries(scoring, partial(closer.plan, lesson, seed))
                yield from advance(reading, scoring, None)
                yield from finish(2 * jobs)
        yield from finish(0)


def rebuild_by_running(lesson: Lesson, notebook: Json, language: str) -> Json:
    """For stock nbgrader: the class's notebook, with each check where it passes under Run All or after repairs."""
    require_repeatable(lesson, None)
    if not find_work(lesson, notebook).is_as_intended:
        with TemporaryDirectory() as folder:
            write_atomically(path := Path(folder, "submitted.ipynb"), json.dumps(notebook))
            (result,) = grade_files(lesson, [path], jobs=1)
        if isinstance(result, Graded):
            return result.rebuilt(language)
    return rebuild(lesson, notebook, language)


def _graded(reading: _Reading, scores: Scores) -> Graded:
    verdicts = {name: _as_shown(choice, reading.submission) for name, choice in scores.choices.items()}
    code = {name: choice.cell.code for name, choice in scores.choices.items()}
    written, notes = reading.submission.written, tuple(notes_on(reading.submission, scores))
    return Graded(reading.path, reading.language, verdicts, code, written, notes, reading, scores)


def _as_shown(choice: Choice, submission: Submission) -> Verdict:
    verdict = numbered_as_in(choice.cell.code, choice.verdict)
    if choice.passed or not choice.result.missing:
        return verdict
    # Only names that the notebook spells out: an answer could make up one that tells a hidden case.
    words = set(re.findall(r"\w+", "\n".join(submission.saved)))
    return replace(verdict, missing=tuple(name for name in choice.result.missing if words.issuperset(name.split("."))))


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def _read(lesson: Lesson, path: Path) -> _Reading | Unreadable:
    try:
        notebook = read_notebook(path)
        name, language, _classroom = declared(notebook)
        submission = find_work(lesson, notebook)
        if not submission.has_exercises:
            if name not in (None, lesson.name):
                raise UserError(
                    _("This is the lesson {found}, not {name}.").format(found=repr(name)[:80], name=lesson.name)
                )
            raise UserError(_("None of the exercises of {name} is in this notebook.").format(name=lesson.name))
        kernel = notebook["metadata"].get("kernelspec")
        if isinstance(kernel, dict) and kernel.get("name") not in USUAL_KERNELS:
            submission.notes.append(Note("kernel"))
        if is_windows_text(path):
            submission.notes.append(Note("windows_text"))
        return _Reading(
            lesson, path, language or language_of_prose(notebook, lesson), submission, attachments_in(notebook)
        )
    except UnreadableNotebook as error:
        return Unreadable(path, error.cause)
    except UserError as error:
        return Unreadable(path, str(error))
    except Exception as error:
        return _our_failure(path, error)


def _our_failure(path: Path, error: Exception) -> Unreadable:
    cause = f"{type(error).__name__}: {error}"
    if isinstance(error, SandboxFailure):
        cause = {
            "grading was stopped": _("grading was stopped"),
            "no scratch folder": _("no scratch folder: {detail}"),
            "the sandbox did not start": _("the sandbox did not start: {detail}"),
            "the sandbox ended before it ran anything": _("the sandbox ended before it ran anything"),
        }.get(error.reason, "{whole}").format(detail=error.detail or _("it was stopped"), whole=error)
    return Unreadable(path, _("The grader failed, so there is no grade: {cause}").format(cause=" ".join(cause.split())))


class _Judge:
    def __init__(self, lesson: Lesson, seed: str | None) -> None:
        self._keys = {name: lesson.key(name, seed) for name in lesson.exercise_ids}
        self._known: dict[tuple[str, bytes], Verdict] = {}

    def __call__(self, name: str, result: Result) -> Verdict:
        """Right answers give the same report, and so do those who share a mistake. Each report is judged once."""
        text = result.report
        digest = name, hashlib.sha256(text.encode()).digest()
        if verdict := self._known.get(digest):
            return verdict
        verdict = result.verdict(self._keys[name])
        if len(self._known) < MAX_REMEMBERED_VERDICTS and (verdict.status == "passed" or len(text) < 200_000):
            self._known[digest] = verdict
        return verdict
