"""Put a verdict into words, in the current language."""

from typing import Any

import numpy as np

from tensorkata_course.card import Card, CardPart, Label, Prose, Rows, Sentence
from tensorkata_course.checking.finding_words import line_label, most_useful
from tensorkata_course.checking.problem_words import problem_text
from tensorkata_course.language import _, current_language, ngettext
from tensorkata_course.sources.lesson import Lesson
from tensorkata_grader import Facts, Outcome, Verdict, same, show, show_call

MAX_VALUE_LENGTH = 400

Row = tuple[str, str]


def verdict_card(verdict: Verdict, lesson: Lesson, *, offer_hint: bool = True) -> Card:
    name, language = verdict.exercise, current_language()
    if verdict.status == "passed":
        title = ngettext("{name}: passed {count} case", "{name}: passed all {count} cases", verdict.tried)
        if verdict.is_prediction:
            title = _("{name}: correct")
        return Card("passed", title.format(name=name, count=verdict.tried), [], language)

    parts: list[CardPart] = []
    if verdict.missing:  # what it then did is no evidence of a mistake
        title = _("{name}: a module is missing")
        lack = _("Your answer needs the module `{module}`, which is not installed where it was checked.")
        parts += [*(Sentence(lack.format(module=module)) for module in verdict.missing), *evidence(verdict)]
    elif verdict.status == "not_attempted":
        title = _("{name}: not attempted yet")
        if offer_hint:
            parts.append(Prose(_("Write your answer in the cell above and run it, then run this check again.")))
    else:
        title = _("{name}: not right yet")
        parts.append(Prose(_counted(verdict, _summary(verdict))))
        parts += evidence(verdict)
        if findings := most_useful(verdict, lesson):
            parts += [Label(_("What is going on")), *findings]
        if offer_hint and verdict.invites_a_closer_look:
            offer = _("In a new cell, `{why}` looks for the line at fault, and `{hint}` gives a nudge.")
            parts.append(Prose(offer.format(why=f'why("{name}")', hint=f'hint("{name}")')))
        elif offer_hint and not verdict.mistake:
            parts.append(Prose(_("Stuck? Run `{call}` in a new cell.").format(call=f'hint("{name}")')))
    return Card(verdict.status, title.format(name=name), parts, language)


def _counted(verdict: Verdict, summary: str) -> str:
    if verdict.is_prediction or not verdict.reached:
        return summary
    if verdict.reached == verdict.tried:
        count = ngettext("{passes} of {total} case passes.", "{passes} of {total} cases pass.", verdict.tried)
    else:
        count = ngettext(
            "{passes} of {total} case had passed when the check stopped.",
            "{passes} of {total} cases had passed when the check stopped.",
            verdict.tried,
        )
    count = count.format(passes=verdict.passes, total=verdict.tried)
    return _("{sentence} {next_sentence}").format(sentence=count, next_sentence=summary)


def _summary(verdict: Verdict) -> str:
    if verdict.hidden:
        return _("It passes every case in the notebook, but fails a hidden one of the same kind.")
    actual = verdict.actual or Outcome()
    if verdict.is_prediction and verdict.problem in ("value", "shape", "nesting", "float", "type"):
        return _prediction_summary(verdict)
    if actual.error == "NotImplementedError" and not actual.message:  # the library's own says what it lacks
        return _("Your code reached `raise NotImplementedError`. Replace that line with the rest of your answer.")
    if actual.error == "RecursionError":
        return _("Your function called itself more deeply than Python allows.")
    if verdict.case and verdict.case.observed and verdict.problem in ("type", "nesting"):
        return problem_text("value")  # a script has several results, and one may be an error
    return problem_text(verdict.problem or "value")


def _prediction_summary(verdict: Verdict) -> str:
    expected, actual = (verdict.expected or Outcome()).value, (verdict.actual or Outcome()).value
    if isinstance(expected, dict) and isinstance(actual, dict) and expected.keys() == actual.keys():
        wrong = sum(not same(value, actual[key]) for key, value in expected.items())
        message = ngettext(
            "{count} entry out of {total} is not what happens.",
            "{count} entries out of {total} are not what happens.",
            wrong,
        )
        return message.format(count=wrong, total=len(expected))
    if verdict.problem in ("type", "nesting", "float"):
        return _("Your prediction is not written in the form that the task asks for.")
    return _("That is not what happens.")


def evidence(verdict: Verdict) -> list[CardPart]:
    """The failing case, with what was expected and what happened."""
    return [Rows(rows)] if (rows := _evidence_rows(verdict)) else []


def _evidence_rows(verdict: Verdict) -> list[Row]:
    actual, expected = verdict.actual, verdict.expected
    if actual is None:
        return []
    if verdict.is_prediction and expected is not None:
        return [(_("you wrote"), _short(actual.value))]
    rows: list[Row] = []
    if verdict.case is not None and verdict.problem not in ("forbidden", "loops", "recursion"):
        rows.append((_("call"), show_call(verdict.exercise, verdict.case)))
    if verdict.problem == "forbidden":
        rows.append((_("uses"), actual.message))
    elif verdict.problem == "not_callable":
        rows.append((_("got"), _short(actual.value)))
    elif verdict.problem == "changed" and actual.changed:
        name, after = actual.changed
        rows.append(
            (_("argument {name} became").format(name=name + 1 if isinstance(name, int) else name), _short(after))
        )
    elif (
        verdict.problem == "not_refused" and verdict.case and verdict.case.observed and isinstance(actual.value, Facts)
    ):
        first = verdict.case.observed[0]
        rows += [(_("expected"), "ValueError"), (_("got"), f"{first}  →  {_short(actual.value.get(first))}")]
    elif actual.stopped is None and expected is not None:
        # Where a judge has said what is wrong, one right result among many would only mislead.
        is_judged = any(finding.form == "judge" for finding in verdict.findings)
        rows += _side_by_side(expected, actual, verdict.problem == "shape")[is_judged:]
    elif actual.error:
        rows.append((_("raised"), _exception(actual)))
    if actual.line:
        rows.append((line_label(actual.line_number), actual.line))
    if actual.printed.strip():
        rows.append((_("printed"), "\n".join(actual.printed.rstrip().splitlines()[:6])))
    return rows


def _side_by_side(expected: Outcome, actual: Outcome, with_shapes: bool) -> list[Row]:
    if isinstance(expected.value, Facts) and isinstance(actual.value, Facts):
        observed = [name for name in expected.value if name in actual.value] or list(expected.value)
        facts = [name for name in observed if not same(expected.value[name], actual.value.get(name))][:2]
        return [
            (label, f"{name}  →  {_value(outcome.value.get(name), with_shapes)}")
            for name in facts or observed[:1]
            for label, outcome in ((_("expected"), expected), (_("got"), actual))
        ]
    wanted = next(iter(expected.value.items())) if isinstance(expected.value, Facts) else None
    shown = f"{wanted[0]}  →  {_short(wanted[1])}" if wanted else _value(expected.value, with_shapes)
    return [
        (_("expected"), "ValueError" if expected.error else shown),
        (_("raised"), _exception(actual)) if actual.error else (_("got"), _value(actual.value, with_shapes)),
    ]


def _exception(outcome: Outcome) -> str:
    return f"{outcome.error}: {outcome.message}" if outcome.message else str(outcome.error)


def _value(value: Any, with_shape: bool) -> str:
    if isinstance(value, np.ndarray):
        return f"array({_short(value)})" + (f"   shape={value.shape}" if with_shape or value.size == 0 else "")
    return _short(value)


def _short(value: Any) -> str:
    text = show(value)
    return text if len(text) <= MAX_VALUE_LENGTH else text[:MAX_VALUE_LENGTH] + " …"
