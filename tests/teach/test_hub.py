"""A class on a hub, without the hub: the students are uids, and their part is called directly."""

import itertools
import json
import os
import runpy
import shutil
import sys
import tempfile
import time
from datetime import UTC, datetime, timedelta
from pathlib import Path
from types import SimpleNamespace

import pytest
from traitlets.config import Config

from support.classes import LESSON, answered, run_each_notebook_once, text_of
from support.command import tensorkata
from support.submissions import handed_out
from tensorkata_course.hub import student
from tensorkata_course.hub.address import hub_address
from tensorkata_course.hub.exchange import checksum, installed_classes
from tensorkata_course.hub.seat import Seat, User
from tensorkata_course.language import using_language
from tensorkata_course.notebook.render import notebook_text
from tensorkata_course.teach.hub import inbound
from tensorkata_course.teach.hub.settings import FOR_THE_HUB

pwd = pytest.importorskip("pwd")
UIDS = {"ada": 61011, "bob": 61012, "eve": 61013}
GOOD, POOR = answered(), answered("is_contiguous")
PAST, FUTURE = "2021-01-15 23:59", "2999-01-15 23:59"


class Hub:
    """Files are made as root, and then given to the uid that would have made them."""

    def __init__(self, course, place):
        self.course, self.place, self.tokens = course, place, itertools.count()
        (place / "exchange").mkdir()
        (place / "exchange").chmod(0o1777)
        course.enrol("id,login,name\ns1,ada,Ada Lovelace\nbob,,Bob Kahn\n")
        self.check("--exchange", place / "exchange")
        (self.exchange,) = installed_classes(course.root / "hub")
        self.sync("--release", "3")

    def check(self, *options):
        return self.course.run("hub", *options).out

    def sync(self, *options):
        return self.course.teach("sync", *options)

    def seat(self, name, hub_name=None):
        home = self.place / (hub_name or name)
        return Seat(self.exchange, User(hub_name or name, name, UIDS[name], home, home / ".private"))

    def as_user(self, name, action):
        before = set(self.exchange.inbound.iterdir())
        result = action()
        for entry in set(self.exchange.inbound.iterdir()) - before:
            for path in (entry, *([] if entry.is_symlink() else entry.rglob("*"))):
                os.chown(path, UIDS[name], -1, follow_symlinks=False)
        time.sleep(0.01)  # a ctime is only as fine as the kernel's tick
        return result

    def page(self, name, hub_name=None):
        seat = self.seat(name, hub_name)
        return text_of(self.as_user(name, lambda: student.start_page([seat], self.place)).partition("</style>")[2])

    def press(self, name, content, late=False):
        self.page(name)
        (path := self.seat(name).notebook(LESSON)).write_text(content, encoding="utf-8")
        return self.as_user(name, lambda: student.hand_in([self.seat(name)], path, accepts_lateness=late))

    def leave(self, name, content, sender=None, time=None):
        """As `nbgrader submit` does. `content` may be a function that makes the file."""
        stamp = time or f"{datetime.now(UTC):%Y-%m-%d %H:%M:%S.%f}"
        path = self.exchange.inbound / f"{sender or name}+{LESSON}+{stamp} UTC+x{next(self.tokens)}" / f"{LESSON}.ipynb"

        def make():
            path.parent.mkdir()
            content(path) if callable(content) else path.write_text(content, encoding="utf-8")

        self.as_user(name, make)
        return path

    def due(self, date):
        self.course.teach("init", "--due", date, "--late-penalty", "10")
        self.sync()

    def scores(self):
        return {name: float(score) for name, score in self.course.column().items() if score}


@pytest.fixture
def hub(course, monkeypatch):
    if os.geteuid() != 0:
        pytest.skip("only root can give files to other uids")
    run_each_notebook_once(monkeypatch)
    accounts = {name: pwd.struct_passwd((name, "x", uid, uid, "", "/nonexistent", "")) for name, uid in UIDS.items()}
    monkeypatch.setattr(pwd, "getpwnam", accounts.__getitem__)
    monkeypatch.setattr(pwd, "getpwuid", {one.pw_uid: one for one in accounts.values()}.__getitem__)
    with tempfile.TemporaryDirectory() as name:  # not pytest's own folder, which students could not enter
        Path(name).chmod(0o755)
        made = Hub(course, Path(name))
        made.accounts = accounts
        yield made


def test_work_goes_in_and_feedback_follows_the_grade(hub):
    hub.due(FUTURE)
    assert "2999-01-15 23:59 JST" in hub.page("ada") and "Nothing handed in" in hub.page("bob")
    assert not hub.seat("eve").is_enrolled
    receipt = hub.press("ada", POOR)
    assert f"Checksum: {checksum(POOR.encode())}" in receipt.lines and receipt.lines[-1].startswith("On time")
    assert hub.press("ada", POOR).lines == receipt.lines and len(hub.seat("ada").receipts(LESSON)) == 1
    assert {"Exercises attempted: 8 of 8", "Answers in words: 0 of 1"} <= {*receipt.lines}
    said = hub.sync()
    assert "collected 1 new hand-in." in said and "renamed" not in said
    assert b"Lovelace" in (first := hub.seat("ada").feedback(LESSON)) and hub.seat("bob").feedback(LESSON) is None
    assert "the account ada owns" in hub.course.teach("show", LESSON, "s1")

    hub.press("ada", GOOD)
    assert "for your earlier file" in hub.page("ada")
    hub.sync()
    assert "15 / 18" in hub.page("ada") and hub.seat("ada").feedback(LESSON) not in (None, first)
    hub.press("ada", POOR)  # going back is handing in again
    hub.sync()
    assert hub.seat("ada").feedback(LESSON) and hub.scores()["s1"] < 15
    entries = sorted((hub.course.root / "evidence").iterdir())
    assert "collected 0 new" in hub.sync() and sorted((hub.course.root / "evidence").iterdir()) == entries

    hub.course.teach("excuse", LESSON, "s1")
    hub.sync()
    assert "excused" in hub.page("ada") and not list(hub.exchange.feedback.rglob("*.html"))


def test_a_hand_in_under_anothers_name_or_of_anothers_file_is_refused(hub):
    solutions = hub.course.root / "source" / LESSON / f"{LESSON}.ipynb"
    hers = hub.leave("ada", POOR)
    hub.leave("bob", GOOD, sender="ada")
    hub.leave("eve", GOOD, sender="bob")
    hub.leave("bob", lambda path: path.symlink_to(solutions))
    hub.leave("bob", os.mkfifo)
    (linked := hub.leave("bob", GOOD)).unlink()
    linked.hardlink_to(hers)
    hub.as_user("bob", lambda: (hub.exchange.inbound / f"bob+{LESSON}+2020-01-01+x").symlink_to(hers.parent))
    hub.leave("ada", GOOD).chmod(0o666)
    said = hub.sync()
    reasons = {"someone else's name": 1, "not known to be": 1, "a link, a pipe": 3, "belongs to ada": 1, "Anyone": 1}
    assert {reason: said.count(reason) for reason in reasons} == reasons
    assert hub.scores().keys() == {"s1"} and hub.scores()["s1"] < 15


def test_a_time_that_a_student_chose_holds_the_grade(hub):
    hub.due(PAST)
    hub.page("bob")
    path = hub.leave("bob", GOOD, time="2021-01-01 00:00:00")
    path.with_name("timestamp.txt").write_text("2021-01-01 00:00:00 UTC")
    os.utime(path, (0, 0))
    assert "its name says 2021-01-01 09:00 JST" in hub.sync() and hub.course.held() == {"bob"}
    assert "has to look at this" in hub.page("bob") and hub.seat("bob").feedback(LESSON) is None
    hub.course.settle("--on-time")
    hub.sync()
    assert "15 / 18" in hub.page("bob") and "on time" in hub.page("bob")

    path.chmod(0o600)  # a new ctime alone changes nothing
    assert "collected 0 new" in hub.sync() and hub.scores() == {"bob": 15}
    path.write_text(POOR, encoding="utf-8")
    hub.sync()
    assert hub.course.held() == {"bob"} and not list(hub.exchange.feedback.rglob("*.html"))
    assert len(list((hub.course.root / "attempts").glob("*.ipynb"))) == 2


def test_lateness_on_a_receipt_is_the_instructors(hub, monkeypatch):
    hub.due(f"{datetime.now(UTC) - timedelta(hours=1):%Y-%m-%d %H:%M} UTC")
    hub.page("ada")
    assert hub.press("bob", GOOD).lines[-1].startswith("Late")
    hub.course.teach("extend", LESSON, "s1", "1")
    hub.check("--feedback-after-due")
    hub.sync()
    assert hub.press("ada", GOOD).lines[-1].startswith("On time")
    hub.sync()
    assert hub.scores() == {"s1": 15, "bob": 13.2}
    assert hub.seat("bob").feedback(LESSON) and not hub.seat("ada").feedback(LESSON) and "/ 18" not in hub.page("ada")
    assert "come after the due date" in hub.page("ada")

    now = datetime.now(UTC)
    monkeypatch.setattr(Seat, "is_past_due", lambda _seat, _lesson, time: time > now)
    assert hub.press("ada", GOOD).title.startswith("Already")
    assert hub.press("ada", POOR).outcome == "ask" and len(hub.seat("ada").receipts(LESSON)) == 1
    assert hub.press("ada", POOR, late=True).lines[-1].startswith("Late")
    assert hub.press("ada", GOOD).outcome == "ask"
    assert (
        hub.press("ada", GOOD, late=True).lines[-1].startswith("Late")
    )  # going back does not bring the earlier time back


@pytest.mark.parametrize("between", [notebook_text(handed_out()), "{"], ids=["blank", "damaged"])
def test_work_sent_again_keeps_its_time_whatever_came_between_without_work(hub, between):
    hub.leave("ada", GOOD)
    hub.sync()
    stamp = hub.course.read("submitted", "s1", "timestamp.txt")
    for name, contents in (("ada", [between, GOOD]), ("bob", [GOOD, between, GOOD])):  # bob's all come in one run
        for content in contents:
            hub.leave(name, content)
    hub.sync()
    times = {
        upload["stamp"]
        for path in (hub.course.root / "evidence").glob("*-submitted-*")
        for upload in json.loads(path.read_bytes())["uploads"]
        if upload["file"].startswith(checksum(GOOD.encode()))
    }
    assert len(times) == 2 and stamp in times


def test_a_login_may_have_a_plus_sign_and_a_dropped_students_work_is_not_called_refused(hub):
    hub.accounts["e+ve"] = pwd.struct_passwd(("e+ve", "x", UIDS["eve"], UIDS["eve"], "", "/nonexistent", ""))
    hub.course.enrol("id,login,name\ns3,e+ve,Eve Plus\n")
    hub.leave("eve", GOOD, sender="e+ve")
    hub.sync()
    assert hub.scores() == {"s3": 15}
    hub.course.teach("drop", "s3")
    assert "Refused" not in hub.sync()


def test_a_class_in_use_keeps_its_place_and_a_damaged_copy_has_a_cure(hub):
    assert "would no longer be collected" in hub.course.run("hub", "--name", "other").refused()
    assert installed_classes(hub.course.root / "hub") == [hub.exchange]
    assert "cannot be opened" not in hub.page("ada")
    hub.seat("ada").notebook(LESSON).write_text("{")
    assert "Rename it to get a fresh copy" in hub.page("ada")


def test_swapped_logins_are_named(hub):
    (roster := hub.place / "swapped.csv").write_text("id,login,name\ns9,cy,Cy Young\n")
    hub.course.teach("init", "--roster", roster)
    roster.write_text("id,login,name\ns1,cy,Ada Lovelace\n")
    assert "Ada Lovelace (ada), not Ada Lovelace (cy)" in hub.course.run("init", "--roster", roster).refused()


def test_no_name_stops_the_class(hub):
    for time_ in ("2020-01-01 00:00 -99:00", "9" * 40, "1e999h", "1970-01-01 00:00", "2999-01-01 00:00"):
        hub.leave("bob", GOOD, time=time_)
    hub.leave("ada", GOOD, time="\x1b[2J\udcff" if sys.platform == "linux" else "\x1b[2J")
    said = hub.sync()
    assert "collected 5 new" in said and "not named as nbgrader" in said and "\x1b" not in said


def test_repeats_floods_and_undone_entries(hub, monkeypatch):
    hub.leave("ada", GOOD)
    hub.leave("bob", lambda path: (path.touch(), os.truncate(path, 10**12)))
    assert "larger than 30 MB" in hub.sync() and hub.course.held() == {"bob"}
    stamp = hub.course.read("submitted", "s1", "timestamp.txt")
    for _ in range(3):
        hub.leave("ada", GOOD)
    monkeypatch.setattr(inbound, "MAX_HAND_INS", 2)
    assert "handed in too much" in hub.sync() and hub.course.read("submitted", "s1", "timestamp.txt") == stamp
    for entry in (hub.course.root / "evidence").glob("*-submitted-*"):
        hub.course.teach("undo", int(entry.name[:4]))
    assert "collected 0 new" in hub.sync() and hub.scores() == {}


def test_a_mailbox_is_its_owners_alone(hub):
    hub.leave("ada", GOOD)
    assert "s1 (Ada Lovelace)" in hub.sync().partition("after they log in")[2]
    hub.page("ada")
    hub.sync()
    assert "15 / 18" in hub.page("ada") and checksum(GOOD.encode()) in hub.page("ada")

    assert hub.press("ada", GOOD).title.startswith("Already")
    (hub.place / "ada/nbgrader_cache" / hub.exchange.course / f"ada+{LESSON}+later").mkdir(parents=True)
    assert not hub.press("ada", GOOD).title.startswith("Already")

    # With her name, and even with her key.
    shutil.copytree(hub.place / "ada/.private", hub.place / "bob/.private")
    hub.page("bob")
    hub.as_user("eve", (hub.exchange.inbound / ".key+ada+guess").mkdir)
    assert "account eve says that it is for the hub's user ada" in hub.sync()
    assert hub.seat("bob").feedback(LESSON) is None and len(list(hub.exchange.feedback.rglob("*.html"))) == 1
    hub.course.teach("drop", "s1")
    hub.sync()
    assert not list(hub.exchange.feedback.rglob("*.html"))


def test_users_who_share_a_uid_are_not_guessed_at(hub):
    assert "could not be told from another's" in hub.page("ada", hub_name="bob")
    hub.leave("ada", GOOD)
    assert "users share a uid" in hub.check() and "collected 0 new" in hub.sync()
    hub.accounts["bob"] = hub.accounts["ada"]
    assert "bob (Bob Kahn), s1 (Ada Lovelace) share uid 61011" in hub.check()


def test_fetching_and_translating_keep_their_work(hub):
    with using_language("ru"):
        hub.page("ada")
    path = hub.seat("ada").notebook(LESSON)
    assert json.loads(path.read_bytes())["metadata"]["tensorkata"]["language"] == "ru"
    assert path.parent.stat().st_mode & 0o077 == 0
    path.write_text(mine := answered(is_contiguous="def is_contiguous(): ...  # mine"), encoding="utf-8")
    with (hub.course.root / "release" / LESSON / f"{LESSON}.ipynb").open("a") as handout:
        handout.write("\n")
    hub.sync()
    assert "The handout has changed" in hub.page("ada") and path.read_text(encoding="utf-8") == mine
    hub.seat("ada").translate("ja")
    assert "# mine" in path.read_text(encoding="utf-8") and "ストライド" in path.read_text(encoding="utf-8")
    assert "not one of your assignments" in hub.press("ada", mine.replace(LESSON, "01_tensors")).lines[0]
    assert hub.press("ada", "{").outcome == "failed"

    choices = {("ru_RU", "ja"): "ru", ("en", "ja"): "en", ("", "ja-JP"): "ja", ("default", "de"): "en"}
    assert {given: student.choose_language([hub.seat("ada")], *given) for given in choices} == choices
    os.chown(hub.exchange.place, UIDS["eve"], -1)
    assert "is not your instructor's" in hub.page("ada") and hub.press("ada", GOOD).outcome == "failed"


def test_the_check_names_each_cause_and_its_cure(hub):
    root, run = Path(hub.exchange.root), hub.course.run
    assert "install -d -m 1777" in run("hub", "--exchange", root / "none").refused()
    for mode, cure in ((0o777, "chmod +t"), (0o700, "chmod go+x")):
        root.chmod(mode)
        assert cure in run("hub").refused() and cure in run("sync").refused()
    root.chmod(0o1777)
    (root / "taken").symlink_to(hub.exchange.place)
    assert "--name NAME" in run("hub", "--name", "taken").refused()
    assert "is used by the class in" in hub.course.copy(hub.place / "next year").run("hub").refused()

    hub.exchange.inbound.chmod(0o777)
    hub.course.root.chmod(0o755)
    hub.accounts["jupyter-bob"] = hub.accounts.pop("bob")
    del hub.accounts["ada"]
    (bare := hub.place / "python").write_text(f'#!/bin/sh\nexec "{sys.executable}" -I -S "$@"\n')
    bare.chmod(0o755)
    result = run("hub", "--python", bare)
    causes = [
        "now has 3733",
        "chmod go-rwx",
        "--prefix jupyter-",
        "no account ada",
        "lacks tensorkata",
        "lacks jupyterhub",
    ]
    assert result.code == 1 and [cause for cause in causes if cause not in result.out] == []
    os.chown(hub.course.root, UIDS["eve"], -1)
    assert "without sudo" in run("sync").refused()


@pytest.mark.parametrize("theirs", ["none", "assigned", "updated", "subclass", "subclass updated", "kept"])
def test_the_hubs_own_settings_stay(theirs, tmp_path, monkeypatch):
    from traitlets import Dict
    from traitlets.config import Configurable

    class Spawner(Configurable):
        environment = Dict().tag(config=True)

    class Special(Spawner):
        pass

    c, own = Config(), {"A": "1", "JUPYTER_CONFIG_PATH": lambda _spawner: "/theirs"}
    c.Spawner.pre_spawn_hook = print
    section = c.Special if theirs.startswith("subclass") else c.Spawner
    if theirs.endswith("updated"):
        section.environment.update(own)
    elif theirs in ("assigned", "subclass"):
        section.environment = own
    monkeypatch.setenv("JUPYTER_CONFIG_PATH", "/theirs")
    (tmp_path / "hub.py").write_text(FOR_THE_HUB)
    runpy.run_path(tmp_path / "hub.py", {"c": c})
    assert c.Spawner.pop("pre_spawn_hook") is print
    environment = Special(config=c).environment
    path = environment["JUPYTER_CONFIG_PATH"](SimpleNamespace(env_keep=["JUPYTER_CONFIG_PATH"] * (theirs == "kept")))
    assert path.split(os.pathsep) == [str(tmp_path)] + ["/theirs"] * (theirs != "none")
    assert ("A" in environment) == (theirs not in ("none", "kept"))


def test_on_a_hub_lab_gives_an_address_and_starts_no_server(tmp_path, monkeypatch):
    assert hub_address(tmp_path) is None
    monkeypatch.setenv("JUPYTERHUB_SERVICE_PREFIX", "/user/ada/")
    monkeypatch.setenv("JUPYTERHUB_ROOT_DIR", str(tmp_path))
    monkeypatch.setattr("tensorkata_course.workspace.refresh.built_in_lessons", dict)
    monkeypatch.setattr("tensorkata_course.workspace.launch.launch", None)
    assert "/user/ada/lab/tree/a%20b/00_start.md" in tensorkata("lab", "--dir", tmp_path / "a b").succeeded()
    assert "shows only what is in" in tensorkata("lab", "--dir", tmp_path.parent / "outside").refused()
