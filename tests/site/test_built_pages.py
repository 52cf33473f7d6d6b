"""Every lesson in every language, as files."""

import gzip
import json
import re
from html import unescape

import pytest

from support.command import ROOT
from support.peers import needs
from support.site import Page, broken_links
from tensorkata_course.explaining.known_errors import known_errors
from tensorkata_course.language import using_language
from tensorkata_course.notebook.render import render_notebook
from tensorkata_course.sources.catalogue import built_in_lessons
from tensorkata_course.sources.glossary import glossary_source

needs("furo")
LESSONS = list(built_in_lessons().values())
each_language = pytest.mark.parametrize("language", ["en", "ja", "ru"])


@pytest.fixture(scope="module")
def site(whole_site):
    return whole_site


def test_no_link_is_broken_and_nothing_loads_from_another_host(site):
    assert broken_links(site) == []
    assert not (site / "lite").exists()


@each_language
def test_a_page_has_its_lessons_code_and_no_line_that_only_a_solution_has(site, language):
    index = {page["url"]: page["sections"] for page in json.loads((site / language / "search.json").read_bytes())}
    for lesson in LESSONS:
        text = Page(site / language / f"{lesson.name}.html").text
        searched = " ".join(section["text"] for section in index[f"{lesson.name}.html"])
        handed_out = {cell["id"]: cell["source"] for cell in render_notebook(lesson, language)["cells"]}
        public = "\n".join(handed_out.values())
        for cell in lesson.cells:
            if cell.kind not in ("text", "question"):
                assert handed_out[cell.id].strip() in text, (lesson.name, cell.id)
        lines = {line.strip() for name in lesson.exercise_ids for line in lesson.cell(name).solved.splitlines()}
        secret = [line for line in lines if len(line) > 20 and line not in public]
        assert secret
        steps = [page for path in recordings(site, language, lesson.name) for page in unpacked(path)]
        pictures = unescape("".join(page["picture"] for page in steps))
        assert [line for line in secret if line in text or line in searched or line in pictures] == [], lesson.name


def recordings(site, language, lesson):
    return sorted((site / language / "_static" / "pictures").glob(f"{lesson}-*-wide.gzip"))


def unpacked(path):
    return json.loads(gzip.decompress(path.read_bytes()))


@each_language
def test_each_picture_has_a_recording_that_starts_as_the_notebook_shows_it(site, language):
    for lesson in LESSONS:
        paths = recordings(site, language, lesson.name)
        html = (site / language / f"{lesson.name}.html").read_text(encoding="utf-8")
        assert len(paths) == html.count('class="tk-picture"') > 0
        solved = json.loads((ROOT / "solutions" / language / f"{lesson.name}.ipynb").read_bytes())
        outputs = {cell["id"]: cell.get("outputs") for cell in solved["cells"]}
        for path in paths:
            cell, _dash, at = path.name.removeprefix(f"{lesson.name}-").removesuffix("-wide.gzip").rpartition("-")
            said = "".join(outputs[cell][int(at)]["data"]["text/plain"]).split("\n  ")
            label = unescape(re.search('aria-label="(.*?)"', unpacked(path)[0]["picture"])[1])
            assert "; ".join(said).startswith(label), path.name


@each_language
def test_a_page_shows_outputs_errors_and_pictures(site, language):
    html = (site / language / "03_view.html").read_text(encoding="utf-8")
    assert "strides of y.view(2, 3, 2): (3, 1, 6)" in html
    assert '<pre class="tk-error">RuntimeError: view size is not compatible' in html
    assert '<div class="tk-picture" tabindex="0"><svg' in html


def test_sections_have_the_same_anchors_in_every_language(site):
    def anchors(language):
        pages = json.loads((site / language / "search.json").read_bytes())
        found = {page["url"]: [section["id"] for section in page["sections"][1:]] for page in pages}
        return found | {"glossary.html": sorted(found["glossary.html"])}  # each language has its own alphabet

    assert anchors("en") == anchors("ja") == anchors("ru")


@each_language
def test_the_glossary_is_in_the_navigation_and_the_search_and_leads_to_every_lesson(site, language):
    assert "glossary.html" in Page(site / language / "03_view.html").links
    linked = {link.partition(".")[0] for link in Page(site / language / "glossary.html").links if "#cell-" in link}
    assert linked == set(built_in_lessons())
    index = {page["url"]: page for page in json.loads((site / language / "search.json").read_bytes())}
    entries = {section["id"]: section["text"] for section in index["glossary.html"]["sections"][1:]}
    assert len(entries) == len(glossary_source().blocks("en"))
    assert "prefix sum" in entries["term-running-sum"]
    assert "href" not in entries["term-running-sum"]
    assert not index["glossary.html"]["isLesson"]


@each_language
def test_the_index_has_every_error_word_for_word(site, language):
    page = Page(site / language / "errors.html")
    with using_language(language):
        for error in known_errors():
            assert error.id in page.ids
            assert all(message.sample in page.text for message in error.messages)
            assert error.cause.replace("`", "") in page.text
            assert error.advice.replace("`", "") in page.text
    assert ("Cause:" in page.text) == (language == "en")
