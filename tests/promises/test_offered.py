"""A program or a script written against a release still finds all that it used."""

from promises.compare import assert_none, command_breaks, losses, name_breaks
from promises.offered import commands, lessons, names


def test_public_names_take_the_same_calls(release, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)  # the capstone reads the notebooks in the current folder
    assert_none(name_breaks(release.recorded("names"), names.public_names()))


def test_commands_take_the_same_flags_and_arguments(release):
    assert_none(command_breaks(release.recorded("commands"), commands.commands()))


def test_slips_give_the_same_exit_codes(release, tmp_path):
    assert_none(losses(release.recorded("exit_codes"), commands.exit_codes_of_slips(tmp_path)))


def test_lessons_have_exactly_their_exercises_and_points(release, tmp_path):
    """New lessons are welcome. A new exercise in an old lesson is not: it changes a graded class's total."""
    then, now = release.recorded("lessons"), lessons.lessons(tmp_path)
    assert_none(losses(then, now))
    for name in then:
        assert now[name] == then[name]
