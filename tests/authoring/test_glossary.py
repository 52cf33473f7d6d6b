"""The learners' glossary: its order in each language, and what becomes of a translation that falls behind."""

import shutil

import pytest

from support.command import edit, tensorkata
from tensorkata_course.language import using_language
from tensorkata_course.sources import glossary, translations
from tensorkata_course.sources.catalogue import built_in_lessons
from tensorkata_course.sources.glossary import entries_by_initial, glossary_faults, glossary_source
from tensorkata_course.sources.prose import ProseFolder


@pytest.fixture
def folder(tmp_path):
    return shutil.copytree(glossary.GLOSSARY_FOLDER, tmp_path / "glossary")


def entries(language, source=None):
    with using_language(language):
        groups = entries_by_initial(source or glossary_source())
    return {entry.name: entry for group in groups.values() for entry in group}


def faults(folder, language):
    return "\n".join(fault.message for fault in glossary_faults(ProseFolder(folder), language))


def test_every_lesson_has_entries_and_no_two_entries_have_one_name():
    found = entries("en")
    assert {entry.lesson for entry in found.values()} == set(built_in_lessons())
    assert len(found) == len(glossary_source().blocks("en"))


@pytest.mark.parametrize(
    ("language", "in_order"),
    [
        ("en", ["axis", "chain", "chain rule", "transformer", "weight"]),
        (
            "ja",
            ["位置", "オーバーフロー", "オフセット", "逆伝播", "寄与", "データ型", "テンソル", "割引収益", "einsum"],
        ),
        ("ru", ["батч", "свёртка", "свободный член", "ядро", "einsum"]),
    ],
)
def test_entries_stand_in_a_dictionarys_order(language, in_order):
    assert [entry.term for entry in entries(language).values() if entry.term in in_order] == in_order


def test_a_translated_entry_has_the_english_names_and_leads_to_where_the_term_is_introduced():
    entry = entries("ru")["stride"]
    assert (entry.term, entry.english, entries("en")["stride"].english) == ("страйд", "stride", "")
    assert "**stride" in built_in_lessons()[entry.lesson].text(entry.cell, "en")


@pytest.mark.parametrize(
    ("file", "old", "new", "says"),
    [
        ("en.md", "### axis", "### axle", "stale: `01_tensors.axis`"),
        ("en.md", "block: 01_tensors.axis", "block: 01_tensors.axle", "missing: `01_tensors.axle`"),
        ("ja.md", "### 軸 | じく", "### 軸", "`01_tensors.axis` needs a reading"),
        ("ja.md", "### 軸 | じく", "軸", "`01_tensors.axis` must be `### term`"),
    ],
)
def test_a_fault_in_a_complete_language_is_named(folder, file, old, new, says):
    assert faults(folder, "ja") == ""
    edit(folder / file, old, new)
    assert says in faults(folder, "ja")


def test_a_communitys_gaps_and_stale_entries_are_marked_english(folder):
    translations.scaffold(ProseFolder(folder), "de")
    edit(folder / "de.md", "01_tensors.tensor -->\n", "01_tensors.tensor -->\n### Übertensor\n\nZahlen.\n")
    translations.accept(ProseFolder(folder), "de", [])
    found = entries("de", ProseFolder(folder))
    assert (found["tensor"].definition, found["tensor"].english[:6]) == ("Zahlen.", "tensor")
    assert found["axis"].definition.endswith("*(not translated yet)*")
    assert list(found).index("transpose") < list(found).index("tensor") < list(found).index("underflow")
    edit(folder / "en.md", "### tensor", "### array")
    assert faults(folder, "de") == ""
    assert entries("de", ProseFolder(folder))["tensor"].term == "array"


def test_the_commands_take_the_glossary_by_name():
    assert tensorkata("translate", "status", "ja", "glossary").succeeded() == "ja glossary: current\n"
