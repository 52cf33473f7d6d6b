"""`teach sync`: release, collect, grade and return feedback."""

from collections.abc import Iterator, Sequence

from tensorkata_course.errors import UserError
from tensorkata_course.language import _
from tensorkata_course.teach.classroom import Classroom
from tensorkata_course.teach.feedback import write_feedback
from tensorkata_course.teach.grade import grade_class
from tensorkata_course.teach.hub.accounts import find_accounts
from tensorkata_course.teach.hub.folders import prepare
from tensorkata_course.teach.hub.inbound import collect_hand_ins
from tensorkata_course.teach.hub.outbound import deliver, post_notice, release, released_lessons
from tensorkata_course.teach.hub.settings import HubSettings
from tensorkata_course.teach.summary import Summary

EVERY_LESSON = "all"


def sync(classroom: Classroom, to_release: Sequence[str], *, jobs: int | None) -> Iterator[Summary]:
    folder = classroom.folder
    if (settings := HubSettings.read(folder)) is None:
        raise UserError(_("This class is not on a hub yet. Run `teach hub` first."))
    named = folder.lessons if EVERY_LESSON in to_release else [folder.lesson(name).name for name in to_release]
    exchange = settings.exchange_of(folder)
    accounts = find_accounts(classroom.enrolment, exchange, settings.prefix)
    mended = prepare(exchange, accounts.listed.values())

    names = sorted({*named, *(lesson.name for lesson in released_lessons(folder, exchange))})
    news = [name for name in names if release(folder, exchange, name)]
    post_notice(classroom, settings, exchange, accounts)
    if names:
        summary = Summary(_("Released: {lessons}.").format(lessons=", ".join(names)))
    else:
        summary = Summary(_("No lesson has been released. To release one: `teach sync --release LESSON`."))
    summary.add(_("New or changed handouts"), *news)
    summary.add(_("Mended"), *mended)
    summary.add(_("To mend"), *accounts.faults)
    yield summary

    # Work that came before a lesson was taken out of the exchange still counts.
    entries = [path.name for path in exchange.inbound.glob("[!.]*")]
    handed_in = {name for name in folder.lessons if any(f"+{name}+" in entry for entry in entries)}
    lessons = [folder.lesson(name) for name in folder.lessons if name in names or name in handed_in]
    for lesson in lessons:
        yield collect_hand_ins(classroom, lesson, exchange, accounts)
    with_work = [one for one in lessons if any(case.attempt for case in classroom.publish(one).cases.values())]
    for lesson in with_work:
        try:
            yield from grade_class(classroom, [lesson], force=False, jobs=jobs, scheduler=None)
        except UserError as error:  # the other lessons' feedback must still follow their grades
            yield Summary(str(error), has_failed=True)
    write_feedback(classroom, lessons, None)
    count, unreached = deliver([classroom.settle(lesson) for lesson in lessons], settings, exchange, accounts)
    summary = Summary(_("Feedback pages that students can read now: {count}.").format(count=count))
    summary.add(_("Their feedback goes out at the first run after they log in"), *unreached)
    yield summary
