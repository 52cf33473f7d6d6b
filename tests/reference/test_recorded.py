"""The library against results recorded from PyTorch and TensorFlow."""

import json
from pathlib import Path

import pytest
import replay

import tensorkata as tk

COUNTS = {"views": 1200, "broadcast": 600, "grad": 500, "scan": 300}


def recorded(family):
    text = (Path(__file__).parent / "oracle" / f"{family}.jsonl").read_text(encoding="utf-8")
    return [json.loads(line) for line in text.splitlines()]


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("family", COUNTS)
def test_every_recorded_case_agrees(family):
    cases = recorded(family)
    assert len(cases) == COUNTS[family]
    assert {case["id"]: problem for case in cases if (problem := replay.mismatch(tk, family, case))} == {}


def test_the_replay_notices_a_wrong_value_and_a_wrong_message():
    case = next(case for case in recorded("grad"))
    case["result"]["grads"][0]["values"][0] += 1e-3
    assert "grads[0].values[0]" in replay.mismatch(tk, "grad", case)
    case = next(case for case in recorded("views") if "error" in case)
    case["error"]["message"] += "!"
    assert replay.mismatch(tk, "views", case)
