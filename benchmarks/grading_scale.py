"""Time and peak memory from a Moodle download to its grades, as a class grows. Prints Markdown. Linux only.

python benchmarks/grading_scale.py [SIZE...]
"""

import csv
import shutil
import sys
import zipfile
from datetime import datetime, timedelta
from pathlib import Path
from tempfile import TemporaryDirectory

from grading_class import LESSON, TEACH, Cost, auto_scores, describe_machine, make_class, measure

DUE = datetime(2027, 1, 15, 23, 59)
SETTINGS = ["--due", str(DUE), "--timezone", "UTC", "--late-penalty", "10"]
COMMANDS = [
    ["init", "--roster", "worksheet.csv", *SETTINGS],
    ["collect", LESSON.name, "download.zip", "--worksheet", "worksheet.csv"],
    ["grade"],
    ["review"],
    ["export", "--format", "moodle-worksheet"],
    ["feedback"],
]


def turn_into_download(root: Path) -> None:
    """One submission in ten is late."""
    header = "Identifier,Full name,Email address,Status,Grade,Maximum grade,Last modified (submission)"
    with zipfile.ZipFile(root / "download.zip", "w") as archive, (root / "worksheet.csv").open("w") as file:
        sheet = csv.writer(file)
        sheet.writerow([*header.split(","), "Feedback comments"])
        for number, path in enumerate(sorted(root.glob("submitted/*/*/*.ipynb")), 1):
            student, time = path.parts[-3], DUE + timedelta(hours=number % 100 - 89, seconds=-number)
            name = f"Student {student}_{number}_assignsubmission_file/{path.name}"
            archive.writestr(zipfile.ZipInfo(name, time.timetuple()[:6]), path.read_bytes(), zipfile.ZIP_DEFLATED)
            who = [f"Participant {number}", f"Student {student}", f"{student}@example.org"]
            sheet.writerow([*who, "Submitted for grading", "", "18.00", time, ""])
    shutil.rmtree(root / "submitted")


def run(size: int) -> list[Cost]:
    with TemporaryDirectory() as scratch:
        root = make_class(Path(scratch, "class"), size)
        turn_into_download(root)
        costs = [measure([*TEACH, *command], root, watch_memory=True) for command in COMMANDS]
        auto_scores(root, size)
    return costs


def main(sizes: list[int]) -> None:
    runs = [run(size) for size in sizes]
    print(f"| command | {' | '.join(f'CPU, {size:,} | memory, {size:,}' for size in sizes)} |")
    print(f"|---|{'--:|--:|' * len(sizes)}")
    for command, costs in zip(COMMANDS, zip(*runs, strict=True), strict=True):
        cells = (f"{cost.cpu:.1f} s | {cost.peak_bytes / 1e6:.0f} MB" for cost in costs)
        print(f"| `{command[0]}` | {' | '.join(cells)} |")
    print(f"\n{describe_machine()}")


if __name__ == "__main__":
    main([int(size) for size in sys.argv[1:]] or [300, 3000])
