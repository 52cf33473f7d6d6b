"""A missing or wrong part gets a card that names it, and nothing is trained while a notebook is graded."""

from itertools import count

import pytest

from tensorkata_course import NotAttempted, transformer
from tensorkata_course.build.proofs import answer_from
from tensorkata_course.errors import UserError
from tensorkata_course.grading.stand_ins import stand_in
from tensorkata_course.sources.catalogue import find_lesson
from tensorkata_course.transformer import BrokenPart, train
from tensorkata_course.transformer.diagnosis import NAMES


def test_the_handed_out_cells_are_named_as_not_attempted(answers):
    lesson = find_lesson("16")
    stubs = {name: answer_from(lesson, name, lesson.stub(name)) for name in NAMES}
    with pytest.raises(NotAttempted, match="Not attempted yet: `split_heads`, `merge_heads`, `causal_weights`"):
        train(**stubs)
    with pytest.raises(NotAttempted, match=r"Not attempted yet: `merge_heads`\."):
        train(**stubs | {"causal_weights": answers["causal_weights"]}, unchecked="split_heads")


def test_a_part_that_fails_its_check_is_diagnosed(answers):
    with pytest.raises(BrokenPart, match=r"(?s)the loss is .* and should be .*fails its check") as caught:
        train(**answers | {"merge_heads": lambda heads: heads.reshape(len(heads), heads.shape[2], -1)})
    assert (caught.value.part, caught.value.mistake) == ("merge_heads", "reshape_alone")
    with pytest.raises(BrokenPart, match="your split_heads is not right"):
        train(**answers | {"split_heads": 3})


def test_a_part_with_right_values_and_no_gradient_is_found_by_rehearsal(answers):
    with pytest.raises(BrokenPart, match="these gradients are wrong") as caught:
        train(**answers | {"causal_weights": lambda q, k: answers["causal_weights"](q, k).detach()})
    assert caught.value.mistake == "graph_cut"
    with pytest.raises(
        BrokenPart, match=r"(?s)these gradients are wrong: .*query, key.*It passes its check.*cut the graph"
    ):
        train(**answers | {"split_heads": lambda x, count: answers["split_heads"](x, count).detach()})


def test_a_part_that_loses_the_dtype_is_told_of_float64(answers):
    with pytest.raises(BrokenPart, match=r"(?s)your merge_heads.*works in float64"):
        train(**answers | {"merge_heads": lambda heads: answers["merge_heads"](heads).float()})


def test_a_part_that_raises_late_is_named_and_its_prints_are_dropped(answers, capsys):
    calls = count()

    def merge_heads(heads):
        print("debugging")
        if next(calls) > 30:
            raise IndexError("worn out")
        return answers["merge_heads"](heads)

    with pytest.raises(BrokenPart, match=r"(?s)your merge_heads.*IndexError: worn out"):
        train(**answers | {"merge_heads": merge_heads})
    shown = capsys.readouterr().out
    assert "Training: step" in shown and "debugging" not in shown


@pytest.mark.parametrize("split", [lambda x, count: x, lambda x, count: None], ids=["shape", "none"])
def test_an_unchecked_part_must_still_fit(answers, split):
    with pytest.raises(BrokenPart, match=r"shape \(32, 2, 12, 12\)") as caught:
        train(**answers | {"split_heads": split}, unchecked="split_heads")
    assert "its check" not in str(caught.value)


def test_a_loss_that_is_no_number_stops_the_training(answers):
    with pytest.raises(UserError, match="At step 1 the loss"):
        train(**answers | {"causal_weights": lambda q, k: (q @ k.mT).log()}, unchecked="causal_weights")


@pytest.mark.parametrize("settings", [{"steps": 0}, {"seed": "1"}, {"unchecked": "split"}, {"unchecked": True}])
def test_a_bad_setting_gets_one_line(answers, settings):
    with pytest.raises(UserError, match=next(iter(settings))):
        train(**answers, **settings)


def test_in_grading_a_training_cell_runs_to_its_end_and_calls_no_part():
    def part(*arguments):
        pytest.fail("a part was called")

    with stand_in():
        untrained = transformer.train(part, part, part, unchecked="split_heads", steps=10_000)
        transformer.compare(untrained, untrained)
        assert (untrained.score, untrained.reverse("123456")) == (0, "")
    assert transformer.train is train
