"""What the marking desk writes to the gradebook, and what it refuses to."""

import base64
import json
import re
from concurrent.futures import ThreadPoolExecutor

import pytest

from support.classes import LESSON, QUESTION, answered, download
from support.desk import Marker
from tensorkata_course.language import using_language
from tensorkata_course.sources.catalogue import find_lesson
from tensorkata_course.teach.desk.widget import PAGE
from tensorkata_course.teach.desk.words import desk_words
from tensorkata_course.teach.folder import ClassFolder
from tensorkata_course.teach.lab import DESK, DESK_CODE, write_desk
from tensorkata_course.workspace.lab_extension import EXTENSION

ON_TIME, LATER = "2027-01-10 00:00:00 UTC", "2027-01-11 00:00:00 UTC"
WORDS = {"ada": "Even spacing.", "bob": "No idea", "cy": " No  idea\n", "dee": "no idea", "eve": None, "fay": None}


def hand_in(course, student, words, when=ON_TIME, **code):
    course.hand_in(student, json.loads(answered(**code, **({QUESTION: words} if words else {}))), when)


@pytest.fixture
def marked(due_course):
    for student, words in WORDS.items():
        hand_in(due_course, student, words)
    due_course.teach("grade")
    return due_course


def points(course):
    """For the answer in words."""
    return {student: float(score) - 15 for student, score in course.column().items() if score}


def test_identical_and_blank_answers_belong_together(marked):
    groups = Marker(marked).groups()
    assert (groups[0], groups[-1]) == ({"bob", "cy"}, {"eve", "fay"})
    assert sorted(map(sorted, groups[1:-1])) == [["ada"], ["dee"]]


def test_a_mark_and_a_comment_reach_nbgrader_the_export_and_the_feedback(marked):
    marker = Marker(marked)
    assert (marker.tick("ada", 1, 3), marker.tick("bob")) == ("saved", "saved")
    assert marker.save("ada", "comment", "Give an example. 例を。") == "saved"
    assert marker.save("cy", "mark", {"score": 0.5}) == "saved"

    with marked.gradebook() as gradebook:
        grade = gradebook.find_grade(QUESTION, LESSON, LESSON, "ada")
        assert (grade.manual_score, grade.needs_manual_grade) == (2, False)
    assert points(marked) == {"ada": 2, "bob": 0, "cy": 0.5, "dee": 0, "eve": 0, "fay": 0}
    assert [name for name, status in marked.column("status").items() if status != "graded"] == ["dee"]
    marked.teach("feedback")
    assert "Give an example. 例を。" in marked.page("ada")

    assert marker.save("ada", "mark", None) == "saved"
    assert marked.column("status")["ada"] == "1 answer to grade"


def test_new_points_for_an_item_score_again_all_who_have_it_ticked_and_nobody_else(marked):
    marker = Marker(marked)
    marker.tick("ada", 1, 2), marker.tick("bob", 1), marker.tick("cy", 2), marker.tick("dee", 1)
    marked.score_by_hand("dee", 2.5)  # in Formgrader, over the ticks

    assert marker.set_item(1, {"points": "１，５"}) is None
    assert points(marked) == {"ada": 2.5, "bob": 1.5, "cy": 1, "dee": 2.5, "eve": 0, "fay": 0}
    assert marker.look().state["students"]["dee"]["mark"] == {"score": 2.5}

    assert marker.set_item(4, {"text": "Copied", "points": "−2"}) is None
    marker.tick("bob", 1, 4), marker.tick("ada", 1, 2, 3)
    assert (points(marked)["bob"], points(marked)["ada"]) == (0, 3)  # never below 0, nor above the question's points
    assert marker.set_item(1, None) is None
    assert points(marked)["ada"] == 2


def test_each_marker_reads_the_lessons_items_in_their_language_and_reworded_ones_as_they_are(marked):
    Marker(marked).set_item(2, {"text": "Any example"})
    with using_language("ja"):
        first, second, _third = (item["text"] for item in Marker(marked).state["items"])
    assert (first.startswith("本当の条件"), second) == (True, "Any example")


@pytest.mark.parametrize("wanted", [{"points": "4"}, {"points": "nan"}, {"points": ""}, {"text": " "}])
def test_a_bad_item_is_refused(marked, wanted):
    marker = Marker(marked)
    before = marker.state["items"]
    assert marker.set_item(1, wanted)
    assert marker.look().state["items"] == before


def test_nobody_overwrites_what_they_have_not_seen(marked):
    first, second = Marker(marked), Marker(marked)
    assert (first.tick("ada", 1), second.tick("ada", 1, 2)) == ("saved", "conflict")
    assert (first.tick("bob", 1), second.tick("bob", 1)) == ("saved", "saved")  # they agree
    assert (second.save("ada", "comment", "B"), first.save("ada", "comment", "A")) == ("saved", "conflict")
    marked.score_by_hand("cy", 2)
    assert first.tick("cy", 1) == "conflict"
    assert first.set_item(1, {"points": "2"}) is None
    assert "Someone else" in second.set_item(1, {"points": "0.5"})
    assert points(marked) == {"ada": 2, "bob": 2, "cy": 2, "dee": 0, "eve": 0, "fay": 0}

    assert second.look().tick("ada", 2) == "saved"


def test_of_markers_who_save_at_the_same_moment_exactly_one_is_told_that_it_was_saved(marked):
    markers = [Marker(marked) for _ in range(3)]
    with ThreadPoolExecutor(3) as pool:
        told = list(
            pool.map(lambda at: [markers[at].save(name, "mark", {"score": at + 1}) for name in WORDS], range(3))
        )
    winners = {name: [at + 1 for at in range(3) if told[at][row] == "saved"] for row, name in enumerate(WORDS)}
    assert winners == {name: [score] for name, score in points(marked).items()}


def test_changes_left_by_a_dead_kernel_can_be_sent_to_a_new_one(marked):
    marker = Marker(marked)
    heard, unheard = marker.change("ada", "mark", {"score": 1}), marker.change("bob", "mark", {"score": 2})
    rival = marker.change("bob", "mark", {"score": 3})
    marker.ask("save", changes=[heard])
    marker.service = type(marker.service)(marked.root)
    outcomes = marker.ask("save", changes=[heard, unheard, rival])
    assert [one["outcome"] for one in outcomes] == ["saved", "saved", "conflict"]
    assert (points(marked)["ada"], points(marked)["bob"]) == (1, 2)


def test_a_mark_is_not_given_to_work_or_points_other_than_those_on_the_page(marked):
    marker = Marker(marked)
    marker.tick("ada", 1)
    for student in ("ada", "bob"):
        hand_in(marked, student, f"Something else, by {student}.", LATER)
    marked.teach("grade")
    assert marker.ask("state", **marker.about)["edition"] != marker.state["edition"]
    assert marker.tick("bob", 1, 2, 3) == "outdated"

    assert marked.held() == {"ada"}
    marker.set_item(1, {"points": "2"})
    assert marked.held() == {"ada"}  # scoring again by the rubric is no second look
    assert marker.look().state["students"]["ada"]["isOutdated"]
    assert marker.tick("ada", 1) == "saved"
    assert (marked.held(), points(marked)["ada"]) == (set(), 2)

    marked.teach("points", LESSON, QUESTION, "6")
    assert marker.save("cy", "mark", {"score": 3}) == "outdated"


def test_ticks_go_with_a_file_that_turns_out_to_be_anothers(due_course, tmp_path):
    due_course.enrol("ID,Name\nada,Ada Park\nbob,Bob Lee\n")
    due_course.teach("init", "--due", "none")
    due_course.teach("collect", LESSON, download(tmp_path / "d.zip", {"ada.ipynb": answered(**{QUESTION: "Mine."})}))
    due_course.teach("grade")
    marker = Marker(due_course)
    marker.tick("ada", 1, 2)
    due_course.teach("decide", LESSON, "--match", "ada=bob")
    marker.set_item(1, {"points": "0.5"})
    due_course.teach("grade")
    assert points(due_course) == {"bob": 1.5}
    assert marker.look().state["students"]["bob"]["mark"] == {"ticks": ["rubric-1", "rubric-2"]}


def test_failed_code_is_grouped_by_what_it_does_and_earns_partial_credit(due_course):
    slip = find_lesson(LESSON).cell("is_contiguous").solved.replace("size != 1 and ", "")
    code = {"ada": slip, "bob": slip.replace("size", "n"), "cy": "def is_contiguous(shape, strides):\n    return True"}
    for student, source in code.items():
        hand_in(due_course, student, None, is_contiguous=source)
    hand_in(due_course, "dee", None)
    due_course.teach("grade")

    marker = Marker(due_course, "is_contiguous")
    assert marker.groups() == [{"ada", "bob"}, {"cy"}]
    assert len(marker.question["texts"]) == 3
    marker.tick("ada", 1), marker.tick("bob", 1)
    assert due_course.scores() == {"ada": 14, "bob": 14, "cy": 13, "dee": 15}


def test_students_text_stays_text_and_a_long_answer_comes_when_asked_for(due_course):
    hostile = '<img src=x onerror="alert(1)"> [x](javascript:alert(1)) ![x](http://example.invalid/x.png)'
    hand_in(due_course, "ada", hostile, is_contiguous="def is_contiguous(*_):\n    return '</pre><script>'")
    hand_in(due_course, "bob", "word " * 10_000)
    due_course.teach("grade")
    words, code = Marker(due_course), Marker(due_course, "is_contiguous").question
    for html in filter(None, (*words.question["texts"].values(), *code["texts"].values(), *code["cards"].values())):
        assert not re.search(r"<(img|script|a)\b", html)
    key = words.answers["bob"]["text"]
    assert words.question["texts"][key] is None
    assert words.ask("long_answer", key=key).count("word") == 10_000


def test_each_command_of_the_review_is_a_button_that_does_the_same(due_course, tmp_path):
    due_course.enrol("ID,Name\nada,Ada Park\nbob,Bob Lee\ncy,Cy Young\n")
    files = {"ada.pdf": "%PDF", "bob.ipynb": answered(), "mine.ipynb": answered("infer_shape")}
    due_course.teach("collect", LESSON, download(tmp_path / "d.zip", files))
    due_course.teach("grade")
    marker = Marker(due_course)
    offers = marker.offers()
    assert [effect for _student, effect in offers] == re.findall(r"^    # (.*)", due_course.teach("review"), re.M)
    assert (
        base64.b64decode(marker.ask("file", file=marker.ask("lesson", lesson=LESSON)["held"][0]["files"][0]["file"]))
        == b"%PDF"
    )

    by_hand = offers["ada", "give points by hand, before any late penalty"]
    assert "Fill in" in marker.click(by_hand)["error"]
    assert "0 to 18" in marker.click(by_hand, "19")["error"]
    marker.click(by_hand, "7,5")
    marker.click(offers["ada", "count it as on time"])
    marker.click(offers["bob", "say when it was handed in"], "2027-01-16 12:00")
    said = marker.click(offers[None, "say whose it is"], "Cy Young")["result"]["said"]
    assert "was missing, now held" in said and "yet to grade" not in said
    last = marker.click(marker.offers()["cy", "count it as on time"])["result"]
    assert (due_course.column(), marker.offers()) == ({"ada": "7.5", "bob": "13.2", "cy": "13"}, {})

    assert "in the meantime" in marker.click(by_hand, "1")["error"]
    marker.ask("undo", entry=last["entry"])
    assert due_course.held() == {"cy"}


def test_a_click_does_not_cover_a_file_that_came_after_the_page_was_drawn(due_course, tmp_path):
    due_course.enrol("ID\nada\n")
    due_course.teach("collect", LESSON, download(tmp_path / "1.zip", {"ada.pdf": "%PDF"}))
    marker = Marker(due_course)
    offer = marker.offers()["ada", "count it as not handed in"]
    due_course.teach("collect", LESSON, download(tmp_path / "2.zip", {"ada.docx": "PK"}))
    assert ("ada", "count it as not handed in") in marker.offers()
    assert "in the meantime" in marker.click(offer)["error"]


def test_accepting_one_doubt_leaves_the_students_others(due_course):
    hand_in(due_course, "ada", "First.", is_contiguous="def is_contiguous(*_):\n    return True")
    due_course.teach("grade")
    Marker(due_course).tick("ada", 1), Marker(due_course, "is_contiguous").tick("ada", 1)
    hand_in(due_course, "ada", "Second.", LATER, is_contiguous="def is_contiguous(*_):\n    return False")
    due_course.teach("grade")
    marker = Marker(due_course)
    for expected in ({"ada"}, set()):
        marker.click(marker.offers()["ada", "let that score stand"])
        assert due_course.held() == expected


def test_an_exercise_that_is_left_out_counts_again_for_its_last_points(course):
    for worth in ("5", "0"):
        course.teach("points", LESSON, "infer_shape", worth)
    questions = Marker(course).ask("lesson", lesson=LESSON)["questions"]
    assert [(one["points"], one["whenCounted"]) for one in questions if one["name"] == "infer_shape"] == [(0, 5)]


def test_the_page_says_only_words_that_it_is_given_and_all_of_them():
    scripts = "".join(path.read_text(encoding="utf-8") for path in PAGE.glob("*.js"))
    chosen_at_run_time = {"marking", "held", "settings", "penalty", "cap", "grace", "POINTS", "DATE", "ZONE"}
    assert set(re.findall(r"\bwords\.(\w+)", scripts)) | chosen_at_run_time == desk_words().keys()


def test_the_desks_notebook_is_the_one_that_the_extension_runs_and_replaces_no_other(course):
    assert json.dumps(DESK_CODE) in (EXTENSION / "desk.js").read_text(encoding="utf-8")
    (course.root / DESK).write_text(answered(), encoding="utf-8")
    for _ in range(2):
        write_desk(ClassFolder.open(course.root))
    assert [path.read_text(encoding="utf-8") for path in course.root.glob(f"backups/*/{DESK}")] == [answered()]
