"""`descent_step` has no code that takes the step, so its answers are put to PyTorch's optimizer."""

import pytest

from support.peers import needs
from tensorkata_course.build.skill_proofs import sample
from tensorkata_course.practising.problems import topics_of
from tensorkata_course.skills import LEVELS, run, using_library
from tensorkata_course.sources.catalogue import built_in_lessons

TOPIC = next(topic for topic in topics_of(*built_in_lessons().values()) if topic.name == "descent_step")


@pytest.mark.parametrize("level", LEVELS)
def test_sgd_and_clip_grad_norm_take_the_same_step(level):
    torch = needs("torch")
    for posed in sample(TOPIC, level, 30):
        with using_library(torch):
            given = run(posed.code).names
        weights = list(given["weights"].values())
        optimizer = torch.optim.SGD(weights, lr=given["rate"], momentum=given.get("momentum", 0))
        for name, weight in given["weights"].items():
            weight.grad = given["grads"][name]
            if "velocity" in given:
                optimizer.state[weight]["momentum_buffer"] = given["velocity"][name]
        if "limit" in given:
            torch.nn.utils.clip_grad_norm_(weights, given["limit"])
        optimizer.step()
        assert torch.cat(weights).tolist() == pytest.approx(posed.right.tokens, abs=1e-4), posed.code
