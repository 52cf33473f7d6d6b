"""The answers to one question, as the desk shows them, and which of them belong together."""

from collections import Counter

from markupsafe import Markup

from tensorkata_course.checking.verdict_card import verdict_card
from tensorkata_course.language import current_language
from tensorkata_course.notebook.render import Json
from tensorkata_course.teach.pages import card_html, lesson_html, student_html
from tensorkata_course.teach.results import GradingRecord
from tensorkata_course.teach.standings import Ledger, Standing
from tensorkata_grader.intake import checksum

BLANK = "blank"


def to_mark(ledger: Ledger, name: str) -> list[tuple[Standing, GradingRecord]]:
    """Every answer in words; of code, what has failed or has had a person's attention."""
    found, grade_id = [], ledger.lesson.grade_ids[name]
    for standing in ledger.in_state("graded", "held"):
        if (work := standing.submission) and (result := standing.result) and grade_id in work.grades:
            verdict, has_mark = result.verdict(name), work.grades[grade_id].manual is not None or name in work.comments
            if verdict is None or verdict.status == "failed" or has_mark:
                found.append((standing, result))
    return found


def question(ledger: Ledger, name: str) -> Json:
    """`texts` and `cards` are HTML, by an answer's `text` and `group`."""
    lesson, language, is_code = ledger.lesson, current_language(), name in ledger.lesson.exercise_ids
    answers, texts, cards = [], {}, {}
    for standing, result in to_mark(ledger, name):
        written, helpers = result.answers.get(name, ""), result.helpers.get(name, [])
        key = checksum(ascii([written, helpers]))
        group = _group(result, name, key)
        if key not in texts:
            texts[key] = (
                Markup("<pre>{}</pre>").format("\n\n".join([*helpers, written])) if is_code else student_html(written)
            )
        if group not in cards and (verdict := result.verdict(name)):
            cards[group] = card_html(verdict_card(verdict, lesson, offer_hint=False))
        assert standing.submission is not None
        answers.append(
            {
                "student": standing.student.id,
                "label": standing.student.label,
                "file": standing.submission.file,
                "isHeld": standing.state == "held",
                "group": group,
                "text": key,
            }
        )
    sizes = Counter(answer["group"] for answer in answers)
    # By checksum, since the roster's order would give hidden names away.
    answers.sort(key=lambda one: (one["group"] == BLANK, -sizes[one["group"]], one["group"], one["text"]))
    model = f"````\n{lesson.cell(name).solved}\n````" if is_code else lesson.text(f"{name}.answer", language)
    # The built-in rubrics give one point for each item. An author's may say anything, also between its items.
    rubric = "" if is_code or lesson.is_built_in else lesson.text(f"{name}.rubric", language)
    return {
        "isCode": is_code,
        "task": lesson_html(lesson.text(f"{name}.task", language).partition("\n")[2]),
        "model": lesson_html(model),
        "ownRubric": lesson_html(rubric),
        "answers": answers,
        "texts": texts,
        "cards": cards,
    }


def _group(result: GradingRecord, name: str, text: str) -> str:
    if not (written := result.answers.get(name, "").split()):
        return BLANK
    if verdict := result.verdict(name):
        # Code that never ran has no behaviour, and is like nothing but its own copies.
        return checksum(ascii((verdict.status, verdict.mistake, verdict.behaviour or text)))
    return checksum(ascii(written))
