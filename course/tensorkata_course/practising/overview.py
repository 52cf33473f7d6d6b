"""What is due, and how far each skill is mastered: for the start page, the widget and `tensorkata progress`."""

from tensorkata_course.language import _, current_language, ngettext
from tensorkata_course.practising import record
from tensorkata_course.practising.history import STREAK, History
from tensorkata_course.practising.problems import Topic

MOST_LISTED = 6


def due_sentence(history: History, topics: list[Topic]) -> str:
    """With dates, since a page may be read days after it was written."""
    today = record.now().date()
    days = [review.due for topic in topics for review in history.reviews[topic.name].values()]
    if count := sum(day <= today for day in days):
        message = ngettext("{count} mistake is due for review.", "{count} mistakes are due for review.", count)
        return message.format(count=count)
    return _("The next review is due on {date}.").format(date=min(days)) if days else _("Nothing is due for review.")


def due_titles(history: History, topics: list[Topic]) -> list[str]:
    """The first few skills with a mistake that is due."""
    counts = {topic: len(history.due(topic.name, record.now().date())) for topic in topics}
    titles = [topic.title + (f" ({count})" if count > 1 else "") for topic, count in counts.items() if count]
    return titles if len(titles) <= MOST_LISTED else [*titles[: MOST_LISTED - 1], "…"]


def mastery_sentence(history: History, topics: list[Topic]) -> str:
    message = ngettext("{mastered} of {total} skill mastered.", "{mastered} of {total} skills mastered.", len(topics))
    return message.format(mastered=sum(history.mastery[topic.name].is_full for topic in topics), total=len(topics))


def next_review(history: History, topic: Topic) -> str:
    day = min((review.due for review in history.reviews[topic.name].values()), default=None)
    return "" if day is None else _("due") if day <= record.now().date() else day.isoformat()


def mastery_table(history: History, topics: list[Topic]) -> str:
    """In Markdown, with its legend."""
    rows = [(_("Lesson"), _("Skill"), _("Mastery"), _("Review")), (":--",) * 4]
    for before, topic in zip([None, *topics], topics, strict=False):
        lesson = "" if before and before.lesson is topic.lesson else topic.lesson.title(current_language())
        review = next_review(history, topic)
        rows.append((lesson, topic.title, history.mastery[topic.name].bar, review and f"**{review}**"))
    table = "\n".join("| " + " | ".join(cell.replace("|", "\\|") for cell in row) + " |" for row in rows)
    legend = _("Each ● is a level passed, by {count} right answers in a row.").format(count=STREAK)
    return f"{mastery_sentence(history, topics)} {legend}\n\n{table}"
