"""The library beside PyTorch itself, on programs that were never recorded."""

import ast
from pathlib import Path
from random import Random
from unittest.mock import patch

import numpy as np
import pytest
import record
import replay
from hypothesis import assume, given

import tensorkata as tk
from reference.everyday import difference
from reference.everyday_cases import FAMILIES, Case
from reference.programs import examples, numbers, program_with_writes, scrambled, seeds


def plain(library, value):
    if isinstance(value, library.Tensor):
        return repr(value).replace("torch.", "tk."), tuple(value.shape), value.stride(), value.storage_offset()
    return [plain(library, item) for item in value] if isinstance(value, (tuple, list)) else value


def outcome(library, line):
    i = library.arange(6).view(2, 3)
    names = {"m": library, "np": np, "i": i, "x": i.float(), "b": i > 1, "w": i.float().requires_grad_()}
    *statements, last = ast.parse(line).body
    try:
        exec(ast.unparse(ast.Module(statements, [])), names)
        return plain(library, (eval if isinstance(last, ast.Expr) else exec)(ast.unparse(last), names))
    except Exception as error:
        return type(error), replay.first_line(error)


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("file", ["one_liners.txt", "snippets.txt"])
def test_one_liners(torch, file):
    text = Path(__file__).with_name(file).read_text(encoding="utf-8")
    lines = [line for line in text.splitlines() if not line.startswith("#")]
    assert {line: outcome(tk, line) for line in lines} == {line: outcome(torch, line) for line in lines}


@pytest.mark.parametrize("family", ["views", "broadcast", "grad"])
@examples(4)
@given(seeds)
def test_new_programs_from_the_recorder(torch, family, seed):
    random, cases = Random(seed), []
    while len(cases) < 30:
        if case := record.FAMILIES[family][0](random, torch, cases):
            cases.append(case)
            assert replay.mismatch(tk, family, record.plain(case)) is None, case


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("family", FAMILIES)
def test_everyday_calls(torch, family):
    for seed in range(100):
        case = Case(family, seed)
        assert difference(tk, torch, case) is None, case


@examples(200)
@given(seeds)
def test_programs_with_writes_give_the_same_gradient_or_the_same_refusal(torch, seed):
    def gradient(library):
        leaf = library.tensor(numbers(seed, 3, 3), requires_grad=True)
        try:
            program_with_writes(seed)(library, leaf).backward()
        except RuntimeError as error:
            return str(error).split(":")[0]
        return leaf.grad.numpy()

    expected = gradient(torch)
    # PyTorch mistakes an old view of a buffer for a leaf, once the buffer has gained a gradient. We accept the write.
    assume(not str(expected).startswith("a leaf Variable"))
    assert gradient(tk) == pytest.approx(expected)


@examples(200)
@given(seeds)
def test_computed_tensors_have_the_same_layout(torch, seed):
    def layouts(library):
        random = Random(seed)
        shape = [random.choice([1, 2, 3, 4]) for _ in range(random.randint(1, 4))]
        a, b = scrambled(random, library, shape), scrambled(random, library, shape[random.randrange(len(shape)) :])
        results = [a + b, b * a, a / 2, a > b, -a, a.exp(), a.clone(), a.double(), library.where(a > 1, b, a)]
        results += [a.sum(0), a.max(0).values, library.stack([a, a], -1), library.zeros_like(a), a.reshape(-1)]
        return [replay.significant({"shape": list(x.shape), "stride": x.stride()}) for x in results]

    assert layouts(tk) == layouts(torch)


@examples(200)
@given(seeds)
def test_repr(torch, seed):
    random = Random(seed)
    shape = [random.choice([0, 1, 2, 2, 3, 3, 7, 12]) for _ in range(random.randint(0, 3))]
    values = np.array(numbers(seed, *shape) ** random.choice([1, 9]) * 10.0 ** random.randint(-5, 9))
    if random.random() < 0.4:
        values = np.array(values.round())
    if values.size and random.random() < 0.3:
        values.flat[random.randrange(values.size)] = random.choice([0, np.inf, np.nan])
    name = random.choice(["float32", "float32", "float64", "int64", "bool"])
    values = np.asarray(values if "float" in name else np.nan_to_num(values, posinf=0), name)
    options = {"requires_grad": "float" in name and random.random() < 0.3}
    with patch.object(tk.dtype, "__repr__", lambda dtype: f"torch.{dtype.name}"):  # its length moves line breaks
        assert repr(tk.tensor(values, **options)) == repr(torch.tensor(values, **options))
