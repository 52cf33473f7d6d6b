"""How long `tensorkata quiz` takes, how many of its problems differ, and how well Moodle's options can be guessed.

python benchmarks/quiz.py
"""

import html
import json
import re
import resource
import subprocess
import sys
from collections import defaultdict
from collections.abc import Callable
from difflib import SequenceMatcher
from pathlib import Path
from statistics import fmean
from tempfile import TemporaryDirectory
from time import perf_counter
from xml.etree import ElementTree

COUNT = 1000


def likeness(option: str, options: list[str]) -> float:
    """By their letters, which is not how the quiz itself compares them."""
    return round(sum(SequenceMatcher(None, option, other).ratio() for other in options), 6)


GUESSES: dict[str, Callable[[str, list[str]], float]] = {
    "any option": lambda option, options: 0,
    "the most like the others": likeness,
    "the least like the others": lambda option, options: -likeness(option, options),
    "the longest": lambda option, options: len(option),
}


def timed(out: Path, versions: int = 1) -> None:
    command = [sys.executable, "-m", "tensorkata_course", "quiz", str(out), "--count", str(COUNT), "--seed", "timing"]
    start, before = perf_counter(), resource.getrusage(resource.RUSAGE_CHILDREN)
    subprocess.run([*command, "--versions", str(versions), "--lang", "en"], check=True, capture_output=True)
    wall, after = perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN)
    cpu = after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime
    print(f"{out.name}: {COUNT * versions} problems in {wall:.1f} s with start-up ({cpu:.1f} s of CPU)")


def score(guess: Callable[[str, list[str]], float], options: list[str], right: str) -> float:
    """A tie is broken at random."""
    values = [guess(option, options) for option in options]
    return (guess(right, options) == max(values)) / values.count(max(values))


def guessing(bank: Path) -> None:
    by_skill: dict[str, list[tuple[list[str], str]]] = defaultdict(list)
    skill = ""
    for question in ElementTree.parse(bank).getroot():
        if question.get("type") == "category":
            skill = question.findtext("category/text", "").partition(":")[0].rpartition("/")[2]
        elif question.get("type") == "multichoice":
            options = {
                html.unescape(re.sub(r"<[^>]+>", "", answer.findtext("text", ""))): answer.get("fraction")
                for answer in question.findall("answer")
            }
            by_skill[skill].append((list(options), next(text for text in options if options[text] == "100")))
    print(f"{sum(map(len, by_skill.values()))} multiple-choice questions of {len(by_skill)} skills. Right, by picking")
    for name, guess in GUESSES.items():
        scores = {skill: [score(guess, *asked) for asked in questions] for skill, questions in by_skill.items()}
        worst = sorted(scores, key=lambda skill: -fmean(scores[skill]))[:3]
        overall = fmean(value for values in scores.values() for value in values)
        print(f"  {name}: {overall:.0%} (most: {', '.join(f'{skill} {fmean(scores[skill]):.0%}' for skill in worst)})")


def main() -> None:
    with TemporaryDirectory() as name:
        folder = Path(name)
        for file in ("quiz.json", "quiz.html", "quiz.xml"):
            timed(folder / file)
        problems = json.loads((folder / "quiz.json").read_bytes())
        skills = {problem["skill"] for problem in problems}
        print(f"JSON: {len({problem['code'] for problem in problems})} problems differ, of {len(skills)} skills")
        timed(folder / "large.xml", versions=10)
        guessing(folder / "large.xml")


if __name__ == "__main__":
    main()
