from math import inf
from random import Random
from typing import Any

import tensorkata as tk
from tensorkata.broadcasting import broadcast_shapes
from tensorkata_course import explore
from tensorkata_course.explorers.drawing import Drawing, row, tint
from tensorkata_course.skills import ERROR, Problem, Skill, run
from tensorkata_course.toolbox.layouts import Shape, arguments
from tensorkata_course.toolbox.score_tables import Table, floats, lined_up, shares, table, tables, transposed

# ---- batched_product_shape


def product_shape(a: Shape, b: Shape, belief: str = "") -> Shape | str:
    inner, columns = b[-2:]
    if belief == "turns_the_matrix":
        inner, columns = columns, inner
    if a[-1] != inner and not (belief == "stretches_the_shared_axis" and 1 in (a[-1], inner)):
        return ERROR
    left, right = a[:-2], b[:-2]
    if belief == "batch_axes_pile_up":
        return (*left, *right, a[-2], columns)
    if belief == "batches_must_match" and left != right:
        return ERROR
    order = -1 if belief == "aligned_left" else 1
    try:
        return (*broadcast_shapes(left[::order], right[::order])[::order], a[-2], columns)
    except RuntimeError:
        return ERROR


def batched_product_shape(random: Random, level: int) -> Problem | None:
    p, q, n, k, m = random.sample(range(2, 9), 5)
    left: Shape
    right: Shape
    if level == 1:
        left, right = random.choice((((p,), (p,)), ((p,), ()), ((), (p,))))
    else:
        batches = [((p, 1), (q,)), ((p, q), (q,)), ((p, q), (p, 1)), ((p, 1), (1, q)), ((q,), (p, q)), ((p, q), (p,))]
        left, right = random.choice(batches)
    matrix = random.choices(((k, m), (m, k), (1, m), (k, 1)), (68, 14, 10, 8) if level == 1 else (80, 6, 5, 9))[0]
    a, b = (*left, n, k), (*right, *matrix)
    names, start = ("a", "b"), f"a = tk.ones({arguments(a)})\nb = tk.ones({arguments(b)})"
    if level == 3:
        letters = random.choice(("bhij", "bhij", "bhji", "hbij"))
        sizes = dict(zip("bhij", (p, q, n, k), strict=True))
        a, columns = tuple(sizes[letter] for letter in letters), random.choice((m, 9))
        batch = random.choice((a[:2], a[1:2], (a[0], 1), (1, a[1]), a[1:2], (p, q), (q,)))
        matrix = random.choices(((a[-1], columns), (columns, a[-1])), (85, 15))[0]
        b, names = (*batch, *matrix), ("scores", "v")
        scores = "q @ k.mT" if letters == "bhij" else f'tk.einsum("bhid,bhjd->{letters}", q, k)'
        start = (
            f"q = tk.ones({p}, {q}, {n}, {m})\nk = tk.ones({p}, {q}, {k}, {m})\nv = tk.ones({arguments(b)})\n"
            f"scores = {scores}"
        )
    applies = {
        "turns_the_matrix": a[-1] != b[-2] and a[-1] == b[-1],
        "stretches_the_shared_axis": b[-2] == 1,
        "batch_axes_pile_up": len(a) > 2 and len(b) > 2,
        "batches_must_match": a[:-2] != b[:-2],
        "aligned_left": len(a) != len(b) and min(len(a), len(b)) > 2,
    }
    result = product_shape(a, b)
    mistakes = {name: product_shape(a, b, name) for name in applies if applies[name]}
    if result != ERROR and mistakes.get("aligned_left") == ERROR:
        del mistakes["aligned_left"]  # it only refuses batch axes that broadcast, and that is `batches_must_match`
    shapes = dict(zip(names, (a, b), strict=True))
    if not isinstance(result, str):
        shapes[" @ ".join(names)] = result

    def style(name: str, axis: int) -> str:
        if (name, axis) in ((names[0], -1), (names[1], -2)):
            return "good" if a[-1] == b[-2] else "bad"
        if axis >= -2:
            return ""
        clashes = -axis <= min(len(a), len(b)) and a[axis] != b[axis] and 1 not in (a[axis], b[axis])
        return "bad" if clashes else tint(0)

    return Problem(
        f"{start}\nanswer = ({names[0]} @ {names[1]}).shape",
        mistakes,
        working=[f"{name}.shape[{part}]" for part in ("-2:", ":-2") for name in names],
        picture=lambda: lined_up(shapes, style),
    )


# ---- einsum_values

FORMULAS = {
    1: ["ij,i->j", "ji,j->i", "ij,j->ij", "ij,i->ij", "i,j->ij", "i,j->ji", "i,i->i", "i,ji->j"],
    2: ["ik,jk->ij", "ki,kj->ij", "ik,kj->ji", "ik,jk->ji", "ij,ij->i", "ij,ij->j", "ij,ji->ij"],
    3: ["ij,jk->i", "ij,jk->k", "ij,kj->k", "ij,ik->j", "ij,ji->", "ij,ji->j", "ij,jk->j", "ij,k->ki"],
}


def einsum_values(random: Random, level: int) -> Problem | None:
    formula = random.choice(FORMULAS[level])
    inputs, kept = formula.split("->")
    first, second = inputs.split(",")

    def numbers(letters: str) -> Any:
        return random.sample(range(1, 6), 2) if len(letters) == 1 else [random.sample(range(5), 2) for _row in "ab"]

    values = numbers(first), numbers(second)
    a, b = (tk.tensor(each).float() for each in values)
    mentioned = "".join(dict.fromkeys(first + second))
    summed = "".join(letter for letter in mentioned if letter not in kept)
    in_order = "".join(letter for letter in mentioned if letter in kept)
    lone = "".join(letter for letter in summed if (letter in first) != (letter in second))

    def instead(result: str) -> tk.Tensor:
        return tk.einsum(f"{inputs}->{result}", a, b)

    def lined(name: str, letters: str) -> str:
        """The tensor with its axes in the order of the lesson's recipe."""
        order = kept + summed
        turn = ".t()" if order.index(letters[0]) > order.index(letters[-1]) else ""
        key = ", ".join(":" if letter in letters else "None" for letter in order)
        return name + turn + (f"[{key}]" if "None" in key else "")

    terms = f'tk.einsum("{inputs}->{kept}{summed}", a, b)'
    code = f'a = {floats(values[0])}\nb = {floats(values[1])}\nanswer = tk.einsum("{formula}", a, b)'
    return Problem(
        code,
        mistakes={
            # For this formula, to ignore the order of the result is to take the plain product.
            "plain_product": a @ b if formula != "ik,kj->ji" else None,
            "result_order_ignored": instead(in_order) if in_order != kept else None,
            "lone_letter_left_out": instead(kept + lone) if lone else None,
            "names_the_summed": instead(summed) if len(kept) == 1 and len(first) == len(second) == 2 else None,
        },
        working=[lined("a", first), lined("b", second), terms],
        picture=lambda: tables(code, "a", "b", *([terms] if summed else []), "answer"),
    )


# ---- causal_average


def attended(scores: Table, values: list[int], has_softmax: bool, belief: str = "") -> list[float]:
    results = []
    for i, line in enumerate(transposed(scores) if belief == "keys_for_queries" else scores):
        seen = [belief == "not_masked" or (j >= i if belief == "hides_the_past" else j <= i) for j in range(len(line))]
        if has_softmax:
            is_late = belief == "masked_after_softmax"
            line = shares([score if sees or is_late else -inf for score, sees in zip(line, seen, strict=True)])
        results.append(sum(weight * value * sees for weight, value, sees in zip(line, values, seen, strict=True)))
    return results


def causal_average(random: Random, level: int) -> Problem | None:
    time = random.choice((3, 4)) if level == 1 else 3
    values = random.sample(range(1, 7) if level == 2 else range(0, 31, 3 if level == 1 else 6), time)
    if level == 1:
        if sum(values) % time:
            return None
        scores: Table = [[0] * time] * time
        lines = [f"scores = tk.{random.choice(('zeros', 'ones'))}({time}, {time})"]
    else:
        if level == 2:
            q, k = (random.choices(([1, 0], [0, 1], [1, 1], [2, 0], [0, 2]), k=time) for _name in "qk")
        else:
            q = [[number] for number in random.choices((-200, 0, 200, 200), k=time)]
            k = [[number] for number in random.choices((1, 2, 3), k=time)]
        scores = [[sum(x * y for x, y in zip(query, key, strict=True)) for key in k] for query in q]
        lines = [f"q = {floats(q)}", f"k = {floats(k)}", "scores = q @ k.mT"]
    if level == 2:
        lines.append("weights = scores.tril()")
    else:
        lines.append(f"allowed = tk.ones({time}, {time}).tril().bool()")
        lines.append('weights = scores.masked_fill(~allowed, float("-inf")).softmax(-1)')
    beliefs = ["not_masked", "hides_the_past"]
    beliefs += ["masked_after_softmax"] * (level != 2) + ["keys_for_queries"] * (level != 1)
    mistakes = {belief: attended(scores, values, level != 2, belief) for belief in beliefs}
    if len({tuple(each) for each in [attended(scores, values, level != 2), *mistakes.values()]}) <= len(mistakes):
        return None  # sooner than running the code
    code = "\n".join([f"v = {floats(values)}", *lines, "answer = weights @ v"])

    def picture() -> Drawing:
        done = run(code)
        squares = [
            table(name, done[name], lambda index: "faint" if index[1] > index[0] else tint(index[0]))
            for name in ("scores", "weights")
        ]
        return row([*squares, table("v", values), table("answer", done.answer, lambda index: tint(index[0]))])

    return Problem(code, mistakes, working=["scores", "weights"], picture=picture)


# ---- head_elements


def head_elements(random: Random, level: int) -> Problem | None:
    count, size = random.choice(((2, 2), (2, 3), (3, 2)))
    time, features = random.randint(3, 6 if level == 1 else 5), count * size
    first = random.choice((0, 0, 1, 10, 20, 30, 40, 50, 100))
    numbers = f"{first}, {first + time * features}" if first else time * features
    x = tk.arange(first, first + time * features).view(time, features)
    rightly, by_view = x.view(time, count, size).transpose(0, 1), x.view(count, time, size)
    is_right, last, method = random.random() < 0.5, random.choice((size, -1)), random.choice(("view", "reshape"))
    split = f"({time}, {count}, {last}).transpose(0, 1)" if is_right else f"({count}, {time}, {last})"
    start = f"x = tk.arange({numbers}).view({time}, {features})\nheads = x.{method}{split}"
    head, token = random.randrange(count), random.randrange(time)
    if level < 3:
        at = random.randrange(size)
        key, text = ((head, token), f"{head}, {token}") if level == 1 else ((head, slice(None), at), f"{head}, :, {at}")
        return Problem(
            f"{start}\nanswer = heads[{text}]",
            mistakes={
                "what_was_wanted": None if is_right else rightly[key],
                "regroups_tokens": by_view[key] if is_right else None,
                "features_dealt_in_turn": x.view(time, size, count).permute(2, 0, 1)[key],
            },
            working=["heads.shape", f"heads[{head}]"],
            picture=lambda: explore.heads(x, count),
        )
    merge = f"{'' if is_right else '.transpose(0, 1)'}.reshape({time}, {random.choice((features, -1))})"
    code = f"{start}\ny = heads{merge}\nanswer = y[{token}]"

    def picture() -> Drawing:
        done = run(code)

        def coloured(name: str) -> Drawing:
            return table(name, done[name], lambda index: tint((done[name][index].item() - first) // features))

        return row(map(coloured, ("x", "heads", "y")))

    return Problem(
        code,
        mistakes={
            "merge_undoes_any_split": x[token],
            "heads_interleaved": (rightly if is_right else by_view).permute(1, 2, 0).reshape(time, features)[token],
        },
        working=["heads.shape", "heads[0]", "heads[1]"],
        picture=picture,
    )


SKILLS = [
    Skill(
        "batched_product_shape",
        batched_product_shape,
        section="many-products",
        mistakes=[
            "turns_the_matrix",
            "stretches_the_shared_axis",
            "batch_axes_pile_up",
            "batches_must_match",
            "aligned_left",
        ],
        exercises=["batched_product"],
        few_answers=True,  # where the code raises, so do most of the false rules
    ),
    Skill(
        "einsum_values",
        einsum_values,
        section="naming-axes",
        mistakes=["plain_product", "result_order_ignored", "lone_letter_left_out", "names_the_summed"],
        exercises=["line_up_axes", "pair_einsum"],
        words=(),
    ),
    Skill(
        "causal_average",
        causal_average,
        section="soft-lookup",
        mistakes=["not_masked", "hides_the_past", "masked_after_softmax", "keys_for_queries"],
        exercises=["causal_weights", "linear_attention"],
        words=(),
    ),
    Skill(
        "head_elements",
        head_elements,
        section="several-heads",
        mistakes=[
            "what_was_wanted",
            "regroups_tokens",
            "features_dealt_in_turn",
            "merge_undoes_any_split",
            "heads_interleaved",
        ],
        exercises=["predict_first_head", "split_heads", "merge_heads", "predict_leaked_tokens"],
        words=(),
    ),
]
