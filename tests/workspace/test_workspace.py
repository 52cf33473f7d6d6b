"""A learner's folder: made, updated, switched between languages, and never at the cost of their work."""

import json
import re
from concurrent.futures import ThreadPoolExecutor
from threading import Barrier

import nbformat
import pytest

from support.command import tensorkata
from tensorkata_course import CheckFailed, check, setup
from tensorkata_course.language import _, current_language, system_language, using_language
from tensorkata_course.notebook.render import render_notebook
from tensorkata_course.sources.catalogue import built_in_lessons, find_lesson
from tensorkata_course.workspace import launch
from tensorkata_grader.intake import checksum

ANSWER = "def channels_first(image):\n    return image.permute(*ORDER)"
WORDS = "見方を変えるだけです。"
OWN = "ORDER = (2, 0, 1)"


@pytest.fixture
def lab(tmp_path, monkeypatch):
    """`tensorkata lab`, up to the moment at which it would become JupyterLab."""
    monkeypatch.setattr(launch, "launch", lambda *arguments, **options: None)
    return lambda *options: tensorkata("lab", "--dir", tmp_path, *options)


def read(path):
    return nbformat.reads(path.read_text(encoding="utf-8"), 4)


def sources(path):
    return {cell.id: cell.source for cell in read(path).cells}


def work_on(path):
    notebook = read(path)
    at = {cell.id: number for number, cell in enumerate(notebook.cells)}
    notebook.cells[at["channels_first"]].source = ANSWER
    notebook.cells[at["why_view_fails"]].source = WORDS
    notebook.cells[at["flat-works"]].source += "\nx.view(3, 2)"
    notebook.cells.insert(at["channels_first"], nbformat.v4.new_code_cell(OWN, id="mine"))
    nbformat.write(notebook, path)
    return notebook


def test_the_first_start_makes_every_lesson_and_the_start_page(lab, tmp_path):
    lab("--lang", "ja").succeeded()
    assert sorted(path.stem for path in tmp_path.glob("*.ipynb")) == list(built_in_lessons())
    page = (tmp_path / "00_start.md").read_text(encoding="utf-8")
    assert all(f"[{lesson.title('ja')}]({name}.ipynb)" in page for name, lesson in built_in_lessons().items())


def glossary(folder):
    """The name and the text of the file that the start page links to."""
    (name,) = re.findall(r"\]\((.*?\.md)\)", (folder / "00_start.md").read_text(encoding="utf-8"))
    return name, (folder / name).read_text(encoding="utf-8")


def test_the_glossary_comes_to_an_old_workspace_follows_its_language_and_links_to_cells(lab, tmp_path):
    lab("--lang", "en").succeeded()
    (tmp_path / "glossary.md").unlink()
    lab("--lang", "ru").succeeded()
    assert "### страйд" in glossary(tmp_path)[1]
    lab("--lang", "ja").succeeded()
    name, page = glossary(tmp_path)
    assert (name, "### ストライド" in page, "страйд" in page) == ("glossary.md", True, False)
    cells = {path.name: sources(path) for path in tmp_path.glob("*.ipynb")}
    links = re.findall(r"\]\((\w+\.ipynb)#cell-id=(.*?)\)", page)
    assert {notebook for notebook, _cell in links} == set(cells)
    assert [(notebook, cell) for notebook, cell in links if cell not in cells[notebook]] == []


def test_a_glossary_that_the_learner_made_or_wrote_in_is_left_alone(lab, tmp_path):
    (tmp_path / "glossary.md").write_bytes("私の用語集".encode("shift_jis"))
    lab("--lang", "en").succeeded()
    name, page = glossary(tmp_path)
    assert name == "glossary-2.md"
    (tmp_path / name).write_text(page + "My note.", encoding="utf-8")
    lab("--lang", "ru").succeeded()
    assert glossary(tmp_path)[0] == "glossary-3.md"
    assert (tmp_path / "glossary.md").read_bytes().decode("shift_jis") == "私の用語集"
    assert (tmp_path / name).read_text(encoding="utf-8") == page + "My note."


def test_starting_again_changes_nothing_and_remembers_the_language(lab, tmp_path):
    lab("--lang", "ru").succeeded()
    work_on(tmp_path / "03_view.ipynb")
    before = {path: path.read_bytes() for path in tmp_path.glob("*.*") if path.is_file()}
    lab().succeeded()
    assert {path: path.read_bytes() for path in before} == before
    assert not (tmp_path / "backups").exists()


def test_another_language_keeps_answers_own_cells_and_a_backup(lab, tmp_path):
    lab("--lang", "en").succeeded()
    path = tmp_path / "03_view.ipynb"
    work_on(path)
    before = path.read_bytes()
    lab("--lang", "ja").succeeded()

    nbformat.validate(read(path))
    cells = sources(path)
    fresh = {cell["id"]: cell["source"] for cell in render_notebook(find_lesson("03"), "ja")["cells"]}
    changed = {cell_id: source for cell_id, source in cells.items() if source != fresh.get(cell_id)}
    assert changed == {
        "flat-works": fresh["flat-works"] + "\nx.view(3, 2)",
        "mine": OWN,
        "channels_first": ANSWER,
        "why_view_fails": WORDS,
    }
    assert list(cells).index("mine") == list(cells).index("channels_first") - 1
    assert [backup.read_bytes() for backup in (tmp_path / "backups").glob("03_view*")] == [before]


def test_a_notebook_stripped_of_ids_and_metadata_is_carried_over_too(lab, tmp_path):
    lab("--lang", "en").succeeded()
    path = tmp_path / "03_view.ipynb"
    notebook = work_on(path)
    for cell in notebook.cells:
        del cell["id"]
        cell.metadata = {}
    path.write_text(json.dumps(notebook | {"metadata": {}, "nbformat_minor": 0}), encoding="utf-8")
    tensorkata("language", "ru", path).succeeded()
    cells = sources(path)
    assert (cells["channels_first"], cells["why_view_fails"]) == (ANSWER, WORDS)
    assert OWN in cells.values()
    assert not any("reading order" in source for source in cells.values())


def test_a_newer_edition_replaces_our_words_and_keeps_theirs(lab, tmp_path):
    lab("--lang", "en").succeeded()
    path = tmp_path / "03_view.ipynb"
    notebook = work_on(path)
    notebook.metadata.tensorkata.edition = "older"
    ours = {"tensorkata": {"handed_out": checksum("Old words.")}}
    notebook.cells[0].update(source="Old words.", metadata=ours)
    notebook.cells.append(nbformat.v4.new_code_cell("dropped_exercise = 42", id="dropped", metadata=ours))
    notebook.cells = [cell for cell in notebook.cells if not cell.id.startswith("memory_runs")]
    nbformat.write(notebook, path)

    assert "Updated 03_view.ipynb and kept your work" in lab().succeeded()
    cells = sources(path)
    assert cells["opening"].startswith("# 3. View")
    assert "memory_runs-check" in cells
    assert (cells["channels_first"], cells["mine"], cells["dropped"]) == (ANSWER, OWN, "dropped_exercise = 42")


def test_a_damaged_notebook_is_named_and_left_alone(lab, tmp_path):
    (tmp_path / "03_view.ipynb").write_text('{"cells": [')
    (tmp_path / "00_start.md").write_text("my notes")
    assert "03_view.ipynb" in lab().succeeded()
    assert (tmp_path / "03_view.ipynb").read_text() == '{"cells": ['
    assert (tmp_path / "00_start.md").read_text() == "my notes"
    assert "03_view.ipynb" in tensorkata("language", "en", tmp_path / "03_view.ipynb").refused()


def test_checks_in_a_workspace_move_the_progress(lab, tmp_path, monkeypatch):
    lab("--lang", "en").succeeded()
    monkeypatch.chdir(tmp_path)
    setup("03_view")
    check("channels_first", lambda image: image.permute(2, 0, 1))
    with (tmp_path / ".tensorkata/progress.jsonl").open("a") as log:
        log.write('\n{"torn')
    check("predict_view_order", [[1, 2], [3, 4], [5, 6]])
    report = tensorkata("progress").succeeded()
    assert "\n2 of " in report
    assert f"exercise `{find_lesson('01').exercise_ids[0]}`" in report
    assert "| ●●○" in (tmp_path / "00_start.md").read_text(encoding="utf-8")

    with pytest.raises(CheckFailed):
        check("predict_view_order", [])
    with (tmp_path / ".tensorkata/progress.jsonl").open("a") as log:  # as the first release recorded a wrong try
        log.write('\n{"format": 1, "exercise": "channels_first", "status": "failed"}')
    assert "\n2 of " in tensorkata("progress").succeeded()
    assert "| ●●○" in (tmp_path / "00_start.md").read_text(encoding="utf-8")


def test_slips_get_one_line(lab, tmp_path):
    assert "There is no language 'fr'" in lab("--lang", "fr").refused()
    assert "no workspace" in tensorkata("progress", "--dir", tmp_path).refused()
    assert "nothing.ipynb" in tensorkata("language", "en", tmp_path / "nothing.ipynb").refused()
    (tmp_path / "file").touch()
    assert "is a file" in tensorkata("lab", "--lang", "en", "--dir", tmp_path / "file").refused()


def test_a_workspace_of_a_later_release_is_refused_untouched(lab, tmp_path):
    (tmp_path / ".tensorkata").mkdir()
    (tmp_path / ".tensorkata/workspace.json").write_text('{"format": 2}')
    assert "newer tensorkata" in lab().refused()
    assert not list(tmp_path.glob("*.ipynb"))


def test_progress_of_a_later_release_is_refused_and_not_added_to(lab, tmp_path, monkeypatch):
    lab("--lang", "en").succeeded()
    (tmp_path / ".tensorkata/progress.jsonl").write_text('{"format": 2, "exercise": "unravel", "status": "passed"}')
    before = {path: path.read_bytes() for path in tmp_path.rglob("*") if path.is_file()}
    assert "progress.jsonl was saved by a newer tensorkata" in tensorkata("progress", "--dir", tmp_path).refused()
    assert "progress.jsonl" in lab("--lang", "ja").refused()
    monkeypatch.chdir(tmp_path)
    setup("03_view")
    check("channels_first", lambda image: image.permute(2, 0, 1))
    assert {path: path.read_bytes() for path in before} == before


def test_a_language_lasts_no_longer_than_its_command_and_reaches_no_other_thread(lab):
    lab("--lang", "ja").succeeded()
    assert current_language() == "en"
    both_inside = Barrier(2, timeout=30)

    def speak(language):
        with using_language(language):
            both_inside.wait()
            spoken = _("English")
            both_inside.wait()
        return spoken

    with ThreadPoolExecutor(2) as pool:
        assert list(pool.map(speak, ["ja", "ru"])) == ["日本語", "Русский"]


@pytest.mark.parametrize(("value", "language"), [("ja_JP.UTF-8", "ja"), ("ru_RU.KOI8-R", "ru"), ("de_DE", "en")])
def test_the_default_language_is_the_systems_else_english(value, language, monkeypatch):
    for name in ("TENSORKATA_LANG", "LANGUAGE", "LC_ALL", "LC_MESSAGES"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("LANG", value)
    assert system_language.__wrapped__() == language
