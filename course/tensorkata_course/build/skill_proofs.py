"""Prove a skill sound, on a sample of its problems at each level."""

import ast
from collections import Counter
from collections.abc import Iterator
from random import Random

from tensorkata_course.errors import UserError
from tensorkata_course.language import _
from tensorkata_course.practising.cards import verdict_card
from tensorkata_course.practising.problems import Posed, Topic, pose
from tensorkata_course.practising.typed import judge
from tensorkata_course.skills import LEVELS
from tensorkata_course.sources.faults import Fault, SourceError

SAMPLE = 60
CARDS = 3
# What fits a third of a printed page, and a person's head.
MOST_LINES, WIDEST_LINE, LONGEST_ANSWER = 12, 76, 12
LEAST_VARIETY = 1 / 3
LARGEST_SHARE = 0.65


def sample(topic: Topic, level: int, count: int = SAMPLE) -> list[Posed]:
    random = Random(f"{topic.skill.id} {level}")
    return [pose(topic, level, random) for _number in range(count)]


def skill_faults(topic: Topic) -> list[Fault]:
    try:
        samples = {level: sample(topic, level) for level in LEVELS}
        flaws = [
            _("at level {level}, {flaw}").format(level=level, flaw=flaw)
            for level in LEVELS
            for flaw in _level_flaws(samples[level])
        ]
    except SourceError as error:
        return list(error.faults)
    except Exception as error:
        return [topic.fault_from(error)]
    drawn = [posed for problems in samples.values() for posed in problems]
    if not any(posed.problem.diagnose for posed in drawn):
        told = {name for posed in drawn for name in posed.wrong}
        flaws += [
            _("no problem tells the mistake `{name}`").format(name=name)
            for name in topic.skill.mistakes
            if name not in told
        ]
    return [topic.fault(f"`{topic.skill.id}`: {flaw}") for flaw in flaws]


def _level_flaws(problems: list[Posed]) -> Iterator[str]:
    first = problems[0]
    if [posed.code for posed in sample(first.topic, first.level, CARDS)] != [posed.code for posed in problems[:CARDS]]:
        yield _("the same seed gives other problems: draw only from the generator that `draw` is given")
    if (different := len({posed.code for posed in problems})) < LEAST_VARIETY * len(problems):
        yield _("only {different} of {total} problems differ").format(different=different, total=len(problems))
    texts = Counter(text for posed in problems for text in {each.text() for each in [posed.right, *posed.also_right]})
    if (commonest := texts.most_common(1)[0])[1] > LARGEST_SHARE * len(problems):
        yield _("`{answer}` is right for {count} of {total} problems").format(
            answer=commonest[0], count=commonest[1], total=len(problems)
        )
    for posed in problems:
        if flaw := _problem_flaw(posed):
            yield f"{flaw}:\n{posed.code}"
            return
    for posed in problems[:CARDS]:
        verdict_card(posed, None).html()  # raises if the working or the picture does


def _problem_flaw(posed: Posed) -> str | None:
    lines = posed.code.split("\n")
    if len(lines) > MOST_LINES or max(map(len, lines)) > WIDEST_LINE:
        return _("the code has more than {lines} lines, or a line has more than {width} characters").format(
            lines=MOST_LINES, width=WIDEST_LINE
        )
    if any(isinstance(node, ast.Import | ast.ImportFrom) for node in ast.walk(ast.parse(posed.code))):
        return _("the code imports something")
    if len(posed.right.tokens) > LONGEST_ANSWER:
        return _("the answer has more than {most} numbers").format(most=LONGEST_ANSWER)
    for mistake, answer in [(None, posed.right), *posed.wrong.items()]:
        try:
            judgement = judge(posed, answer.text())
        except UserError:
            return _("the answer `{answer}` cannot be typed: list its words in the skill's `words`").format(
                answer=answer.text()
            )
        if (judgement.is_right, judgement.mistake) != (mistake is None, mistake):
            return _("the answer `{answer}`, once typed, is taken for another").format(answer=answer.text())
    return None
