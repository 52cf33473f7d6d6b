"""How long the next of 300 answers takes to appear, at the desk and in Formgrader. Prints Markdown.

python benchmarks/desk.py [STUDENTS]
"""

import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from grading_class import LESSON, TEACH, describe_machine, make_class
from playwright.sync_api import Page, sync_playwright

sys.path.append(str(Path(__file__).resolve().parents[1] / "tests"))
from support.lab import running

FORMGRADER_SUBMISSIONS = 20
# From the key's own timestamp to the end of the first frame in which `isDone` holds.
TIME_KEYS = """() => {
    window.timings = [];
    addEventListener("keydown", ({ timeStamp, key }) => {
        const answer = document.querySelector(".tkd-answer").firstChild;
        const isDone = key === "Enter"
            ? () => !answer.isConnected
            : () => document.querySelector(".tkd-status").dataset.state === "saved";
        const look = () => (isDone() ? setTimeout(() => timings.push(performance.now() - timeStamp)) : wait());
        const wait = () => requestAnimationFrame(look);
        wait();
    }, true);
}"""


def time_desk(page: Page, size: int) -> tuple[list[float], list[float]]:
    """Moving on comes straight after each tick, so it is timed while that mark is being saved."""
    page.evaluate(TIME_KEYS)

    def timed(key: str) -> float:
        page.keyboard.press(key)
        page.wait_for_function("timings.length")
        return float(page.evaluate("timings.pop()"))

    saving = [timed(key) for key in "12" * 20]
    moving = []
    for _ in range(size - 1):
        page.locator(".tkd-item input[type=checkbox]").nth(2).evaluate("box => box.click()")
        moving.append(timed("Enter"))
    page.wait_for_selector(".tkd-status[data-state=saved]")
    return moving, saving


def time_formgrader(page: Page, address: str) -> list[float]:
    page.goto(f"{address}/formgrader/gradebook/{LESSON.name}/{LESSON.name}")
    page.get_by_role("link", name="Submission #1", exact=True).click()
    times = []
    for _ in range(FORMGRADER_SUBMISSIONS):
        page.wait_for_selector("input.score[placeholder]")
        started = time.perf_counter()
        with page.expect_navigation():
            page.locator("li.next a").first.click()
        page.wait_for_selector("input.score[placeholder]")
        times.append(1000 * (time.perf_counter() - started))
    return times


def main(size: int) -> None:
    with tempfile.TemporaryDirectory() as scratch, sync_playwright() as playwright:
        root = make_class(Path(scratch, "class"), size)
        subprocess.run([*TEACH, "grade"], cwd=root, check=True, capture_output=True)
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        with running(["teach", "lab", "--course", root], Path(scratch, "jupyter")) as server:
            page = browser.new_page()
            page.route(lambda url: not url.startswith(server.url), lambda route: route.abort())
            page.goto(server.address("lab"))
            page.wait_for_selector(".tkd-desk:focus .tkd-text", timeout=120_000)
            moving, saving = time_desk(page, size)
            rows = {"desk: next answer": moving, "desk: a tick shown as saved": saving}
            rows["Formgrader: next submission"] = time_formgrader(page, server.url)
        print(f"{size} students. {describe_machine()} Chromium {browser.version}.\n")
    print("| ms | times | median | slowest |\n|---|--:|--:|--:|")
    for name, times in rows.items():
        print(f"| {name} | {len(times)} | {statistics.median(times):.0f} | {max(times):.0f} |")


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 300)
