"""Every value that is drawn is the one that the tensor's own library gives."""

import operator
import re
import warnings
from itertools import product

import numpy as np
import pytest

import tensorkata as tk
from support.peers import needs
from support.pictures import at_end, cells, live
from tensorkata_course import explore
from tensorkata_course.explaining.explain import explanation_of
from tensorkata_course.explorers.tensor_display import tensor_html
from tensorkata_course.explorers.values import brief, number

torch = needs("torch")
pytestmark = pytest.mark.filterwarnings("error")


def sums(explorer):
    return [cell.text for cell in cells(live(explorer)) if "  =  a[" in cell.tip]


def elements(explorer):
    return [cell.text for cell in cells(live(explorer)) if "  →  position" in cell.tip]


def outputs(explorer):
    return [cell.tip.partition(" = ")[2] for cell in cells(live(at_end(explorer))) if cell.tip.startswith("outputs")]


OPERANDS = [
    *(np.array([200, 100], dtype) for dtype in ("uint8", "float16", "float32", "complex64")),
    *(torch.tensor([200, 100], dtype=dtype) for dtype in (torch.uint8, torch.bfloat16, torch.uint16)),
    *(make([True, False]) for make in (np.array, torch.tensor, tk.tensor)),
    *(make([2**63 - 1, -(2**63)]) for make in (np.array, torch.tensor, tk.tensor)),
    *(make(100) for make in (np.array, torch.tensor, tk.tensor)),
    np.array([2**64 - 1], "uint64"),
    np.array([np.inf, -np.inf]),
    np.float16(65504),
    torch.tensor(1e40, dtype=torch.float64),
    torch.tensor([1 + 2j]).conj(),
    torch.tensor([0.5], requires_grad=True),
    1e40,
    True,
]


@pytest.mark.parametrize("a", OPERANDS, ids=range(len(OPERANDS)))
def test_a_sum_is_the_librarys_or_is_refused_in_its_words(a):
    for b in OPERANDS:
        explorer = explore.broadcast(a, b)
        try:
            with warnings.catch_warnings(action="ignore"):
                total = a + b
        except (RuntimeError, TypeError) as error:
            assert set(sums(explorer)) == {"✗"}
            assert f"`a + b` raises `{type(error).__name__}" in repr(explorer)
        else:
            values = total.reshape(-1).tolist() if hasattr(total, "shape") else [total]
            assert sums(explorer) == [*map(number, values)], (a, b)


def test_booleans_stay_booleans_and_bytes_wrap_around():
    assert sums(explore.broadcast(tk.tensor([True]), tk.tensor([True]))) == ["True"]
    assert sums(explore.broadcast(np.uint8([200]), np.uint8([100]))) == ["44"]
    assert sums(explanation_of(np.uint8([200]), 100).picture) == ["44"]


def test_unknown_values_are_named_and_not_invented():
    assert sums(explore.broadcast(torch.ones(1, device="meta"), torch.ones(1, device="meta"))) == ["a0+b0"]
    assert sums(explore.broadcast((1,), np.array([-1]))) == ["a0+(-1)"]


@pytest.mark.parametrize(
    ("tensor", "shown"),
    [
        (np.array([1e40, -1.2345e-300]), ["1e+40", "-1.234e-300"]),
        (tk.tensor([1e40], dtype=tk.float64), ["1e+40"]),
        (np.array([2**64 - 1], "uint64"), ["18446744073709551615"]),
        (torch.tensor([-(2**63)]), ["-9223372036854775808"]),
        (torch.tensor([257.0, torch.nan], dtype=torch.bfloat16), ["256", "nan"]),
        (np.array([-1.25e20 + 1.25e-20j]), ["-1.25e+20+1.25e-20j"]),
        (np.array([1.5], np.longdouble), ["1.5"]),
        (np.array([1, 2], ">i2"), ["1", "2"]),
        (np.array([1, "a"], object), ["1", "'a'"]),
        (np.array(["2020-01-02"], "datetime64[D]"), ["2020-01-02"]),
        (np.ma.array([1, 2], mask=[False, True]), ["1", "--"]),
        (torch.tensor([1 + 2j]).conj(), ["1-2j"]),
        (torch.tensor([1 + 2j]).conj().imag, ["-2"]),
    ],
    ids=range(13),
)
def test_an_element_is_shown_whole_and_in_its_own_type(tensor, shown):
    assert elements(explore.layout(tensor)) == shown
    assert elements(explore.view(tensor, -1))[: len(shown)] == shown
    assert [cell.text for cell in cells(live(explore.broadcast(tensor, ()))) if "←  a" in cell.tip] == shown


def test_the_storage_of_a_lazy_conjugate_is_shown_as_it_is():
    z = torch.tensor([1 + 2j]).conj()
    for tensor, stored in ((z, ["1+2j"]), (z.imag, ["1", "2"])):
        assert [cell.text for cell in cells(live(explore.layout(tensor))) if "←" in cell.tip] == stored


def test_no_length_cuts_a_number_in_two():
    values = [-1.5e-30, 123456789, 2.5e20 - 1e-9j, float("-inf"), True]
    for length in range(2, 60):
        shown = brief(values, length).strip("[]…, ").split(", ")
        assert shown == [""] or shown == [*map(number, values)][: len(shown)]


def test_the_tensor_display_keeps_signs_and_exponents():
    html = tensor_html(tk.tensor([-0.0, 1e40, float("nan")], dtype=tk.float64))
    assert re.findall("<td>(.*?)</td>", html) == ["-0.", "1e+40", "nan"]


def test_a_scan_computes_in_the_type_of_its_input():
    for make, initializer in product((np.uint8, lambda values: torch.tensor(values).byte()), (None, 0)):
        assert outputs(explore.scan(operator.add, make([200, 100]), initializer)) == ["200", "44"]
    assert outputs(explore.scan(operator.mul, np.array([10, 10]), 1e39)) == ["1e+40", "1e+41"]


def test_a_step_written_for_our_tensors_still_scans_an_array():
    assert outputs(explore.scan(lambda h, x: (h + x).tanh(), np.zeros(2), 0.0)) == ["0", "0"]


@pytest.mark.parametrize("reverse", [False, True])
def test_a_scan_of_pytorch_structures_is_the_plain_loop(reverse):
    xs = torch.rand(4, 2, generator=torch.Generator().manual_seed(0), requires_grad=True)

    def step(carry, x):
        return {"h": torch.tanh(carry["h"] + x[0] * x[1]), "n": torch.add(carry["n"], 1)}

    start = {"h": torch.zeros(2), "n": 0}
    expected = tk.scan_list(step, list(zip(xs, xs[:, 0], strict=True)), start, reverse)
    assert outputs(explore.scan(step, (xs, xs[:, 0]), start, reverse)) == [brief(carry, 60) for carry in expected]
    assert xs.grad is None


@pytest.mark.parametrize(
    ("step", "elems", "said"),
    [
        (lambda carry, x: (carry, x), torch.ones(3), "same nested structure"),
        (lambda carry, x: torch.stack([carry, x]), torch.ones(3), "value ((2,)), expected (())"),
        (lambda carry, x: None, torch.ones(3), "got NoneType"),
        (operator.add, (torch.ones(3), torch.ones(2)), "[3, 2]"),
        (operator.add, (torch.ones(3), 1), "not scalars"),
        (operator.add, torch.tensor(1), "not scalars"),
        (operator.add, torch.ones(0), "needs an initializer"),
    ],
    ids=range(7),
)
def test_a_pytorch_scan_that_goes_wrong_says_how(step, elems, said):
    assert said in repr(explore.scan(step, elems))


@pytest.mark.parametrize("library", [tk, np, torch])
def test_a_step_that_writes_in_place_leaves_the_inputs_alone(library):
    elems, start = library.ones((3, 1)), library.zeros(1)
    for initializer in (None, start):
        assert outputs(explore.scan(operator.iadd, elems, initializer)) == ["[1]", "[2]", "[3]"]
    assert (elems.tolist(), start.tolist()) == ([[1]] * 3, [0])


def test_a_fraction_above_a_thousand_does_not_pass_for_a_whole_number():
    assert "x = [10000, 10000.5, 1000.75, -2500.0]" in repr(
        explore.layout(np.array([1e4, 10000.5, 1000.75, -2500.001]))
    )


def test_a_numpy_scalar_has_a_layout_and_strings_can_be_scanned():
    assert "x = 3" in repr(explore.layout(np.arange(3.0).sum()))
    assert explore.scan(lambda carry, x: carry + x, np.array(["a", "b", "c"])).run.calls[-1].result == "'abc'"


def test_an_operand_keeps_its_values_when_the_result_is_empty():
    assert ">7<" in explore.broadcast(np.array([7, 8, 9]), np.zeros((0, 1))).picture()
