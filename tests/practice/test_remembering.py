"""Mistakes come back at growing intervals, mastery is earned, and the record survives what files suffer."""

import json
from itertools import pairwise
from random import Random

import pytest

from tensorkata_course.errors import UserError
from tensorkata_course.practising.history import History
from tensorkata_course.practising.memory import Memory
from tensorkata_course.practising.placement import PROBES, Placement
from tensorkata_course.practising.practice import Practice
from tensorkata_course.practising.record import Answered, FailedCheck
from tensorkata_course.practising.selection import built_in_topics, find_topics
from tensorkata_course.sources.catalogue import built_in_lessons

SKILL = "strides_and_offset"


def practice(memory, *names, **options):
    return Practice(memory, Random(0), find_topics(names) if names else [], **options)


def solve(sitting):
    posed = sitting.posed
    sitting.answer(posed.right.text())
    sitting.advance()
    return posed


def test_a_mistake_comes_back_on_new_problems_at_growing_intervals(memory, clock):
    sitting = practice(memory, SKILL)
    seen = [sitting.posed.code]
    mistake, answer = next(iter(sitting.posed.wrong.items()))
    sitting.answer(answer.text())
    days = []
    for day in range(120):
        if Memory(memory.path).history.due(SKILL, clock.time.date()):
            again = solve(Practice(Memory(memory.path), Random(day + 1), []))
            assert (again.topic.name, mistake in again.wrong, again.code in seen) == (SKILL, True, False)
            seen.append(again.code)
            days.append(day)
        clock.wait(days=1)
    gaps = [later - earlier for earlier, later in pairwise(days)]
    assert days[:2] == [0, 1]
    assert len(gaps) >= 4
    assert all(shorter < longer for shorter, longer in pairwise(gaps))

    memory.add(Answered(SKILL, 1, False, mistake=mistake))
    assert memory.history.is_due(SKILL, mistake, clock.time.date())


def test_other_problems_come_between_a_mistake_and_its_review(memory):
    sitting = practice(memory)
    missed = sitting.posed.topic.name
    sitting.answer("?")
    sitting.advance()
    assert [solve(sitting).topic.name == missed for _turn in range(3)] == [False, False, True]


def test_a_right_answer_that_could_not_show_the_mistake_leaves_it_due(memory, clock):
    memory.add(FailedCheck(SKILL, "one"), Answered(SKILL, 1, True, tested=["another"]))
    assert memory.history.is_due(SKILL, "one", clock.time.date())


def test_a_mistake_that_the_chosen_level_cannot_show_waits_for_another(memory, clock):
    memory.add(FailedCheck("negative_axes", "keeps_the_axis"))
    solve(practice(memory, "negative_axes", level=3))
    assert memory.history.is_due("negative_axes", "keeps_the_axis", clock.time.date())
    assert solve(practice(memory, "negative_axes")).level == 1
    assert not memory.history.due("negative_axes", clock.time.date())


def test_a_check_that_fails_again_and_again_is_one_mistake(memory):
    for _run in range(5):
        memory.add_failed_checks([FailedCheck(SKILL, "one")])
    assert len(memory.path.read_text().split("\n")[1:]) == 1


def test_right_answers_raise_the_level_and_wrong_ones_lower_it(memory):
    sitting = practice(memory, SKILL)
    assert [solve(sitting).level for _turn in range(9)] == [1, 1, 1, 2, 2, 2, 3, 3, 3]
    assert memory.history.mastery[SKILL].bar == "●●●"
    for _turn in range(2):
        sitting.answer("?")
        sitting.advance()
    assert Memory(memory.path).history.mastery[SKILL].bar == "●●○"


def test_one_answer_for_everything_passes_no_level_even_when_it_is_right(clock):
    history = History([(clock.time.date(), Answered(SKILL, 1, True, answer="view"))] * 50)
    assert history.mastery[SKILL].passed == 0


def test_practice_keeps_to_the_lessons_studied_and_goes_on_when_they_are_mastered(memory):
    sitting = practice(memory, studied={"02_strides", "05_broadcasting"})
    lessons = [solve(sitting).topic.lesson.name for _turn in range(60)]
    assert set(lessons[:30]) == {"02_strides", "05_broadcasting"}
    assert "01_tensors" in lessons[45:]


def test_two_notebooks_share_one_record(memory, clock):
    other = Memory(memory.path)
    memory.add(FailedCheck(SKILL, "one"))
    other.add(FailedCheck(SKILL, "two"))
    assert len(memory.history.due(SKILL, clock.time.date())) == 2


@pytest.mark.parametrize(
    "damage",
    [
        b'{"format": 1, "at": "2027-03-01T09',
        b"\xff\x00\x00",
        b"[1]",
        b'{"format": 1, "at": "2027-03-01", "kind": "answered", "skill": [], "level": 1, "right": true}',
        b'{"format": 1, "at": "2027-03-01", "kind": "answered", "skill": "a", "level": 9, "right": false}',
        b'{"format": 1, "at": "9999-12-31", "kind": "check", "skill": "since_removed"}',
        b'{"format": 1, "at": "2027-03-01", "kind": "placed", "skip": 3}',
    ],
)
def test_a_damaged_line_costs_only_itself(memory, clock, damage):
    memory.add(FailedCheck(SKILL, "one"))
    memory.path.write_bytes(memory.path.read_bytes() + b"\n" + damage)
    Memory(memory.path).add(FailedCheck(SKILL, "two"))
    assert len(Memory(memory.path).history.due(SKILL, clock.time.date())) == 2
    assert solve(practice(Memory(memory.path))).topic.name == SKILL


def test_a_later_releases_record_is_refused_and_left_alone(memory):
    memory.path.write_text(saved := json.dumps({"format": 2}))
    with pytest.raises(UserError, match="newer tensorkata"):
        Memory(memory.path)
    assert memory.path.read_text() == saved


def test_a_record_that_cannot_be_written_says_so_and_practice_goes_on(tmp_path):
    (tmp_path / "file").touch()
    sitting = practice(Memory(tmp_path / "file" / "practice.jsonl"), SKILL)
    assert [solve(sitting).level for _turn in range(4)] == [1, 1, 1, 2]
    assert "could not be saved" in sitting.memory.trouble


def place(memory, reply):
    sitting = Placement(memory, Random(0))
    while sitting.posed:
        assert memory.history.lessons_to_skip is None  # half a test gives no advice
        sitting.answer(reply(sitting.posed))
        sitting.advance()
    return sitting.answered, Memory(memory.path).history.lessons_to_skip


def test_an_expert_skips_all_but_the_projects_after_eleven_problems(memory):
    taught = [name for name in built_in_lessons() if name not in ("12_capstone", "17_your_tensor")]
    assert place(memory, lambda posed: posed.right.text()) == (11, taught)


def test_a_guesser_skips_nothing_and_is_given_nothing_to_review(memory, clock):
    assert place(memory, lambda posed: "error" if "error" in posed.topic.skill.words else "?") == (len(PROBES), [])
    assert not any(memory.history.due(topic.name, clock.time.date()) for topic in built_in_topics())


def test_a_missed_lesson_is_never_skipped_and_those_under_it_are_then_asked(memory):
    missed = ("03_view", "01_tensors", "08_scan_structures", "07_scan")
    _count, skip = place(memory, lambda posed: "?" if posed.topic.lesson.name in missed else posed.right.text())
    assert [name[:2] for name in skip if name < "09"] == ["01", "02", "04", "05", "06"]
