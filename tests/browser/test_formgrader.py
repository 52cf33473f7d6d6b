"""An instructor grades an answer in words, in the JupyterLab that `teach lab` starts."""

import pytest
from playwright.sync_api import expect

from support.classes import LESSON, QUESTION, Class
from support.lab import running
from support.submissions import solved
from tensorkata_course.sources.catalogue import find_lesson

pytestmark = pytest.mark.slow
WORDS = 'A stride is one number. <img src=x onerror="window.top.ranTheirScript = true">'


def test_a_score_given_in_formgrader_reaches_the_export_and_the_feedback(page, tmp_path, tmp_path_factory):
    course = Class.new(tmp_path / "class", tmp_path_factory)
    mistaken = find_lesson(LESSON).cell("is_contiguous").solved.replace("size != 1 and ", "")
    course.hand_in("ada", solved(is_contiguous=mistaken, **{QUESTION: WORDS}), "2027-01-10 00:00:00 UTC")
    course.teach("grade")

    with running(["teach", "lab", "--course", course.root], tmp_path / "jupyter") as server:
        # Formgrader asks a CDN for MathJax, and must work without it.
        page.route(lambda url: not url.startswith(server.url), lambda route: route.abort())
        page.goto(server.address("lab"))
        expect(page.locator(".jp-MarkdownViewer")).to_contain_text("A model answer")
        formgrader = page.frame_locator("#formgrader iframe")
        formgrader.get_by_role("link", name="Manual Grading").click()
        for heading in ("Assignment ID", "Notebook ID"):
            expect(formgrader.locator("thead")).to_contain_text(heading)
            formgrader.locator("tbody").get_by_role("link", name=LESSON).click()
        formgrader.get_by_role("link", name="Submission #1").click()

        expect(formgrader.locator(".tensorkata-failed")).to_contain_text("is_contiguous((1,), (2,))")
        expect(formgrader.locator("body")).to_contain_text(WORDS)
        expect(formgrader.locator("#infer_shape-check")).to_have_attribute("placeholder", "2")
        for field, text, saved in ((QUESTION, "2.5", "grade"), (f"{QUESTION}-comment", "Give an example.", "comment")):
            with page.expect_response(lambda response, saved=saved: f"/api/{saved}/" in response.url) as answer:
                formgrader.locator(f"#{field}").fill(text)
                formgrader.locator(f"#{field}").blur()
            assert answer.value.ok
        assert page.evaluate("window.ranTheirScript") is None

    assert (course.column(), course.column("status")) == ({"ada": "15.5"}, {"ada": "graded"})
    course.teach("feedback")
    assert "Give an example." in course.page("ada")
