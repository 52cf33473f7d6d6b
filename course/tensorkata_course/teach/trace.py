"""Trace one grade back to its evidence."""

from tensorkata_course.language import _, ngettext
from tensorkata_course.teach.evidence.attempts import Attempt
from tensorkata_course.teach.evidence.doubts import describe, show_days, show_line, show_span
from tensorkata_course.teach.folder import ClassFolder
from tensorkata_course.teach.review import doubt_lines, status
from tensorkata_course.teach.standings import Ledger, Standing
from tensorkata_course.teach.summary import Summary, points_text


def trace(ledger: Ledger, standing: Standing) -> Summary:
    case, zone = standing.case, ledger.folder.zone
    facts = []
    if attempt := case.attempt:
        reasons = dict.fromkeys(one.why for one in attempt.sightings)
        facts += [
            ("File", _place(attempt)),
            ("From", ", ".join(dict.fromkeys(one.entry.label for one in attempt.sightings))),
            ("Theirs as", "; ".join(reasons)),
            ("Counts as", "the likeliest, until you decide" if case.choice.rivals else case.choice.why),
            ("Handed in", show_span(attempt.time, zone)),
        ]
    facts.append(("Deadline", show_span(case.deadline, zone) if case.deadline else "none"))
    if attempt and case.deadline:
        facts.append(("Late", show_days(case.days, attempt.time)))
    summary = Summary(f"{ledger.lesson.name}, {standing.student.label}: {status(standing)}")
    summary.blocks.append([f"{name + ':':11} {value}" for name, value in facts])
    if standing.earned is not None:
        summary.blocks.append(_points(ledger, standing, standing.earned))
    if case.deadline and ledger.folder.late_penalty:
        summary.notes += lateness_allowances(ledger.folder)
    if standing.doubts:
        summary.blocks.append(["Held:", *doubt_lines(ledger, standing)])
    others = [one for one in case.attempts if one is not attempt]
    summary.add("Other files", *(f"{_place(one)}: {describe(one)}; {show_span(one.time, zone)}" for one in others))
    summary.add("Rejected files", *map(_place, case.rejected))
    summary.add("Worksheet rows", *map(show_line, case.lines))
    summary.add("Decisions", *dict.fromkeys(entry.label for entry, _decision in case.decisions))
    summary.add("The grader's remarks", *(standing.result.concerns if standing.result else ()))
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
    return f"{attempt.name}, kept as attempts/{attempt.file}" if attempt.is_kept else f"{attempt.name}, not kept"


def _points(ledger: Ledger, standing: Standing, earned: float) -> list[str]:
    rows, work, result = [], standing.submission, standing.result
    for cell in ledger.lesson.cells if work else ():
        grade_id = f"{cell.id}-check" if cell.id in ledger.lesson.exercise_ids else cell.id
        if work and (grade := work.grades.get(grade_id)):
            verdict = result.verdict(cell.id) if result else None
            remarks = [verdict.status.replace("_", " "), verdict.mistake] if verdict else []
            remarks += ["scored by hand" * (grade.manual is not None), "to grade by hand" * (grade.score is None)]
            remarks += [f"{points_text(grade.extra)} extra"] if grade.extra else []
            score = "?" if grade.score is None else points_text(grade.score)
            remarks += [] if ledger.assignment.points[grade_id] else [_("left out")]
            worth = points_text(ledger.assignment.points[grade_id])
            rows.append((cell.id, f"{score} / {worth}", ", ".join(filter(None, remarks))))
    total = points_text(ledger.assignment.max_score)
    rate = f"{ledger.folder.late_penalty:g}% of {total} for each day"
    rows += [
        ("Earned", f"{points_text(earned)} / {total}", "" if work else "by your decision"),
        ("Late penalty", points_text(standing.penalty), rate if standing.days_late else ""),
        ("Score", "held" if standing.score is None else f"{points_text(standing.score)} / {total}", ""),
    ]
    width = max(len(name) for name, _score, _remark in rows)
    return [f"{name:{width}}  {score:>10}  {remark}".rstrip() for name, score, remark in rows]
