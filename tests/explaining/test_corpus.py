"""Faulty programs: each error leads to its entry, and every fix that is offered mends the real program."""

import re

import pytest

from explaining.corpus.applying import checked_record
from explaining.corpus.programs import LIBRARIES, programs, recorded
from support.peers import needs
from tensorkata_course.explaining.cards import error_card, section_title
from tensorkata_course.explaining.diagnosis import diagnose
from tensorkata_course.explaining.known_errors import known_errors, last_error, recognise
from tensorkata_course.explaining.known_errors.entry import squashed
from tensorkata_course.language import COMPLETE_LANGUAGES, using_language
from tensorkata_course.sources.catalogue import built_in_lessons

RECORDED_AS = {
    "PyTorch": ["torch"],
    "NumPy": ["numpy"],
    "tensorkata": ["tensorkata"],
    "Python": ["numpy"],
    "JAX": ["jax"],
    "TensorFlow": ["tensorflow", "tf.function"],
    "Keras": ["keras"],
}
MESSAGES = [(error.id, message) for error in known_errors() for message in error.messages]


@pytest.mark.parametrize("library", ["numpy", "tensorkata", "torch"])
def test_every_fix_for_a_live_or_a_pasted_error_mends_the_real_program(library):
    needs(library)
    records = [checked_record(library, program) for program in programs(library, seed=2)]
    assert sum(len(record["fixes"]["live"]) for record in records) > 40


@pytest.mark.parametrize("library", LIBRARIES)
def test_a_recorded_message_gets_its_entry_and_only_fixes_that_worked_in_the_real_library(library):
    records = recorded(library)
    assert [record["line"] for record in records] == [program["line"] for program in programs(library, seed=1)]
    for record in records:
        diagnosis = diagnose(record["message"])
        assert diagnosis.facts.error.id == record["entry"], record["message"]
        assert [[fix.code, fix.shape and list(fix.shape)] for fix in diagnosis.fixes or ()] == record["fixes"]["pasted"]


def test_every_wording_that_is_said_to_be_recorded_was_really_raised():
    raised = {
        name: [squashed(last_error(record["message"])) for library in libraries for record in recorded(library)]
        for name, libraries in RECORDED_AS.items()
    }
    unseen = [
        message.wording
        for _id, message in MESSAGES
        if message.recorded and not any(re.search(message.pattern, text) for text in raised[message.libraries[0]])
    ]
    assert unseen == []


def test_each_sample_leads_to_its_own_entry_and_gives_all_its_facts():
    for error_id, message in MESSAGES:
        found = recognise(message.sample)
        assert found.error.id == error_id, message.wording
        assert None not in re.search(message.pattern, squashed(message.sample)).groupdict().values(), message.wording
        assert diagnose(message.sample).facts.error.id == error_id


def test_each_entry_has_two_sentences_and_a_lesson():
    assert len({error.id for error in known_errors()}) == len(known_errors())
    for error in known_errors():
        assert len(re.findall(r"\.(?: |$)", error.cause)) == 2, error.id
        assert error.lesson in built_in_lessons()


@pytest.mark.parametrize("language", COMPLETE_LANGUAGES)
def test_every_error_is_sent_to_a_section_that_exists(language):
    places = {(error.lesson, error.section) for error in known_errors()}
    with using_language(language):
        for place in places | {message.taught_in for _id, message in MESSAGES if message.taught_in}:
            assert section_title(*place), place


@pytest.mark.parametrize(
    ("message", "lesson", "section"),
    [
        ("a leaf Variable that requires grad is being used in an in-place operation", "15_writes", "updating"),
        ("Trying to backward through the graph a second time", "15_writes", "freeing"),
        ("Dimension out of range (expected to be in range of [-1, 0], but got 1)", "14_softmax", "negative-axes"),
        ("too many indices for tensor of dimension 1", "01_tensors", "finding"),
        ("index out of range in self", "13_indexing", "own-errors"),
        ("Target 3 is out of bounds.", "14_softmax", "cross-entropy"),
        ("expected target dtype to be Long or Byte, but got Float", "14_softmax", "cross-entropy"),
        ("batch1 must be a 3D tensor", "16_attention", "many-products"),
    ],
)
def test_the_card_names_the_lesson_and_the_section(message, lesson, section):
    card = error_card(diagnose(message)).text()
    assert lesson in card and section_title(lesson, section) in card
