"""`teach grade` and `teach feedback` beside stock nbgrader, on one class. Prints Markdown. Linux only.

python benchmarks/grading.py [--submissions 200] [--stock 200]
"""

import argparse
import shutil
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from grading_class import LESSON, TEACH, auto_scores, describe_machine, make_class, measure


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--submissions", type=int, default=200)
    parser.add_argument("--stock", type=int, help="How many of them stock nbgrader takes. Default: all.")
    options = parser.parse_args()
    ours_count = options.submissions
    stock_count = min(options.stock or ours_count, ours_count)

    with TemporaryDirectory() as scratch:
        ours = make_class(Path(scratch, "ours"), ours_count)
        theirs = shutil.copytree(ours, Path(scratch, "theirs"))
        for student in sorted((theirs / "submitted").iterdir())[stock_count:]:
            shutil.rmtree(student)
        nbgrader = [sys.executable, "-m", "nbgrader"]
        rows = [
            ("`teach grade`", ours_count, measure([*TEACH, "grade"], ours)),
            ("`teach feedback`", ours_count, measure([*TEACH, "feedback"], ours)),
            ("`nbgrader autograde`", stock_count, measure([*nbgrader, "autograde", LESSON.name], theirs)),
            (
                "`nbgrader generate_feedback`",
                stock_count,
                measure([*nbgrader, "generate_feedback", LESSON.name], theirs),
            ),
        ]
        our_scores, their_scores = auto_scores(ours, ours_count), auto_scores(theirs, stock_count)
    if differing := [cell for cell, score in their_scores.items() if our_scores[cell] != score]:
        sys.exit(f"The scores differ: {differing}")

    print("| command | submissions | CPU | wall | CPU each | wall each | the machine's CPU |")
    print("|---|--:|--:|--:|--:|--:|--:|")
    for name, count, cost in rows:
        each = f"{cost.cpu / count * 1000:,.0f} ms | {cost.wall / count * 1000:,.0f} ms"
        print(f"| {name} | {count} | {cost.cpu:.1f} s | {cost.wall:.1f} s | {each} | {cost.machine_cpu:.1f} s |")
    cpu, wall = ([getattr(cost, kind) / count for _name, count, cost in rows] for kind in ("cpu", "wall"))
    print(
        f"\nPer submission, stock nbgrader takes {sum(cpu[2:]) / sum(cpu[:2]):.1f} times the CPU and "
        f"{sum(wall[2:]) / sum(wall[:2]):.1f} times the wall time. All {len(their_scores)} of its scores equal ours."
    )
    checks = [score for (_student, cell), score in our_scores.items() if cell.endswith("-check")]
    print(f"{sum(map(bool, checks)) / len(checks):.0%} of the answers pass.\n\n{describe_machine()}")


if __name__ == "__main__":
    main()
