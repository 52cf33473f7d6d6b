"""A reader who searches a site of all the lessons."""

import tomllib
from pathlib import Path

import pytest
from playwright.sync_api import expect

from support.peers import needs
from support.site import watch_requests
from tensorkata_course.site import glossary

needs("furo")
QUERIES = tomllib.loads(Path(__file__).with_name("search_queries.toml").read_text(encoding="utf-8"))
# In one call for all queries: a round trip for each would take most of the test's time.
ASK = """queries => queries.map((query) => {
    const [box, results] = ["tk-query", "tk-results"].map((id) => document.getElementById(id));
    box.value = query;
    box.dispatchEvent(new Event("input"));
    const first = results.firstElementChild;
    return {
        first: first && (first.id || first.querySelector("a").getAttribute("href")),
        marks: [...(first?.querySelectorAll("mark") ?? [])].map((mark) => mark.textContent.toLowerCase()),
        says_nothing: !document.getElementById("tk-nothing").hidden,
    };
})"""


@pytest.fixture(scope="module")
def ask(served, browser):
    context = browser.new_context()
    problems = watch_requests(context, served)
    pages = {language: context.new_page() for language in QUERIES}
    for language, page in pages.items():
        page.on("pageerror", lambda error: problems.append(error))
        page.goto(f"{served}{language}/search.html")
        expect(page.locator("#tk-unavailable")).to_be_hidden()
    yield lambda language, queries: dict(zip(queries, pages[language].evaluate(ASK, list(queries)), strict=True))
    context.close()
    assert problems == []


@pytest.mark.parametrize("language", QUERIES)
def test_the_right_lesson_comes_first_and_an_unrelated_query_finds_nothing(ask, language):
    wanted = {query: lessons.split() for lessons, queries in QUERIES[language].items() for query in queries}
    found = {
        query: "nothing" if result["says_nothing"] else result["first"].partition("_")[0].lstrip("0")
        for query, result in ask(language, wanted).items()
    }
    assert {query: lesson for query, lesson in found.items() if lesson not in wanted[query]} == {}


@pytest.mark.parametrize(
    ("language", "marks"),
    [
        ("en", {"prefix sum": "cumsum", "topological sort": "topological order", "transposing": "transpose"}),
        ("ja", {"ひし形": "ひし形", "ブロードキャスティング": "ブロードキャスト", "gradient": "勾配"}),
        ("ru", {"слайсы": "срез", "свертка": "свёртка"}),
    ],
)
def test_an_excerpt_marks_the_lessons_word_for_what_was_typed(ask, language, marks):
    for query, result in ask(language, marks).items():
        assert marks[query] in result["marks"], query


def test_a_fragment_of_an_error_leads_to_its_entry_though_lessons_have_its_words(ask):
    entries = {
        "must match the size of tensor": "shapes-clash",
        "could not be broadcast together with shapes": "shapes-clash",
        "same nested structure.": "08_scan_structures.html",  # short, and the lesson quotes it
        "don't have the same nested": "carry-structure",
    }
    assert {query: result["first"] for query, result in ask("ru", entries).items()} == entries


def test_a_very_long_paste_is_ranked_by_its_start(ask):
    (result,) = ask("en", ["prefix sum " * 30 + "broadcasting " * 9000]).values()
    assert result["first"] == "07_scan.html"


def test_a_language_without_a_glossary_has_the_english_names():
    assert glossary.terms("xx") == glossary.terms("en") != []
    assert glossary.ignored_words("xx") == glossary.ignored_words("en") != []
