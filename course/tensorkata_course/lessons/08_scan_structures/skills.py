from collections.abc import Callable, Iterator, Sequence
from random import Random
from typing import Any

import tensorkata as tk
from tensorkata.structures import flatten, unflatten
from tensorkata_course import explore
from tensorkata_course.explorers.drawing import CELL_HEIGHT, Box, Drawing, cell_width
from tensorkata_course.explorers.trees import structures_drawing
from tensorkata_course.skills import ERROR, Problem, Skill, run

# ---- carry_structure

# What a step returns, by the number of inputs and of leaves in its carry.
PLAIN_STEPS = {
    (2, 1): ["carry + x[0] * x[1]", "carry + x[0] - x[1]", "carry * x[0] + x[1]"],
    (1, 2): ["carry[0] + x, carry[1] - x", "carry[0] + x * x, carry[1] + x", "carry[0] - x, carry[1] + 2 * x"],
    (2, 2): ["carry[0] + x[0], carry[1] - x[1]", "carry[0] - x[0], carry[1] + x[1]"],
}
# Here the leaves feed each other.
LINKED_STEPS = {
    (1, 2): ["carry[1] + x, carry[0]", "carry[1], carry[0] + x", "carry[1] - x, carry[0] + x"],
    (2, 2): [
        "carry[1] + x[0], carry[0] + x[1]",
        "carry[1] + x[0], carry[0] - x[1]",
        "carry[1], carry[0] + x[1] - x[0]",
    ],
}
ROW_TERMS, NUMBER_TERMS = ["x[0]", "x[0] * x[1]"], ["x[1]", "x[0].sum()"]


def scan_picture(code: str, elems: str, initializer: Any) -> Any:
    names = run(code).names
    return explore.scan(names["step"], eval(elems, names), eval(str(initializer), names))


def numbers_as_carry(random: Random, level: int) -> Problem | None:
    steps = PLAIN_STEPS if level == 1 else LINKED_STEPS
    inputs, leaves = random.choice(list(steps))
    step, at = random.choice(steps[inputs, leaves]), random.randrange(2)
    columns = [random.sample(range(1, 7), 3) for _input in range(inputs)]
    xs: list[Any] = columns[0] if inputs == 1 else list(zip(*columns, strict=True))
    elems, number = "a" if inputs == 1 else "(a, b)", random.randint(0, 3)

    fails = inputs != leaves and random.random() < (0.35 if level == 1 else 0.16)
    initializer: Any
    if fails:
        initializer = random.choice((None, None, number if inputs == 1 else (number, number)))
    elif inputs == leaves:
        initializer = None
    else:
        initializer = number if leaves == 1 else (number, random.randint(0, 3))
    call = f"tk.scan(step, {elems}{'' if initializer is None else f', initializer={initializer}'})"
    lines = [f"def step(carry, x):\n    return {step}\n"]
    lines += [f"{name} = tk.tensor({numbers})" for name, numbers in zip("ab", columns, strict=False)]
    code = "\n".join([*lines, f"answer = {call}" if leaves == 1 else f"result = {call}\nanswer = result[{at}]"])
    fn = eval(f"lambda carry, x: ({step})")

    def starting_from(number: int) -> Any:
        """As if each leaf that the step needs started as this number."""
        if leaves == 1:
            return tk.scan_list(fn, xs, number)
        return [carry[at] for carry in tk.scan_list(fn, xs, (number, number))]

    mistakes: dict[str, Any] = {}
    if initializer is None:
        mistakes["defaults_to_zero"] = starting_from(0)
    else:
        mistakes["must_match_inputs"] = starting_from(number) if fails else ERROR
    if fails:
        working = [f"a[{n}]" if inputs == 1 else f"(a[{n}], b[{n}])" for n in (0, 1)]
    else:
        carries = tk.scan_list(fn, xs, initializer)
        mistakes["list_of_pairs"] = carries[at] if leaves == 2 else None
        calls = zip([initializer, *carries], xs, strict=False)
        working = [f"step({carry}, {x})" for carry, x in calls if carry is not None] + ["result"] * (leaves == 2)
    return Problem(code, mistakes, working, lambda: scan_picture(code, elems, initializer))


def rows_as_carry(random: Random) -> Problem:
    """The inputs are a row and a number at each step. At most one thing is wrong: a shape, or the kind of container."""
    fault = random.choices((None, "broadcasting_forgives", "leaves_counted"), (15, 3, 2))[0]
    terms = random.sample([random.choice(ROW_TERMS), random.choice(NUMBER_TERMS)], 2)
    are_rows = [fault != "broadcasting_forgives" if term in ROW_TERMS else random.random() < 0.4 for term in terms]
    starts = [f"tk.tensor({random.sample(range(4), 2)})" if is_row else str(random.randrange(4)) for is_row in are_rows]
    given, other = random.sample(("({}, {})", "[{}, {}]"), 2)
    returned = (other if fault == "leaves_counted" else given).format(*(f"carry[{n}] + {terms[n]}" for n in (0, 1)))
    elems, initializer, at = given.format("a", "b"), given.format(*starts), random.randrange(2)
    start = (
        f"def step(carry, x):\n    return {returned}\n\n"
        f"a = tk.tensor({[random.sample(range(5), 2) for _row in range(3)]})\n"
        f"b = tk.tensor({random.sample(range(1, 4), 3)})\nstart = {initializer}"
    )
    code = f"{start}\nresult = tk.scan(step, {elems}, initializer=start)\nanswer = result[{at}][-1]"
    unchecked = run(f"{start}\nanswer = tk.scan_list(step, list(zip(a, b)), start)").answer
    mistakes = {"list_of_pairs": unchecked[at][-1], "must_match_rows": None if are_rows == [True, False] else ERROR}
    return Problem(
        code,
        mistakes={fault: unchecked[-1][at]} if fault else mistakes,
        working=["start", f"step(start, {given.format('a[0]', 'b[0]')})", "result"],
        picture=lambda: scan_picture(code, elems, "start"),
    )


def carry_structure(random: Random, level: int) -> Problem | None:
    return rows_as_carry(random) if level == 3 else numbers_as_carry(random, level)


# ---- leaves_in_order


def nested(random: Random, leaves: Sequence[int], depth: int) -> Any:
    """The leaves as they are written, in containers that are nested `depth` deep at most."""
    if len(leaves) == 1:
        return leaves[0]
    count = len(leaves) if depth == 1 else random.randint(2, min(3, len(leaves)))
    cuts = [0, *sorted(random.sample(range(1, len(leaves)), count - 1)), len(leaves)]
    children = [nested(random, leaves[cuts[n] : cuts[n + 1]], depth - 1) for n in range(count)]
    kind = random.choice((dict, dict, tuple, list))
    return dict(zip(random.sample("abcde", count), children, strict=True)) if kind is dict else kind(children)


def children_of(structure: Any, order: Callable[[Any], Any]) -> list[Any]:
    return [structure[key] for key in order(structure)] if isinstance(structure, dict) else list(structure)


def level_by_level(structure: Any) -> Iterator[int]:
    found = [structure]
    for part in found:
        if isinstance(part, int):
            yield part
        else:
            found += children_of(part, sorted)


def filled_as_written(structure: Any, leaves: Iterator[int]) -> Any:
    if isinstance(structure, int):
        return next(leaves)
    children = [filled_as_written(child, leaves) for child in children_of(structure, list)]
    return dict(zip(structure, children, strict=True)) if isinstance(structure, dict) else type(structure)(children)


def order_drawing(name: str, structure: Any) -> Drawing:
    """The structure, and beside it the turn of each leaf."""
    turns = range(len(flatten(structure)))
    return structures_drawing(name, structure, f"unflatten({name}, range({len(turns)}))", unflatten(structure, turns))


def source(structure: Any) -> str:
    return repr(structure).replace("'", '"')


def leaves_in_order(random: Random, level: int) -> Problem | None:
    written = random.sample(range(1, 10), 6 if level == 2 else 4 + (level == 3))
    s = nested(random, written, 3 if level == 2 else 2)
    leaves = flatten(s)
    if leaves == written or (level == 2 and not 2 <= source(s).count("{") <= 3):
        return None
    if level < 3:
        keys = sorted(s) if isinstance(s, dict) else range(len(s))
        return Problem(
            f"s = {source(s)}\nanswer = tk.structures.flatten(s)",
            mistakes={"written_order": written, "shallow_first": list(level_by_level(s))},
            working=[f"tk.structures.flatten(s[{source(key)}])" for key in keys],
            picture=lambda: order_drawing("s", s),
        )
    sizes = random.choice(((2, 3), (3, 2), (1, 2, 2), (2, 1, 2), (2, 2, 1)))
    like = {key: (0,) * size if size > 1 else 0 for key, size in zip(random.sample("pqr", 3), sizes, strict=False)}
    key = random.choice([key for key, part in like.items() if part])
    return Problem(
        f"s = {source(s)}\nlike = {source(like)}\nleaves = tk.structures.flatten(s)\n"
        f't = tk.structures.unflatten(like, leaves)\nanswer = t["{key}"]',
        mistakes={
            "written_order": unflatten(like, written)[key],
            "filled_as_written": filled_as_written(like, iter(leaves))[key],
            "all_as_written": filled_as_written(like, iter(written))[key],
        },
        working=["leaves", "sorted(like)", "t"],
        picture=lambda: order_drawing("t", unflatten(like, leaves)),
    )


# ---- doubling_rounds

DISTANCES = (1, 2)
JOIN = "def join(left, right):\n    (a1, b1), (a2, b2) = left, right\n    return a1 * a2, a2 * b1 + b2\n"


def rounds(fn: Callable[[Any, Any], Any], elems: list[Any], mistake: str = "") -> list[list[Any]]:
    """The elements, and the totals after each round."""
    history = [elems]
    for distance in DISTANCES:
        totals = list(history[-1])
        partners = {"reads_the_elements": elems, "updates_in_turn": totals}.get(mistake, history[-1])
        for at in range(distance, len(elems)):
            pair = partners[at - distance], totals[at]
            totals[at] = fn(*pair[::-1]) if mistake == "sides_swapped" else fn(*pair)
        history.append(totals)
    return history


def rounds_drawing(history: list[list[Any]]) -> Drawing:
    drawing, left, drop = Drawing(), 56, 66
    width = cell_width(str(total) for totals in history for total in totals)
    for number, (distance, totals) in enumerate(zip((0, *DISTANCES), history, strict=True)):
        y = number * drop
        if distance:
            drawing.text(0, y + 20, f"d = {distance}", "mono")
        for at, total in enumerate(totals):
            x = left + at * (width + 16)
            drawing.cell(x, y, width, Box(str(total), "tint0" if at >= distance else ""))
            middle, above = x + width // 2, y - drop + CELL_HEIGHT + 2
            if distance:
                drawing.arrow(middle, above, middle, y - 2, "" if at >= distance else "faint")
            if 0 < distance <= at:
                drawing.arrow(middle - distance * (width + 16), above, middle - 8, y - 2)
    return drawing


def doubling_rounds(random: Random, level: int) -> Problem:
    names = ["reads_the_elements", "updates_in_turn", *(["sides_swapped"] if level > 1 else [])]
    elems: list[Any]
    if level == 3:
        a, b = random.choices((-1, 1, 2, 2, 3), k=4), random.sample(range(5), 4)
        elems, fn = list(zip(a, b, strict=True)), run(JOIN)["join"]
        code = f"{JOIN}\na = tk.tensor({a})\nb = tk.tensor({b})\nanswer = tk.associative_scan(join, (a, b))[1]"
        mistakes = {name: [term for _factor, term in rounds(fn, elems, name)[-1]] for name in names}
        pairs = zip(tk.scan_list(fn, elems), elems[1:], strict=False)
        working = [f"join({left}, {right})" for left, right in pairs]
    else:
        elems = random.choices(range(1, 7), k=6) if level == 1 else random.sample(range(1, 10), 5)
        sign = "+" if level == 1 else "-"
        fn = eval(f"lambda left, right: left {sign} right")
        code = (
            f"t = tk.tensor({elems})\nfor d in {list(DISTANCES)}:\n"
            f"    t = tk.cat([t[:d], t[:-d] {sign} t[d:]])\nanswer = t"
        )
        mistakes = {name: rounds(fn, elems, name)[-1] for name in names} | {"same_as_scan": tk.scan_list(fn, elems)}
        states = zip(DISTANCES, rounds(fn, elems), strict=False)
        working = [f"tk.tensor({t[:-d]}) {sign} tk.tensor({t[d:]})" for d, t in states]
    return Problem(code, mistakes, working, lambda: rounds_drawing(rounds(fn, elems)))


SKILLS = [
    Skill(
        "carry_structure",
        carry_structure,
        section="surprise",
        mistakes=[
            "must_match_inputs",
            "defaults_to_zero",
            "list_of_pairs",
            "must_match_rows",
            "broadcasting_forgives",
            "leaves_counted",
        ],
        exercises=["predict_carry_errors", "running_dot", "largest_drops", "scan_nested"],
    ),
    Skill(
        "leaves_in_order",
        leaves_in_order,
        section="taking-apart",
        mistakes=["written_order", "shallow_first", "filled_as_written", "all_as_written"],
        exercises=["flatten_structure", "pack_like"],
        words=(),
    ),
    Skill(
        "doubling_rounds",
        doubling_rounds,
        section="waiting",
        mistakes=["same_as_scan", "reads_the_elements", "updates_in_turn", "sides_swapped"],
        exercises=["doubling_scan", "linear_recurrence"],
        words=(),
    ),
]
