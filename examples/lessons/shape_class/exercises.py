import json
from pathlib import Path

import tensorkata as tk
from tensorkata_grader import Exercise, script

FORMAT = 1
SHAPES = json.loads(Path(__file__).with_name("shapes.json").read_text(encoding="utf-8"))


def cases_of(*observed):
    def cases(random):
        drawn = [[random.randint(1, 6) for _ in range(3)] for _ in range(8)]
        for sizes in SHAPES + drawn:
            yield script(f"shape = Shape({tuple(sizes)})", *observed)

    return cases


class RightCounting:
    def numel(self):
        return tk.zeros(self.sizes).numel()


class adds_sizes:
    def numel(self):
        return sum(self.sizes)


class RightFlattening:
    def flattened(self):
        return type(self)(tk.zeros(self.sizes).flatten().shape)


EXERCISES = [
    Exercise(
        "Counting",
        part_of="Shape",
        cases=cases_of("shape.numel()"),
        reference=RightCounting,
        mistakes=[adds_sizes],
        forbidden=["tensorkata"],
    ),
    Exercise(
        "Flattening",
        part_of="Shape",
        cases=cases_of("shape.flattened().sizes", "shape.sizes"),
        reference=RightFlattening,
        forbidden=["tensorkata"],
    ),
]
