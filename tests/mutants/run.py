"""Mutate every model solution with Cosmic Ray's operators, and require the checks to reject each mutant.

    python tests/mutants/run.py [LESSON ...]

A mutant may survive only if it still keeps its contract. Those are listed, each with its reason, in
`equivalent/<lesson>.toml`; an entry whose mutant is gone or killed is an error too.
"""

import json
import sys
import tomllib
from collections import Counter
from itertools import count
from pathlib import Path

from cosmic_ray.mutating import mutate_code
from cosmic_ray.plugins import get_operator, operator_names

from tensorkata_course.build.proofs import answer_from
from tensorkata_course.sources.catalogue import built_in_lessons, find_lesson
from tensorkata_course.sources.cells import SOLUTION
from tensorkata_grader import Exercise, watch
from tensorkata_grader.trial import examine
from tensorkata_grader.verdict import decide

MEMORY_LIMIT = 2 << 30


def mutants(cell):
    """Each distinct mutant of the lines that a learner writes, named by its changed line."""
    source = cell.solved + "\n"
    lines = source.splitlines()
    written = {line for match in SOLUTION.finditer(cell.source) for line in match[2].splitlines()}
    seen, names = set(), Counter()
    for operator in map(get_operator, sorted(operator_names())):
        if operator.arguments():
            continue
        for occurrence in count():
            mutant = mutate_code(source, operator(), occurrence)
            if mutant is None:
                break
            changes = [(old, new) for old, new in zip(lines, mutant.splitlines(), strict=False) if old != new]
            if mutant not in seen and changes and changes[0][0] in written:
                seen.add(mutant)
                name = " ".join(changes[0][1].split())
                names[name] += 1
                yield name + (f" #{names[name]}" if names[name] > 1 else ""), mutant


def survives(lesson, exercise, source):
    try:
        answer = answer_from(lesson, exercise, source)
    except Exception:
        return False
    key = lesson.key(exercise)
    return decide(key, examine(key.trial, answer)).status == "passed"


def run(lesson):
    path = Path(__file__).parent / "equivalent" / f"{lesson.name}.toml"
    listed = tomllib.loads(path.read_text(encoding="utf-8")) if path.exists() else {}
    tally = Counter()
    for name, exercise in lesson.exercises.items():
        if not isinstance(exercise, Exercise):
            continue
        assert survives(lesson, name, lesson.cell(name).solved), f"the unchanged {name} must pass"
        results = {label: survives(lesson, name, source) for label, source in mutants(lesson.cell(name))}
        survivors = [label for label, survived in results.items() if survived]
        excused = {label for label, reason in listed.get(name, {}).items() if reason}
        unexplained = [label for label in survivors if label not in excused]
        if unexplained:
            print(f"[{name}]", *(f'{json.dumps(label)} = ""' for label in unexplained), sep="\n")
        for label in sorted(excused - set(survivors)):
            print(f"{path.name}: [{name}] {label!r} no longer survives: remove it")
        tally["mutants"] += len(results)
        tally["rejected"] += len(results) - len(survivors)
        tally["equivalent"] += len(survivors) - len(unexplained)
        tally["unexplained"] += len(unexplained) + len(excused - set(survivors))
    return tally


def main(names):
    if sys.platform == "linux":
        import resource

        resource.setrlimit(resource.RLIMIT_AS, (MEMORY_LIMIT, MEMORY_LIMIT))  # `*` turned into `<<` asks for a lot
    watch.ENDLESS_STEPS = 500_000  # many mutants loop for ever, and no model solution comes near this
    watch.ENDLESS_CPU_SECONDS = 0.5
    total = Counter()
    for lesson in map(find_lesson, names or built_in_lessons()):
        tally = run(lesson)
        print(f"# {lesson.name}:", ", ".join(f"{number} {kind}" for kind, number in tally.items()), flush=True)
        total.update(tally)
    print("# total:", ", ".join(f"{number} {kind}" for kind, number in total.items()))
    return 1 if total["unexplained"] else 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
