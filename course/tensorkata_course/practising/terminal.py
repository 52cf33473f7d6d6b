"""Practice in a terminal. The end of the input, or Ctrl+C, ends it with nothing lost."""

import sys
from contextlib import suppress
from textwrap import indent

from tensorkata_course.card import Prose, Sentence, parts_text, show
from tensorkata_course.errors import UserError
from tensorkata_course.language import _, half_width
from tensorkata_course.practising.answers import token_text
from tensorkata_course.practising.cards import question
from tensorkata_course.practising.history import History
from tensorkata_course.practising.marking import Marking
from tensorkata_course.practising.memory import Memory
from tensorkata_course.practising.overview import due_sentence, mastery_sentence, next_review
from tensorkata_course.practising.problems import Topic
from tensorkata_course.practising.sitting import Sitting

# й is on the key of q.
QUITTING = ("q", "й", "quit", "exit")


def sit(sitting: Sitting, count: int | None = None) -> None:
    print(_("Type your answer and press Enter. `?` shows the answer, and `q` ends."))
    with suppress(EOFError, KeyboardInterrupt):
        while (posed := sitting.posed) and sitting.answered != count:
            print(f"\n{posed.topic.title} ({sitting.status()})\n\n{indent(posed.listing, '    ')}\n")
            print(parts_text([Prose(question(posed))]))
            _take_answer(sitting)
            print(f"  {_where_to_read(posed.topic)}")
            _tell_trouble(sitting.memory)
            sitting.advance()
    print()
    show(sitting.summary())


def _take_answer(sitting: Sitting) -> None:
    while sitting.verdict is None:
        try:
            sitting.answer(_ask("> "))
        except UserError as error:
            print(parts_text([Sentence(str(error))]))
    show(sitting.verdict)


def _ask(prompt: str) -> str:
    if sys.stdin is None:
        raise EOFError
    text = input(prompt)
    if not sys.stdin.isatty():
        print()
    if half_width(text).strip().lower() in QUITTING:
        raise EOFError
    return text


def _where_to_read(topic: Topic) -> str:
    return _("Read more: {place}").format(place=topic.place) + f" ({topic.lesson.name}.ipynb)"


def _tell_trouble(memory: Memory) -> None:
    if memory.trouble:
        print(memory.trouble, file=sys.stderr)


def list_skills(history: History, topics: list[Topic]) -> None:
    for topic in topics:
        about = " · ".join(filter(None, [topic.title, next_review(history, topic)]))
        print(f"{history.mastery[topic.name].bar}  {topic.lesson.name:22}{topic.skill.id:26}{about}")
    print(f"\n{mastery_sentence(history, topics)} {due_sentence(history, topics)}")


def mark(marking: Marking) -> None:
    replies = {"y": True, "yes": True, token_text("yes"): True, "n": False, "no": False, token_text("no"): False}
    print(f"{marking.title}\n" + _("Which of these does your answer do?"))
    with suppress(EOFError, KeyboardInterrupt):
        for at, item in enumerate(marking.items):
            prompt = f"{parts_text([Prose(item)])} [y/n] "
            while (reply := half_width(_ask(prompt)).strip().lower()) not in replies:
                pass
            marking.points[at] = replies[reply]
        marking.save()
        show(marking.result())
        _tell_trouble(marking.memory)
