"""The lessons as a new workspace has them: the id and the points of each exercise and question."""

from promises.user import open_workspace, read_json


def lessons(empty_folder):
    open_workspace(empty_folder, "--lang", "en")
    return {path.stem: _points(read_json(path)["cells"]) for path in sorted(empty_folder.glob("*.ipynb"))}


def _points(cells):
    found = {"exercises": {}, "questions": {}}
    for cell in cells:
        grading = cell["metadata"].get("nbgrader", {})
        if grading.get("grade"):
            kind = "exercises" if cell["cell_type"] == "code" else "questions"
            found[kind][grading["grade_id"].removesuffix("-check")] = grading["points"]
    return found
