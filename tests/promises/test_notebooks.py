"""A release's notebooks, which learners keep, still run."""

from promises.compare import assert_none
from promises.offered.notebooks import errors
from promises.user import run_notebooks


def test_imports_resolve(release, tmp_path):
    imports = {line: line for line in release.recorded("notebooks")["imports"]}
    assert errors(run_notebooks(tmp_path, {"import": imports})) == {}


def test_pointers_show_the_source_that_the_lessons_speak_of(release, tmp_path):
    pointers = release.recorded("notebooks")["pointers"]
    cells = {"setup": "import tensorkata as tk"} | {pointer: pointer for pointer in pointers}
    shown = run_notebooks(tmp_path, {"pointers": cells})["pointers"]
    assert_none(
        [
            f"{pointer} does not show `{subject}`"
            for pointer, subjects in pointers.items()
            for subject in subjects
            if subject not in shown[pointer]["output"]
        ]
    )


def test_solutions_run_and_pass_every_check(release, tmp_path):
    frozen = release.recorded("notebooks")
    results = run_notebooks(tmp_path, frozen["solutions"])
    assert_none(
        [
            f"{name} {cell}: raised {result['error']}\n{result['output']}"
            for name, cells in results.items()
            for cell, result in cells.items()
            if result["error"] != frozen["meant to raise"].get(f"{name} {cell}")
        ]
    )
