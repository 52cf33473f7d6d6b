"""Trace one grade back to its evidence."""

from tensorkata_course.card import columns
from tensorkata_course.language import _, ngettext
from tensorkata_course.teach.evidence.attempts import Attempt
from tensorkata_course.teach.evidence.doubts import describe, show_days, show_line, show_span
from tensorkata_course.teach.folder import ClassFolder
from tensorkata_course.teach.review import doubt_lines, state_text, status
from tensorkata_course.teach.standings import Ledger, Standing
from tensorkata_course.teach.summary import Summary, padded, points_text
from tensorkata_grader import Verdict

LABEL_WIDTH, SCORE_WIDTH = 11, 10


def trace(ledger: Ledger, standing: Standing) -> Summary:
    case, zone = standing.case, ledger.folder.zone
    facts = []
    if attempt := case.attempt:
        reasons = dict.fromkeys(one.why for one in attempt.sightings)
        facts += [
            (_("File"), _place(attempt)),
            (_("From"), ", ".join(dict.fromkeys(one.entry.label for one in attempt.sightings))),
            (_("Theirs as"), "; ".join(reasons)),
            (_("Counts as"), _("the likeliest, until you decide") if case.choice.rivals else case.choice.why),
            (_("Handed in"), show_span(attempt.time, zone)),
        ]
    facts.append((_("Deadline"), show_span(case.deadline, zone) if case.deadline else _("none")))
    if attempt and case.deadline:
        facts.append((_("Late"), show_days(case.days, attempt.time)))
    summary = Summary(f"{ledger.lesson.name}, {standing.student.label}: {status(standing)}")
    width = max(LABEL_WIDTH, *(columns(name) + 1 for name, _value in facts))
    summary.blocks.append([f"{padded(name + ':', width)} {value}" for name, value in facts])
    if standing.earned is not None:
        summary.blocks.append(_points(ledger, standing, standing.earned))
    if case.deadline and ledger.folder.late_penalty:
        summary.notes += lateness_allowances(ledger.folder)
    if standing.doubts:
        summary.blocks.append([_("Held:"), *doubt_lines(ledger, standing.doubts)])
    others = [one for one in case.attempts if one is not attempt]
    summary.add(_("Other files"), *(f"{_place(one)}: {describe(one)}; {show_span(one.time, zone)}" for one in others))
    summary.add(_("Rejected files"), *map(_place, case.rejected))
    summary.add(_("Worksheet rows"), *map(show_line, case.lines))
    summary.add(_("Decisions"), *dict.fromkeys(entry.label for entry, _decision in case.decisions))
    summary.add(_("The grader's remarks"), *(standing.result.concerns if standing.result else ()))
    return summary


def lateness_allowances(folder: ClassFolder) -> list[str]:
    minutes, lines = folder.grace_minutes, []
    if minutes:
        grace = ngettext(
            "Lateness is counted from {count} minute after the deadline.",
            "Lateness is counted from {count} minutes after the deadline.",
            minutes,
        )
        lines.append(grace.format(count=minutes))
    if folder.late_cap < 100:
        lines.append(_("Lateness costs at most {cap}% of a lesson's points.").format(cap=points_text(folder.late_cap)))
    return lines


def _place(attempt: Attempt) -> str:
    return (
        _("{name}, kept as attempts/{file}").format(name=attempt.name, file=attempt.file)
        if attempt.is_kept
        else _("{name}, not kept").format(name=attempt.name)
    )


def _points(ledger: Ledger, standing: Standing, earned: float) -> list[str]:
    rows, work, result = [], standing.submission, standing.result
    for name, grade_id in ledger.lesson.grade_ids.items():
        if work and (grade := work.grades.get(grade_id)):
            verdict = result.verdict(name) if result else None
            remarks = [_outcome(verdict), verdict.mistake] if verdict else []
            remarks += [_("scored by hand") * (grade.manual is not None), _("to grade by hand") * (grade.score is None)]
            remarks += [_("{points} extra").format(points=points_text(grade.extra))] if grade.extra else []
            score = "?" if grade.score is None else points_text(grade.score)
            remarks += [] if ledger.assignment.points[grade_id] else [_("left out")]
            worth = points_text(ledger.assignment.points[grade_id])
            rows.append((name, f"{score} / {worth}", ", ".join(filter(None, remarks))))
    total = points_text(ledger.assignment.max_score)
    rate = _("{rate}% of {total} for each day").format(rate=format(ledger.folder.late_penalty, "g"), total=total)
    rows += [
        (_("Earned"), f"{points_text(earned)} / {total}", "" if work else _("by your decision")),
        (_("Late penalty"), points_text(standing.penalty), rate if standing.days_late else ""),
        (_("Score"), state_text("held") if standing.score is None else f"{points_text(standing.score)} / {total}", ""),
    ]
    width = max(columns(name) for name, _score, _remark in rows)
    return [
        f"{padded(name, width)}  {' ' * (SCORE_WIDTH - columns(score))}{score}  {remark}".rstrip()
        for name, score, remark in rows
    ]


def _outcome(verdict: Verdict) -> str:
    return {
        "passed": _("passed"),
        "failed": _("failed"),
        "not_attempted": _("not attempted"),
    }[verdict.status]
