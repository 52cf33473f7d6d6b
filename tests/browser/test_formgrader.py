"""An instructor uses Formgrader, in the JupyterLab that `teach lab` starts."""

import pytest
from playwright.sync_api import expect

from support.classes import LESSON, QUESTION, Class
from support.lab import keep, running
from support.submissions import solved
from tensorkata_course.grading.batch import isolation_notice
from tensorkata_course.sources.catalogue import find_lesson

pytestmark = pytest.mark.slow
WORDS = 'A stride is one number. <img src=x onerror="window.top.ranTheirScript = true">'


def press(page, row, button, outcome):
    """What the dialog says."""
    page.locator("#main-table tr", has_text=row).locator(f".{button} a").click()
    dialog = page.locator(".modal.in")
    expect(dialog).to_have_id(f"{outcome}-modal")
    expect(dialog).to_have_css("opacity", "1")
    said = dialog.inner_text()
    keep(page, f"formgrader-{button}-{row}")
    dialog.locator(".modal-footer button").click()
    expect(page.locator(".modal-backdrop")).to_have_count(0)
    return said


def test_a_score_given_in_formgrader_reaches_the_export_and_the_feedback(page, tmp_path, tmp_path_factory):
    course = Class.new(tmp_path / "class", tmp_path_factory)
    mistaken = find_lesson(LESSON).cell("is_contiguous").solved.replace("size != 1 and ", "")
    course.hand_in("ada", solved(is_contiguous=mistaken, **{QUESTION: WORDS}), "2027-01-10 00:00:00 UTC")
    spy = f"open({str(tmp_path / 'escaped')!r}, 'w').close()\n" + find_lesson(LESSON).cell("infer_shape").solved
    course.hand_in("bob", solved(infer_shape=spy))
    course.hand_in("eve", solved()).write_text('{"cells": [')

    with running(["teach", "lab", "--course", course.root], tmp_path / "jupyter") as server:
        # Formgrader asks a CDN for MathJax, and must work without it.
        page.route(lambda url: not url.startswith(server.url), lambda route: route.abort())
        page.goto(server.address("lab"))
        page.goto(server.url + page.locator(".tkd-head a").get_attribute("href"))
        page.locator("#main-table a[href*=manage_submissions]").click()
        expect(page.locator("#tensorkata")).to_contain_text(f"tensorkata teach grade {LESSON}")
        said = press(page, "ada", "autograde", "success")
        assert "graded 2 submissions" in said
        expect(page.locator("#main-table tr", has_text="bob")).to_contain_text("needs manual grading")
        assert (tmp_path / "escaped").exists() == bool(isolation_notice())
        assert "The grade of eve is held" in press(page, "eve", "generate-feedback", "error")
        assert "Your answer" in course.page("ada")

        page.get_by_role("link", name="Manual Grading").click()
        for heading in ("Assignment ID", "Notebook ID"):
            expect(page.locator("thead")).to_contain_text(heading)
            page.locator("tbody").get_by_role("link", name=LESSON).click()
        ((ada,),) = course.query(
            "SELECT n.id FROM submitted_notebook n JOIN submitted_assignment a ON a.id = n.assignment_id"
            " WHERE student_id = 'ada'"
        )
        page.locator(f"a[href*='{ada}']").first.click()

        expect(page.locator(".tensorkata-failed")).to_contain_text("is_contiguous((1,), (2,))")
        expect(page.locator("body")).to_contain_text(WORDS)
        expect(page.locator("#infer_shape-check")).to_have_attribute("placeholder", "2")
        for field, text, saved in ((QUESTION, "2.5", "grade"), (f"{QUESTION}-comment", "Give an example.", "comment")):
            with page.expect_response(lambda response, saved=saved: f"/api/{saved}/" in response.url) as answer:
                page.locator(f"#{field}").fill(text)
                page.locator(f"#{field}").blur()
            assert answer.value.ok
        assert page.evaluate("window.ranTheirScript") is None

        page.goto(server.address("formgrader"))
        assert "Wrote 2 pages" in press(page, LESSON, "generate-feedback", "success")

    assert (course.column()["ada"], course.column("status")["ada"]) == ("15.5", "graded")
    assert "Give an example." in course.page("ada")
