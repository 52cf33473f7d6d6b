"""Our SQL runs only on the tables that it was written for, and on an SQLite as old as Debian 11's."""

import re
import sqlite3
from contextlib import closing

import pytest

from support.submissions import solved
from tensorkata_course.teach.gradebook import SCHEMA_VERSION

# Syntax that SQLite gained after 3.34.
TOO_NEW = re.compile(r"\b(RETURNING|MATERIALIZED|STRICT|DROP COLUMN|(RIGHT|FULL) (OUTER )?JOIN|DISTINCT FROM)\b|->")


def test_the_schema_that_we_know_is_the_installed_nbgraders(course):
    assert course.query("SELECT version_num FROM alembic_version") == [(SCHEMA_VERSION,)]


@pytest.mark.parametrize("change", ["UPDATE alembic_version SET version_num = 'f00'", "DROP TABLE alembic_version"])
def test_another_schema_is_refused_untouched(course, change):
    course.hand_in("ada", solved())
    path = course.root / "gradebook.db"
    with closing(sqlite3.connect(path, isolation_level=None)) as database:
        database.execute(change)
    before = path.read_bytes()
    for command in ("grade", "export", "feedback", "report", "init"):
        assert "nbgrader db upgrade" in course.run(command).refused()
    assert path.read_bytes() == before


def test_no_statement_needs_a_newer_sqlite(course, monkeypatch):
    statements, connect = [], sqlite3.connect

    def traced(*arguments, **options):
        connection = connect(*arguments, **options)
        connection.set_trace_callback(statements.append)
        return connection

    monkeypatch.setattr(sqlite3, "connect", traced)
    course.hand_in("ada", solved(), "2027-01-13 00:00:00 UTC")
    course.teach("init", "--due", "2027-01-12", "--late-penalty", "5")
    course.teach("grade")
    course.teach("extend", "03_view", "ada", "1")
    assert any("INSERT INTO grade" in statement for statement in statements)
    assert [statement for statement in statements if TOO_NEW.search(statement)] == []
