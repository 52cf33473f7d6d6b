"""Put a finding into words, in the current language."""

from dataclasses import replace
from typing import Any

from tensorkata_course.card import CardPart, Prose, Rows, Sentence
from tensorkata_course.checking.class_words import class_note
from tensorkata_course.checking.error_words import error_notes
from tensorkata_course.checking.pattern_words import pattern_text
from tensorkata_course.checking.problem_words import problem_text
from tensorkata_course.checking.region_words import region_text
from tensorkata_course.language import _, current_language
from tensorkata_course.sources.lesson import Lesson
from tensorkata_course.sources.structure import reason_block
from tensorkata_grader import Finding, Verdict, broken_clause, show_call

MOST_SHOWN = 2
LONGEST_CALL = 300


def findings_of(verdict: Verdict) -> tuple[Finding, ...]:
    """A verdict that release 0.1.0 stored has its mistake, and no findings."""
    stored = (Finding("mistake", "whole", {"mistake": verdict.mistake}),) if verdict.mistake else ()
    return verdict.findings or stored


def most_useful(verdict: Verdict, lesson: Lesson, *, beside_case: bool = True) -> list[CardPart]:
    findings = [it for it in findings_of(verdict) if it.kind != "pattern" or it.form not in _said_by(verdict)]
    # A listed mistake says all, unless the details of an error or a clause make it concrete.
    if verdict.mistake:
        findings = [it for it in findings if it.kind == "mistake" or (it.form != "fact" and not it.values.get("call"))]
    told = [
        parts for finding in findings if (parts := finding_parts(finding, verdict, lesson, beside_case=beside_case))
    ]
    return [part for parts in told[:MOST_SHOWN] for part in parts]


def _said_by(verdict: Verdict) -> tuple[str, ...]:
    return {"float": ("floats",), "none": ("none",), "printed": ("none",)}.get(verdict.problem or "", ())


def finding_parts(finding: Finding, verdict: Verdict, lesson: Lesson, *, beside_case: bool = False) -> list[CardPart]:
    """With `beside_case`, without what the card's summary and rows have said of the verdict's own case."""
    values = finding.values
    if finding.kind == "mistake":
        return _mistake(finding, lesson.text(f"{verdict.exercise}.mistake.{values['mistake']}", current_language()))
    if finding.kind == "region":
        nearest = [Rows([(_("this passes"), _clipped(values["passes"]))])] if values["passes"] else []
        return [Sentence(region_text(finding)), *nearest]
    if finding.kind == "pattern":
        return [Sentence(pattern_text(finding))]
    if finding.form in ("judge", "fact", "remembers"):
        return [Sentence(text)] if (text := _clause(finding, verdict, lesson)) else []
    is_said = beside_case and not values["call"]
    parts: list[CardPart] = [] if is_said else [Sentence(_headline(finding, beside_case)), *_place(finding, verdict)]
    if finding.kind == "error":
        parts += [Sentence(_("The values there:")), Rows(list(values["operands"]))] if values["operands"] else []
        note = class_note(f"{values['error']}: {values['message']}", lesson, verdict.exercise)
        parts += [Sentence(note)] if note else error_notes(values["error"], values["message"])
    if finding.form == "forbidden":
        parts += _why_forbidden(reason_block(verdict.exercise, values["culprit"]), lesson)
    return parts


def _why_forbidden(block: str, lesson: Lesson) -> list[CardPart]:
    return [Prose(lesson.text(block, current_language()))] if block in lesson.texts(lesson.languages[0]) else []


def _mistake(finding: Finding, explanation: str) -> list[CardPart]:
    lead = {
        "whole": "",
        "one_of_two": _("It behaves like two known mistakes at once, and this is one of them."),
        "in_part": _("Wherever it returns a result, a known mistake accounts for `{part}`."),
        "in_some_cases": _("In {count} of its {total} failures, it gives the same result as a known mistake."),
    }[finding.form]
    if not lead:
        return [Prose(explanation)]
    # The explanation may call the rest of the answer right, which holds only where that is its one mistake.
    alone = _("If it were the only one:")
    lead = _("{sentence} {next_sentence}").format(sentence=lead.format(**finding.values), next_sentence=alone)
    return [Sentence(lead), Prose(explanation)]


def _clause(finding: Finding, verdict: Verdict, lesson: Lesson) -> str | None:
    if finding.form == "fact":
        text = _("`{first}` is right, but the task asks for more: `{fact}` must be `{right}`, and is `{got}`.")
        return text.format(**{name: _clipped(value) for name, value in finding.values.items()})
    if finding.form == "remembers":
        text = _("`{call}` gave two different results, with other calls between. Does something outlive a call?")
        return text.format(call=_clipped(finding.values["call"]))
    if not (verdict.case and verdict.expected and verdict.actual):
        return None
    return broken_clause(lesson.key(verdict.exercise), verdict.case, verdict.expected, verdict.actual)


def _headline(finding: Finding, is_second_fault: bool) -> str:
    if finding.form == "raised":
        return _("On another case, it raises an exception.") if is_second_fault else _("It raises an exception.")
    text = problem_text(finding.form)
    return (
        _("{sentence} {next_sentence}").format(sentence=_("Another case fails too."), next_sentence=text)
        if is_second_fault
        else text
    )


def _place(finding: Finding, verdict: Verdict) -> list[CardPart]:
    values = finding.values
    call = values["call"] or (show_call(verdict.exercise, verdict.case) if verdict.case else "")
    rows = [] if not call or finding.form in ("forbidden", "loops", "recursion") else [(_("call"), _clipped(call))]
    if finding.form == "forbidden":
        rows.append((_("uses"), values["culprit"]))
    if values.get("error"):
        rows.append((_("raised"), ": ".join(filter(None, (values["error"], values["message"])))))
    if values["line"]:
        rows.append((line_label(values["number"]), values["line"]))
    return [Rows(rows)] if rows else []


def _clipped(text: str) -> str:
    return text if len(text) <= LONGEST_CALL else text[:LONGEST_CALL] + " …"


def line_label(number: int) -> str:
    return _("line {number}").format(number=number) if number else _("in another cell")


def _number_in(cell: str, line: str, number: int) -> int:
    """Where a reported line stands in the cell as typed, or 0. IPython leaves out the blank lines at a cell's top."""
    found = [at for at, text in enumerate(cell.split("\n"), 1) if text.strip().startswith(line)]
    blank = cell.count("\n") - cell.lstrip().count("\n")
    return next((at for at in (number + blank, number) if at in found), 0)


def numbered_as_in(cell: str, verdict: Verdict) -> Verdict:
    def renumbered(values: dict[str, Any]) -> dict[str, Any]:
        return values | {"number": _number_in(cell, values["line"], values["number"])} if values.get("line") else values

    actual = verdict.actual
    if not cell or not verdict.invites_a_closer_look or actual is None:
        return verdict
    actual = replace(actual, line_number=_number_in(cell, actual.line, actual.line_number)) if actual.line else actual
    findings = tuple(replace(finding, values=renumbered(finding.values)) for finding in verdict.findings)
    return replace(verdict, actual=actual, findings=findings)
