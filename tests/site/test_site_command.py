"""What `tensorkata site` replaces, and what it refuses."""

import json
from unittest import mock

import pytest

from support.command import Clone, edit, tensorkata
from support.peers import needs
from support.site import PREVIEW, broken_links, build

needs("jupyterlite_pyodide_kernel")


def test_a_build_replaces_the_last_one_and_nothing_else(tmp_path):
    out = tmp_path / PREVIEW[1]
    (out / "ru").mkdir(parents=True)
    (out / "CNAME").write_text("mine")
    (out / ".tensorkata-site.json").write_text(json.dumps({"format": 1, "entries": ["ru"]}))
    build(PREVIEW, tmp_path)
    assert sorted(path.name for path in out.glob("[!.]*")) == ["CNAME", "index.html", "ja"]
    assert sorted(path.stem for path in out.glob("ja/0*.html")) == ["01_tensors", "03_view"]
    assert broken_links(out) == []
    (out / "ja" / "03_view.html").unlink()
    assert "ja/index.html: 03_view.html" in [link.replace("\\", "/") for link in broken_links(out)]


def test_a_changed_lesson_is_run_again_and_its_formulas_are_drawn(tmp_path):
    clone = Clone(tmp_path)
    lesson = clone.package / "lessons" / "03_view"
    edit(lesson / "lesson.py", 'print("contiguous:", ', 'print(6 * 707, "contiguous:", ')
    edit(lesson / "en.md", "<!-- block: surprise -->\n", "<!-- block: surprise -->\nSo $x^2$:\n\n$$\\frac{a}{b}$$\n\n")
    clone.tensorkata("site", "out", "--no-lab", "--lang=en", "--lessons=3").succeeded()
    html = (tmp_path / "out" / "en" / "03_view.html").read_text(encoding="utf-8")
    assert "4242 contiguous" in html
    assert "<msup><mi>x</mi><mn>2</mn></msup>" in html
    assert "<mfrac>" in html


def test_a_folder_of_ones_own_is_not_overwritten(tmp_path):
    (tmp_path / "en").mkdir()
    assert "is in the way" in tensorkata("site", tmp_path, "--no-lab").refused()


def test_a_file_is_no_place_for_a_site(tmp_path):
    (tmp_path / "file").touch()
    assert "file" in tensorkata("site", tmp_path / "file", "--no-lab").refused()


@pytest.mark.parametrize("option", ["--lang=xx", "--lessons=99"])
def test_an_unknown_language_or_lesson_is_named(tmp_path, option):
    assert option.partition("=")[2] in tensorkata("site", tmp_path, option).refused()


def test_without_the_extra_it_says_how_to_install_it(tmp_path):
    with mock.patch("tensorkata_course.site.tools.find_spec", return_value=None):
        assert '".[site]"' in tensorkata("site", tmp_path).refused()


def test_a_missing_or_damaged_pyodide_is_refused(tmp_path):
    def refusal():
        return tensorkata("site", tmp_path / "out", "--pyodide", tmp_path).refused()

    assert "--no-lab" in refusal()
    (tmp_path / "pyodide-lock.json").write_text("{}")
    assert "not that of a full Pyodide distribution" in refusal()
    entry = {"file_name": "some.whl", "sha256": "0", "depends": []}
    names = ["micropip", "ipython", "jedi", "numpy", "typing-extensions", "traitlets"]
    (tmp_path / "pyodide-lock.json").write_text(json.dumps({"packages": dict.fromkeys(names, entry)}))
    (tmp_path / "some.whl").write_text("cut short")
    assert "does not match its checksum" in refusal()
    assert list((tmp_path / "out").iterdir()) == []
