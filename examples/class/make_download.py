"""Write the zip that Moodle would give for the made-up class in roster.csv.

python examples/class/make_download.py download.zip
"""

import sys
import zipfile

from sample_work import saved, work

from tensorkata_course.notebook.render import Json


def with_duplicated_cell(notebook: Json) -> Json:
    at = next(at for at, cell in enumerate(notebook["cells"]) if cell["id"] == "infer_shape")
    notebook["cells"].insert(at, notebook["cells"][at] | {"id": "pasted"})
    return notebook


def without_metadata(notebook: Json) -> Json:
    for cell in notebook["cells"]:
        del cell["id"]
        cell["metadata"] = {}
    return notebook | {"metadata": {}, "nbformat_minor": 0}


def with_endless_loop(notebook: Json) -> Json:
    cell = next(cell for cell in notebook["cells"] if cell["id"] == "memory_runs")
    cell["source"] = (
        "def memory_runs(shape, strides):\n    axis = 0\n    while axis < len(shape):\n        size = shape[axis]"
    )
    return notebook


def submissions() -> dict[str, bytes]:
    """By Moodle's name for the student's folder."""
    english = (
        "`view` needs evenly spaced positions along each new axis, not a contiguous tensor: `x[::2].view(2, 2)` works. "
        "`reshape` copies when there is no view, so a write through it can be lost. Then I want the error."
    )
    japanese = "`view` は連続でなくても、各軸の位置が等間隔なら使えます。`reshape` は黙ってコピーすることがあります。"
    russian = "Для `view` достаточно равных шагов вдоль каждой оси. А `reshape` может молча сделать копию."
    size_one = {"is_contiguous": 0, "memory_runs": 0}
    return {
        "Ada Sample_101": saved(work(words=english)),
        "Ben Placeholder_102": saved(with_duplicated_cell(work(slips=size_one, skipped=["view_strides"]))),
        "Cleo Specimen_103": saved(without_metadata(work(slips={"view_strides": 0, "predict_views": 0}))),
        "Dev Mockup_104": saved(with_endless_loop(work(slips={"infer_shape": 0}, skipped=["view_strides"]))),
        "Eve Template_105": saved(work())[:9000],
        "花子 見本_107": saved(work("ja", {"is_contiguous": 0, "view_strides": 0}, words=japanese, suffix="_1")),
        "太郎 仮名_108": saved(work("ja", {"channels_first": 0, "predict_views": 0, **size_one}, ["view_strides"])),
        "Анна Образцова_109": saved(work("ru", {"infer_shape": 0, "predict_views": 0}, ["memory_runs"], russian)),
        "Иван Примеров_110": saved(work("ru", {"predict_view_order": 0, **size_one}, ["infer_shape", "view_strides"])),
    }


if __name__ == "__main__":
    with zipfile.ZipFile(sys.argv[1], "w", zipfile.ZIP_DEFLATED) as download:
        for sender, content in submissions().items():
            entry = zipfile.ZipInfo(f"{sender}_assignsubmission_file/03_view.ipynb", (2027, 1, 12, 9, 0, 0))
            download.writestr(entry, content, zipfile.ZIP_DEFLATED)
