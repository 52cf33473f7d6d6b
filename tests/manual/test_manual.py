"""The manual's commands run, and its links lead somewhere."""

import re
import shlex
import tomllib

import pytest

from support.command import ROOT, Clone

PAGES = {path.relative_to(ROOT).as_posix(): path for path in [*ROOT.glob("README*.md"), *ROOT.glob("docs/*.md")]}
RUN_HERE = ["docs/learners.md", "docs/quiz.md", "docs/authoring.md", "docs/translating.md"]
# Their commands need a class, or a built site.
RUN_ELSEWHERE = [
    "docs/hub.md",
    "docs/instructors.md",
    "docs/site.md",
    *(page for page in PAGES if "quick-start" in page),
]


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", PAGES[page].read_text(encoding="utf-8"), re.MULTILINE | re.DOTALL)


def commands(page):
    return [line for block in blocks(page, "sh") for line in block.splitlines()]


@pytest.mark.parametrize("page", RUN_HERE)
def test_a_guides_commands_run_in_order(page, tmp_path):
    clone = Clone(tmp_path, ["01_tensors", "03_view"])
    assert commands(page)
    for line in commands(page):
        program, *arguments = shlex.split(line, comments=True)
        assert program == "tensorkata"
        arguments += ["--version"] if arguments[0] == "lab" else []  # JupyterLab then starts and ends at once
        result = clone.tensorkata(*arguments, HOME=str(tmp_path), USERPROFILE=str(tmp_path))
        assert result.code == ("# exit 1" in line), f"{line}\n{result.out}{result.err}"


@pytest.mark.parametrize("page", sorted(set(PAGES) - {*RUN_HERE, *RUN_ELSEWHERE}))
def test_commands_too_slow_for_a_test_name_scripts_and_extras_that_exist(page):
    extras = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]["optional-dependencies"]
    for line in commands(page):
        words = shlex.split(line, comments=True)
        if words[0] == "pip":
            assert words[-1].strip(".[]") in extras, line
        else:
            assert words[0] == "python", line
            assert (ROOT / words[1]).is_file(), line


@pytest.mark.parametrize("page", [page for page in sorted(PAGES) if blocks(page, "python")])
def test_python_examples_run_and_print_what_they_say(page, capsys):
    names = {}
    for block in blocks(page, "python"):
        exec(block, names)
    promised = re.findall(r"^print\(.*\)  # (.*)$", "".join(blocks(page, "python")), re.MULTILINE)
    assert set(promised) <= set(capsys.readouterr().out.splitlines())


@pytest.mark.parametrize("page", sorted(PAGES))
def test_links_lead_somewhere(page):
    text = re.sub(r"```.*?```|`[^`]*`", "", PAGES[page].read_text(encoding="utf-8"), flags=re.DOTALL)
    for link in re.findall(r'(?:\]\(|src=")(?!https?:)([^)"]+)', text):
        name, _hash, anchor = link.partition("#")
        target = PAGES[page].parent / name if name else PAGES[page]
        assert target.exists(), link
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text(encoding="utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings], link
