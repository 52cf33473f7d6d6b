"""The question bank, read as Moodle's importer reads it."""

import html
import re
from difflib import SequenceMatcher
from random import Random
from xml.etree import ElementTree

import pytest

from tensorkata_course.practising.problems import pose, topics_of
from tensorkata_course.practising.selection import find_topics
from tensorkata_course.practising.typed import judge
from tensorkata_course.quiz.choices import options_of
from tensorkata_course.quiz.drawing import draw_quiz, plan
from tensorkata_course.quiz.habits import habits_of
from tensorkata_course.quiz.markup import prose
from tensorkata_course.quiz.moodle import bank_xml
from tensorkata_course.skills import ERROR, LEVELS
from tensorkata_course.sources.catalogue import built_in_lessons


def text_of(markup):
    return html.unescape(re.sub(r"<[^>]+>", "", markup))


def bank(name, count):
    """Each problem of one skill, with its question."""
    quiz = draw_quiz(plan(find_topics([str(name)]), LEVELS, count, "seed"), 1, "seed")
    _category, *questions = ElementTree.fromstring(bank_xml(quiz))
    return list(zip(quiz.problems, questions, strict=True))


def options(question):
    return [text_of(answer.findtext("text")) for answer in question.findall("answer")]


def assert_graded_as_practice_does(posed, question):
    assert posed.listing in text_of(question.findtext("questiontext/text"))
    assert text_of(prose(posed.topic.rule)) in text_of(question.findtext("generalfeedback/text"))
    assert question.findtext("tags/tag/text") == f"level-{posed.level}"
    assert f"level {posed.level}" in question.findtext("name/text")
    told = set()
    for text, answer in zip(options(question), question.findall("answer"), strict=True):
        judgement = judge(posed, text)
        assert answer.get("fraction") == ("100" if judgement.is_right else "0"), (posed.code, text)
        cause = prose(posed.topic.text("mistake", judgement.mistake)) if judgement.mistake else ""
        assert text_of(answer.findtext("feedback/text")) == text_of(cause)
        told.add(judgement.mistake)
    if question.get("type") == "multichoice":
        assert told >= posed.wrong.keys()
        assert [answer.get("fraction") for answer in question.findall("answer")].count("100") == 1
        assert len(set(options(question))) == len(options(question)) >= 2
        assert question.findtext("single") == question.findtext("shuffleanswers") == "true"


@pytest.mark.parametrize("name", [topic.name for topic in topics_of(*built_in_lessons().values())])
def test_a_built_in_skill_is_graded_as_practice_does(name):
    for posed, question in bank(name, 6):
        assert_graded_as_practice_does(posed, question)


@pytest.mark.parametrize(
    ("name", "kind", "sizes"),
    [
        ("total", "numerical", {2}),
        ("third", "numerical", {2}),
        ("shape", "multichoice", {5, 6, 7}),
        ("order", "multichoice", {4, 5, 6, 7}),
        ("line", "multichoice", {4}),
        ("infinite", "multichoice", {5, 6, 7}),
    ],
)
def test_an_authors_skill_is_too(own, name, kind, sizes):
    for posed, question in bank(own / name, 30):
        assert_graded_as_practice_does(posed, question)
        assert question.get("type") == kind
        assert len(options(question)) in sizes


def test_a_number_may_be_rounded_to_two_places_and_no_further(own):
    for posed, question in bank(own / "third", 20):
        value, tolerance = (float(question.findtext(f"answer/{part}")) for part in ("text", "tolerance"))
        assert abs(round(posed.right.value, 2) - value) <= tolerance < 0.0055
        assert (tolerance == 0) == posed.right.value.is_integer()
        assert "not a fraction" in question.findtext("questiontext/text")


def test_error_is_always_offered_and_the_rest_look_alike(own):
    places = set()
    for _posed, question in bank(own / "shape", 40):
        assert ERROR in options(question)
        assert all(re.fullmatch(r"error|\(\d+, \d+, \d+\)", option) for option in options(question))
        places.add([answer.get("fraction") for answer in question.findall("answer")].index("100"))
    assert places >= {0, 1, 2, 3, 4}


def test_every_word_is_always_offered():
    for _posed, question in bank("view_copy_or_error", 9):
        assert sorted(options(question)) == ["copy", "error", "view"]


def test_near_misses_are_lines_of_the_code_and_orders_of_its_items(own):
    assert all(sorted(options(question)) == list("1234") for _posed, question in bank(own / "line", 9))
    for posed, question in bank(own / "order", 9):
        for option in options(question):
            assert sorted(map(int, re.findall(r"\d+", option))) == sorted(posed.right.tokens)


def test_neither_the_likest_option_nor_the_oddest_is_usually_right(own):
    """Unpadded, the right shape would always be the likest: each misconception swaps two of its sizes."""
    (topic,), random, places = find_topics([str(own / "shape")]), Random(0), []
    habits = habits_of(topic)
    while len(places) < 200:
        if (posed := pose(topic, 1, random)).right.value != ERROR:
            texts = [option.text("()") for option in options_of(posed, habits, random) if not option.has_words]
            ranked = sorted(texts, key=lambda one: sum(SequenceMatcher(None, one, other).ratio() for other in texts))
            places.append(ranked.index(posed.right.text("()")) / (len(texts) - 1))
    assert places.count(0) < 70
    assert places.count(1) < 70


def test_one_category_for_each_skill_whatever_its_title(quiz, own):
    root = ElementTree.parse(quiz("q.xml", "--lessons", own, "--count", 8, "--versions", 2)).getroot()
    assert [question.get("type") == "category" for question in root] == [True, False, False] * 8
    paths = [re.split(r"(?<!/)/(?!/)", text.text) for text in root.findall("question/category/text")]
    assert {tuple(path[:-1]) for path in paths} == {("$course$", "top", "tensorkata", "own")}
    assert paths[-1][-1] == "awkward: In//out ＜b＞bold＜//b＞ code"
    assert len({text.text for text in root.findall("question/name/text")}) == 16


def test_no_filter_finds_its_syntax_in_an_authors_text(own):
    ((posed, question),) = bank(own / "awkward", 1)
    shown = question.findtext("questiontext/text") + question.findtext("generalfeedback/text")
    assert not re.search(r"[$\\{]|\[\[|@@|<b>|<script", shown)
    assert "(y)" not in re.sub(r'<span class="nolink">[^<]*</span>', "", shown)
    assert posed.code in text_of(shown)
    assert "<script>alert(1)</script> costs $$5 & {{ more }}" in text_of(shown)


def test_each_language_has_the_same_questions_and_options(quiz, own):
    def content(language):
        root = ElementTree.parse(
            quiz("q.xml", "--lessons", "elements_after_reshape", own / "order", "--lang", language)
        )
        listings = [text.text.partition("<pre>")[2] for text in root.findall("question/questiontext/text")]
        return listings, [(answer.get("fraction"), answer.findtext("text")) for answer in root.iter("answer")]

    assert content("en") == content("ja") == content("ru")
