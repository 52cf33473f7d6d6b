"""Time and peak memory of `teach grade` and `teach feedback` as a class grows. Prints Markdown. Linux only.

python benchmarks/grading_scale.py [SIZE...]
"""

import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from grading_class import TEACH, auto_scores, describe_machine, make_class, measure


def main(sizes: list[int]) -> None:
    print("| submissions | CPU | wall | CPU each | peak memory |\n|--:|--:|--:|--:|--:|")
    for size in sizes:
        with TemporaryDirectory() as scratch:
            root = make_class(Path(scratch, "class"), size)
            costs = [measure([*TEACH, command], root, watch_memory=True) for command in ("grade", "feedback")]
            auto_scores(root, size)
        cpu, wall, peak = sum(c.cpu for c in costs), sum(c.wall for c in costs), max(c.peak_bytes for c in costs)
        print(
            f"| {size:,} | {cpu:.1f} s | {wall:.1f} s | {cpu / size * 1000:.0f} ms | {peak / 1e6:.0f} MB |", flush=True
        )
    print(f"\n{describe_machine()}")


if __name__ == "__main__":
    main([int(size) for size in sys.argv[1:]] or [200, 2000])
