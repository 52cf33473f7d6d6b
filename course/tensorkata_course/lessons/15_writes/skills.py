import linecache
from random import Random
from textwrap import indent
from typing import Any

import tensorkata as tk
from tensorkata_course import explore
from tensorkata_course.explorers.drawing import Box, Drawing, text_width, tint
from tensorkata_course.skills import ERROR, Problem, Skill, run
from tensorkata_course.toolbox.score_tables import floats


def saved_picture(code: str) -> Any:
    """The explorer steps through a function and shows its source, so the code is made into one."""
    file_name, lines = "<saved problem>", [line for line in code.split("\n") if not line.startswith("answer")]
    source = "def f():\n" + indent("\n".join(lines), "    ") + "\n"
    names: dict[str, Any] = {"tk": tk, "__name__": __name__}
    exec(compile(source, file_name, "exec"), names)
    linecache.cache[file_name] = (len(source), None, source.splitlines(keepends=True), file_name)
    try:
        return explore.saved(names["f"])
    finally:
        linecache.cache.pop(file_name, None)


def write(random: Random, name: str) -> str:
    number = random.randint(2, 5)
    return name + random.choice((f" += {number}", f" *= {number}", f"[0] = {number}", ".zero_()"))


# ---- version_count

BELIEFS = {
    "view_starts_afresh": "view",
    "clone_shares_the_counter": "clone",
    "clone_inherits_the_count": "clone",
    "assignment_writes": "new",
}
# What is done, to which name, and from which.
Step = tuple[str, str, str]


def versions(steps: list[Step], belief: str = "") -> tuple[int, ...]:
    counters = {"x": [0]}
    for kind, name, source in steps:
        if kind == "write" or (kind == "new" and belief == "assignment_writes"):
            counters[name][0] += 1
        elif kind == "view":
            counters[name] = [0] if belief == "view_starts_afresh" else counters[source]
        elif kind == "clone" and belief == "clone_shares_the_counter":
            counters[name] = counters[source]
        else:
            counters[name] = [counters[source][0] if (kind, belief) == ("clone", "clone_inherits_the_count") else 0]
    return tuple(counter[0] for counter in counters.values())


def version_count(random: Random, level: int) -> Problem | None:
    kinds = {1: [random.choice(("view", "clone"))], 2: ["view", "clone"], 3: ["view", "clone", "new"]}[level]
    kinds += ["write"] * random.choice((2, 3, 4) if level == 1 else (3, 4))
    names, steps, lines = ["x"], list[Step](), [f"x = tk.ones({random.choice((4, 6, 8))})"]
    for kind in random.sample(kinds, len(kinds)):
        source = random.choice(names)
        name = "xyz"[len(names)] if kind in ("view", "clone") else source
        names += [name] if name != source else []
        steps.append((kind, name, source))
        ending = {"view": random.choice(("[1:]", "[:2]", "[::2]")), "clone": ".clone()", "new": " + 1"}
        lines.append(write(random, name) if kind == "write" else f"{name} = {source}{ending[kind]}")
    mistakes = {belief: versions(steps, belief) for belief, kind in BELIEFS.items() if kind in kinds}
    if len({versions(steps), *mistakes.values()}) <= len(mistakes):
        return None  # sooner than running the code
    code = "\n".join([*lines, f"answer = ({', '.join(f'{name}._version' for name in names)})"])

    def picture() -> Drawing:
        """Beside each line, the versions after it."""
        drawing, left = Drawing(), max(text_width(line, "mono") for line in lines) + 16
        for at, name in enumerate(names):
            drawing.text(left + 44 * at + 20, 12, name, "mono mid")
        for number, line in enumerate(lines):
            drawing.text(0, 40 + 34 * number, line, "mono")
            for at, version in enumerate(versions(steps[:number])):
                drawing.cell(left + 44 * at, 20 + 34 * number, 40, Box(f"v{version}", tint(version)))
        return drawing

    return Problem(code, mistakes, working=[f"{name}._version" for name in names], picture=picture)


# ---- spoiling_line

SAVE_INPUT, SAVE_RESULT = ("{}.sin()", "{}.log()", "{} ** 2"), ("{}.exp()", "{}.tanh()", "{}.sqrt()", "{}.relu()")
PRODUCT = "{} * c"


def line_to_blame(lines: list[str], suspects: list[int]) -> int:
    """The one line without which backward succeeds."""
    (culprit,) = (at for at in suspects if not run("\n".join(lines[:at] + lines[at + 1 :])).error)
    return culprit + 1


def spoiling_line(random: Random, level: int) -> Problem | None:
    results = "y" if level == 1 else "yz"
    operations = [random.choice(SAVE_INPUT + SAVE_RESULT) for _result in results]
    if random.random() < 0.35:
        operations[-1] = PRODUCT
    values = random.sample(range(1, 5), 2)
    start = [f"x = {floats(values, leaf=True)}"]
    if level < 3 and random.random() < 0.5:  # so that the culprit is not usually on one line
        start = [f"x = {floats(values)}", "x.requires_grad_()"]
    start += [f"c = {floats(random.sample(range(2, 7), 2))}"] if PRODUCT in operations else []
    forward, saved, roles = [], [], dict[str, str]()
    for source, result, operation in zip("hy", results, operations, strict=False):
        forward.append(f"{result} = {operation.format(source)}")
        saved.append("c" if operation == PRODUCT else source if operation in SAVE_INPUT else result)
        roles |= {source: "inputs_always_saved", result: "results_always_saved"}
    harmless = {mistake: name for name, mistake in roles.items() if name not in saved}
    if not harmless:
        return None
    # Each line that changes something, and the mistake of blaming it. The culprit has none.
    targets = {"": random.choice(saved), **harmless}
    aliases, early, terms = [], {}, ["h", *results]
    if level == 3:
        decoy = random.choice(list(harmless))
        targets, seen = {"": targets[""], decoy: harmless[decoy]}, random.choice(("", decoy))
        aliases = [f"v = {targets[seen]}{random.choice(('[1:]', '[:1]', '.detach()'))}"]
        aliases.append(f"u = {random.choice(saved)}.clone()")
        targets |= {seen: "v", "clone_spoils": "u"}
        terms.append("u")
    late = [(mistake, write(random, name)) for mistake, name in targets.items()]
    random.shuffle(late)
    if random.random() < 0.5:
        early = {"any_write_counts": f"h {random.choice('+*')}= {random.randint(2, 5)}"}
    if level < 3 and random.random() < 0.6:
        # After any write to that name, so that the write goes to the tensor that the operations saw.
        name = random.choice(terms)
        first = max((at + 1 for at, (mistake, _line) in enumerate(late) if targets[mistake] == name), default=0)
        late.insert(random.randint(first, len(late)), ("assignment_writes", f"{name} = {name} * 2"))
    lines = [*start, "h = x + 1", *early.values(), *forward, *random.sample(aliases, len(aliases))]
    places = {mistake: len(start) + 1 for mistake in early}
    places |= {mistake: len(lines) + at for at, (mistake, _line) in enumerate(late)}
    lines += [*(line for _mistake, line in late), f"({' + '.join(terms)}).sum().backward()"]
    return Problem(
        "\n".join(lines),
        solve=lambda: line_to_blame(lines, list(places.values())),
        mistakes={mistake: at + 1 for mistake, at in places.items() if mistake},
        working=[f"{name}._version" for name in dict.fromkeys(["h", *results, *saved])],
        picture=lambda: saved_picture("\n".join(lines)),
    )


# ---- gradient_after_writes


def changed_factor(random: Random) -> Problem:
    x, c, (k, n) = random.sample(range(1, 7), 2), random.sample(range(2, 7), 2), random.sample(range(2, 5), 2)
    sign = random.choice("+*")
    name, is_write = random.choice((("c", True), ("c", False), ("h", True), ("y", True)))
    change = f"{name} {sign}= {n}" if is_write else f"c = c {sign} {n}"
    code = (
        f"x = {floats(x, leaf=True)}\nc = {floats(c)}\nh = {k} * x\ny = h * c\n{change}\n"
        "y.sum().backward()\nanswer = x.grad"
    )
    late = [k * (value + n if sign == "+" else value * n) for value in c]
    return Problem(
        code,
        mistakes={
            "copies_saved": [k * value for value in c] if name == "c" and is_write else None,
            "reads_late_values": late if name == "c" else None,
            "every_write_fails": ERROR if name != "c" else None,
        },
        working=["c", "c._version"],
        picture=lambda: saved_picture(code),
    )


def two_steps(random: Random) -> Problem | None:
    w = random.sample(range(3, 13), 2)
    slope, rate = random.choice(((2, 0.5), (4, 0.5), (6, 0.5), (1, 2), (2, 2), (1, 3)))
    is_copy, is_early = random.choices(((False, False), (False, True), (True, True)), (60, 11, 29))[0]
    is_cleared = random.random() < 0.3
    loss = ["loss = (w * old).sum()"]
    lines = [f"w = {floats(w, leaf=True)}", f"old = w.detach(){'.clone()' if is_copy else ''}"]
    lines += ["w.sum().backward()" if slope == 1 else f"({slope} * w).sum().backward()", *loss * is_early]
    lines += ["with tk.no_grad():", f"    w -= {rate} * w.grad", *["w.grad = None"] * is_cleared]
    code = "\n".join([*lines, *loss * (not is_early), "loss.backward()", "answer = w.grad"])
    left, moved = 0 if is_cleared else slope, [value - rate * slope for value in w]
    raises = is_early and not is_copy
    return Problem(
        code,
        mistakes={
            "copies_saved": [left + value for value in w] if raises else None,
            "reads_late_values": [left + value for value in moved] if raises else None,
            "history_shares_storage": None if is_early else [left + value for value in w],
            "gradients_pile_up": None if is_cleared or raises else w if is_copy else moved,
            "every_write_fails": ERROR if is_copy else None,
        },
        working=["w", "old", "old._version"],
        picture=lambda: saved_picture(code),
    )


def written_twin(random: Random) -> Problem:
    x, k, n = random.sample(range(1, 7), 2), random.randint(1, 4), random.randint(2, 4)
    way = random.choice((".detach()", ".detach()", ".detach()", ".clone()", ".clone()", ".detach().clone()"))
    is_late, sign = random.random() < 0.5, random.choice("+*")
    steps = [f"twin {sign}= {n}", "y = h * h"]
    lines = [f"x = {floats(x, leaf=True)}", f"h = x + {k}", f"twin = h{way}", *(steps[::-1] if is_late else steps)]
    code = "\n".join([*lines, "(y + twin).sum().backward()", "answer = x.grad"])
    is_shared, untouched = way == ".detach()", [2 * (value + k) for value in x]
    late = [2 * (value + k + n if sign == "+" else (value + k) * n) for value in x]
    raises = is_shared and is_late
    return Problem(
        code,
        mistakes={
            "copies_saved": untouched if raises else None,
            "reads_late_values": late if raises else None,
            "history_shares_storage": untouched if is_shared and not is_late else None,
            "every_write_fails": None if raises else ERROR,
        },
        working=["h", "h._version", "twin.requires_grad"],
        picture=lambda: saved_picture(code),
    )


def gradient_after_writes(random: Random, level: int) -> Problem | None:
    return (changed_factor, two_steps, written_twin)[level - 1](random)


SKILLS = [
    Skill(
        "version_count",
        version_count,
        section="counting-writes",
        mistakes=list(BELIEFS),
        exercises=["count_versions"],
        words=(),
    ),
    Skill(
        "spoiling_line",
        spoiling_line,
        section="input-or-result",
        mistakes=[
            "inputs_always_saved",
            "results_always_saved",
            "assignment_writes",
            "any_write_counts",
            "clone_spoils",
        ],
        exercises=["tanh_with_rule", "predict_harmless_writes", "spoiled_saves", "fading_states"],
        form="line",
        words=(),
    ),
    Skill(
        "gradient_after_writes",
        gradient_after_writes,
        section="comparing-versions",
        mistakes=[
            "copies_saved",
            "reads_late_values",
            "every_write_fails",
            "history_shares_storage",
            "gradients_pile_up",
        ],
        exercises=["predict_stale_rule", "sgd_step", "chunk_slopes", "train_weights"],
    ),
]
