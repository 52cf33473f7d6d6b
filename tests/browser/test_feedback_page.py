"""A feedback page on a phone."""

import pytest

from support.classes import QUESTION, Class
from support.submissions import solved

pytestmark = pytest.mark.slow

FURTHEST_RIGHT = "Math.max(...[...document.querySelectorAll('body *')].map(it => it.getBoundingClientRect().right))"


def test_nothing_is_cut_off_at_320_pixels(browser, tmp_path, tmp_path_factory):
    course, languages = Class.new(tmp_path / "class", tmp_path_factory), ("en", "ja", "ru")
    words = f"${' + '.join('abcdefghijklmnopqrstuvwxyz')}$ {'long' * 30}"
    for language in languages:
        work = solved(language=language, is_contiguous="def is_contiguous(*a):\n    return 1 / 0", **{QUESTION: words})
        course.hand_in(language, work, name=f"{'x' * 60}.ipynb")
    course.teach("grade")
    course.teach("feedback")
    with browser.new_page(viewport={"width": 320, "height": 600}) as page:
        for language in languages:
            page.set_content(course.page(language).replace("<details>", "<details open>"))
            assert page.evaluate(FURTHEST_RIGHT) <= 320, language
