"""A translation cannot fall behind unnoticed."""

import re

import pytest

from support.command import edit, tensorkata
from tensorkata_course.sources.folder import FolderLesson


@pytest.fixture
def translated(lesson):
    """The scaffold with an accepted Russian text, which is the English with one word changed in each block."""
    english = (lesson / "en.md").read_text(encoding="utf-8")
    (lesson / "ru.md").write_text(re.sub(r"(?<=[.?])\n(?=\n<!--|\Z)", " Да.\n", english), encoding="utf-8")
    assert "unreviewed" in verify(lesson).out
    tensorkata("translate", "accept", "ru", lesson).succeeded()
    verify(lesson).succeeded()
    return lesson


def verify(lesson):
    return tensorkata("author", "verify", lesson, "--quick")


def status(lesson):
    return tensorkata("translate", "status", "ru", lesson).succeeded()


def test_a_changed_original_is_stale_until_its_block_is_named(translated):
    edit(translated / "en.md", "Join what comes", "Glue what comes")
    assert verify(translated).code == 1
    report = status(translated)
    assert "stale: `shape_after_sum.hint1`" in report
    assert "-Join what comes" in report
    assert "+Glue what comes" in report

    assert tensorkata("translate", "accept", "ru", translated).succeeded() == "Blocks accepted: 0\n"
    assert verify(translated).code == 1
    tensorkata("translate", "accept", "ru", translated, "shape_after_sum.hint1").succeeded()
    assert status(translated) == "ru sums: current\n"


def test_rewrapping_the_original_changes_nothing(translated):
    edit(translated / "en.md", "Join what comes", "Join\nwhat  comes")
    assert status(translated) == "ru sums: current\n"


@pytest.mark.parametrize(
    ("old", "new"),
    [("`keepdim=True`", "`keepdims=True`"), ("Join what", "Join $x^2$"), ("Join what", "[Join](other.md)")],
)
def test_code_formulas_and_links_must_match_the_original(translated, old, new):
    edit(translated / "ru.md", old, new)
    assert "differs:" in verify(translated).out


def test_a_block_without_an_original_is_orphaned(translated):
    edit(
        translated / "ru.md",
        "<!-- block: why_keepdim.task",
        "<!-- block: gone -->\nДа.\n\n<!-- block: why_keepdim.task",
    )
    assert "orphaned: `gone`" in verify(translated).out


def test_gaps_are_listed_and_filled_with_marked_english(lesson):
    tensorkata("translate", "new", "ru", lesson).succeeded()
    edit(lesson / "ru.md", "<!-- block: opening -->\n", "<!-- block: opening -->\n# Сумма\n")
    tensorkata("translate", "accept", "ru", lesson).succeeded()
    tensorkata("translate", "new", "ru", lesson).succeeded()
    verify(lesson).succeeded()
    assert status(lesson).startswith("ru sums: 12 missing\n  missing: predict_sum_shape.task ")
    assert FolderLesson(lesson).title("ru") == "Сумма"
    assert re.fullmatch(r"Join what .*\n\n\*\([а-яё ]+\)\*", FolderLesson(lesson).hints("shape_after_sum", "ru")[0])


@pytest.mark.parametrize(
    ("arguments", "says"),
    [
        (["accept", "ru", "{lesson}", "nothing"], "no translation of a block `nothing`"),
        (["accept", "tlh", "{lesson}"], "There is no language 'tlh'"),
        (["status", "ru", "03_veiw"], "Did you mean '03_view'?"),
        (["new", "../up"], "is not a language code"),
        (["new", "en"], "English is the original"),
    ],
)
def test_slips_get_one_line(translated, arguments, says):
    assert says in tensorkata("translate", *(word.format(lesson=translated) for word in arguments)).refused()
