"""The fixed words of the class report, in the current language. Backticks mark code."""

from tensorkata_course.language import _, ngettext
from tensorkata_course.teach.similarity import MIN_STATEMENTS
from tensorkata_course.teach.summary import points_text


def report_words() -> dict[str, str]:
    similar = ngettext(
        "Answers of {count} or more statement that are the same program once names, comments and spacing are set "
        "aside.",
        "Answers of {count} or more statements that are the same program once names, comments and spacing are set "
        "aside.",
        MIN_STATEMENTS,
    )
    return {
        "graded": _("students graded"),
        "median": _("median score"),
        "mean": _("mean score"),
        "awaiting": _("await the marking desk"),
        "distribution": _("Score distribution"),
        "distribution_label": _("Number of students by score"),
        "axis": _("points, after any late penalty"),
        "axis_so_far": _("points so far, after any late penalty"),
        "pass_rate": _("Pass rate by exercise"),
        "pass_rate_note": _(
            "A score set by hand counts here. Passed means full points. "
            "Work that was given only a total is not counted."
        ),
        "exercise": _("Exercise"),
        "passed": _("Pass rate"),
        "left_out": _("left out"),
        "teach_again": _("What to teach again"),
        "misconceptions": _(
            "The most common misconceptions: how many students have each, and what their feedback tells them."
        ),
        "no_misconceptions": _("No answer behaves like a known misconception."),
        "alike": _("Wrong in the same way"),
        "alike_note": _(
            "No listed mistake explains these answers, but those of a row fail the same cases with the same results. "
            "The shortest of each is shown."
        ),
        "nothing_graded": _("Nothing is graded yet."),
        "missing": _("Missing ({count})"),
        "excused": _("Excused ({count})"),
        "held": _("Held ({count})"),
        "held_note": _("These are in no figure above and in no export. `teach review` shows how to settle each."),
        "needs_a_look": _("Needs a look"),
        "late": _("Late ({count})"),
        "similar": _("Similar answers"),
        "similar_note": similar.format(count=MIN_STATEMENTS),
        "similar_caution": _(
            "These are pointers for a person and change no score: the hints lead honest students to the same code."
        ),
        "same_as": _("Same as"),
        "students": _("Students"),
        "statements": _("Statements"),
        "model": _("the model solution"),
        "each_other": _("each other"),
        "no_similar": _("None."),
        "by_student": _("Scores by student"),
        "student": _("Student"),
        "total": _("Total points"),
        "not_final": _("not final"),
        "term_note": _(
            "Scores are after any late penalty, and missing work counts as 0. "
            "A total leaves out the lessons that are excused or not due yet. "
            "While any work is held, ungraded or partly marked, it has only the points known so far."
        ),
    }


def students_text(count: int) -> str:
    return ngettext("{count} student", "{count} students", count).format(count=count)


def points_with_unit(points: float) -> str:
    # A fraction takes the form that 2 does, in English and in Russian.
    count = int(points) if points == int(points) else 2
    return ngettext("{points} point", "{points} points", count).format(points=points_text(points))


def outcome_text(outcome: str, count: int) -> str:
    return {
        "passed": _("{count} passed"),
        "partial": _("{count} with partial credit"),
        "failed": _("{count} wrong"),
        "not_attempted": _("{count} not attempted"),
        "unmarked": _("{count} not marked yet"),
    }[outcome].format(count=count)
