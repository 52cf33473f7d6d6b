"""A class of format 1 keeps its scores, even those that it had guessed, and then takes better evidence."""

import json
import shutil
import sqlite3
from contextlib import closing

import pytest

from promises.release import RELEASES, Release
from support.classes import Class, killed_at_write
from support.command import edit

FLIPS = {"s001": "12", "s002": "1.3", "s003": "3.8", "s004": ""}


@pytest.fixture
def old(tmp_path):
    return Class(Release(RELEASES / "0.1.0").unpack("class", tmp_path))


def test_nothing_of_the_class_is_moved_or_removed(old):
    def files():
        return {path: path.read_bytes() for path in old.root.rglob("*") if path.is_file()}

    before = files()
    assert old.column("score", "flips") == FLIPS
    changed = {path.name for path, content in before.items() if files().get(path) != content}
    assert changed == {"class.json", "gradebook.db", "tensorkata.json"}
    assert json.loads((old.root / ".tensorkata" / "class.json").read_bytes())["format"] == 2


@pytest.mark.parametrize(("late", "score"), [("null", "5"), ("false", "5"), ("true", "3.8")])
def test_a_time_that_was_only_the_downloads_costs_what_it_did(old, tmp_path, late, score):
    origin = old.root / "attempts" / "s003" / "flips" / "collected.json"
    edit(origin, '"exact": true', '"exact": false')
    edit(origin, '"late": null', f'"late": {late}')
    assert old.column("score", "flips") == FLIPS | {"s003": score}
    (tmp_path / "times.csv").write_text("ID number,Submitted at\ns003,2026-01-17 10:00\n")
    old.teach("collect", "flips", tmp_path / "times.csv")
    assert old.column("score", "flips") == FLIPS | {"s003": "2.6"}


def test_days_of_24_hours_stay_charged(old):
    edit(old.root / ".tensorkata" / "class.json", "Asia/Tokyo", "Europe/Berlin")
    edit(old.root / ".tensorkata" / "class.json", '"late_penalty": 10.0', '"late_penalty": 0.25')
    with closing(sqlite3.connect(old.root / "gradebook.db", isolation_level=None)) as database:
        database.execute("UPDATE assignment SET duedate = '2025-10-15 15:00:00.000000'")
    # 92 days and 30 minutes later, though the clocks show half an hour less than 92 days.
    assert old.column("late_submission_penalty", "flips")["s003"] == str(round(93 * 0.03, 2))


def test_an_attempt_that_was_set_aside_stays_aside_and_can_be_chosen(old):
    better = old.root / "submitted" / "s001" / "flips" / "flips.ipynb"
    shutil.copy(better, old.root / "attempts" / "s003" / "flips" / "flips.0123456789ab.ipynb")
    assert old.column("score", "flips") == FLIPS
    old.teach("decide", "flips", "s003", "--file", "flips.0123456789ab.ipynb", "--on-time")
    old.teach("grade", "flips")
    assert old.column("score", "flips") == FLIPS | {"s003": "9"}


def test_work_that_had_changed_since_grading_still_has(old):
    with (old.root / "submitted" / "s001" / "flips" / "flips.ipynb").open("a") as file:
        file.write("\n")
    assert old.column("status", "flips")["s001"] == "changed since grading"


@pytest.mark.parametrize("write", [1, 3, 6, 9, 14, 16])
def test_a_migration_that_is_killed_starts_again(old, write):
    with killed_at_write(write):
        assert old.run("export").code == 9
    assert old.column("score", "flips") == FLIPS
