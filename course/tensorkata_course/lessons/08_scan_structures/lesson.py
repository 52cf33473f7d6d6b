# %% [text] opening
# %% [text] surprise
# %% [code] one-input
x = np.arange(5, dtype=np.float32).reshape(5, 1)
tk.scan(lambda agg, a: agg + a, x).tolist()


# %% [text] two-inputs
# %% [code] the-step
def add_product(agg, pair):
    a, b = pair
    return agg + a * b


# %% [error] two-inputs-fail
tk.scan(add_product, (x, x))


# %% [text] look-at-the-carry
# %% [code] spying
def spy(agg, pair):
    result = add_product(agg, pair)
    print("agg:   ", agg)
    print("result:", result.tolist(), type(result).__name__)
    return result


# %% [code] spy-at-work
try:
    tk.scan(spy, (x, x))
except ValueError as error:
    print(str(error).splitlines()[0])

# %% [text] structure-named
# %% [exercise] predict_carry_errors
predict_carry_errors = {
    ### BEGIN SOLUTION
    "(tk.zeros(1), tk.zeros(1))": "structure",
    "tk.zeros(1)": "works",
    "tk.zeros(())": "shape",
    "tk.zeros(7)": "works",
    ### END SOLUTION
}

# %% [stub] predict_carry_errors
predict_carry_errors = {
    "(tk.zeros(1), tk.zeros(1))": ...,
    "tk.zeros(1)": ...,
    "tk.zeros(())": ...,
    "tk.zeros(7)": ...,
}

# %% [text] the-cure
# %% [code] cured
print(tk.scan(add_product, (x, x), initializer=tk.zeros(1)).tolist())
print(tk.scan(lambda agg, pair: pair[0] * pair[1], (x, x), initializer=tk.zeros(1)).tolist())

# %% [code] explore-two-inputs
explore.scan(add_product, (x, x), tk.zeros(1))


# %% [exercise] running_dot
def running_dot(a, b):
    ### BEGIN SOLUTION
    return tk.scan(lambda total, pair: total + pair[0] * pair[1], (a, b), tk.zeros_like(a[0]))
    ### END SOLUTION


# %% [stub] running_dot
def running_dot(a, b):
    return tk.scan(lambda total, pair: total + pair[0] * pair[1], (a, b))


# %% [text] several-carries
# %% [code] running-mean
def tally(carry, value):
    total, count = carry
    return total + value, count + 1


totals, counts = tk.scan(tally, tk.tensor([4.0, 8.0, 0.0, 6.0]), initializer=(0.0, 0))
totals.tolist(), counts.tolist(), (totals / counts).tolist()


# %% [text] tuple-of-stacks
# %% [exercise] largest_drops
def largest_drops(heights):
    ### BEGIN SOLUTION
    def step(carry, height):
        peak, drop = carry
        peak = tk.maximum(peak, height)
        return peak, tk.maximum(drop, peak - height)

    _peaks, drops = tk.scan(step, heights, (heights[0], 0))
    return drops
    ### END SOLUTION


# %% [text] taking-apart
# %% [code] dict-order
before = {"total": 12, "count": 2}
after = {"count": 2, "total": 12}
before == after, list(before.values()), list(after.values())


# %% [text] sorted-keys
# %% [exercise] flatten_structure
def flatten_structure(structure):
    ### BEGIN SOLUTION
    if isinstance(structure, dict):
        structure = [structure[key] for key in sorted(structure)]
    if not isinstance(structure, (tuple, list)):
        return [structure]
    leaves = []
    for child in structure:
        leaves += flatten_structure(child)
    return leaves
    ### END SOLUTION


# %% [text] putting-back
# %% [code] an-iterator
remaining = iter([10, 20, 30])
next(remaining), [next(remaining), next(remaining)]


# %% [exercise] pack_like
def pack_like(structure, leaves):
    ### BEGIN SOLUTION
    remaining = iter(leaves)

    def fill(part):
        if isinstance(part, dict):
            return {key: fill(part[key]) for key in sorted(part)}
        if isinstance(part, (tuple, list)):
            return type(part)([fill(child) for child in part])
        return next(remaining)

    return fill(structure)
    ### END SOLUTION


# %% [stub] pack_like
def pack_like(structure, leaves):
    remaining = iter(leaves)

    def fill(part):
        if isinstance(part, dict):
            return {key: fill(part[key]) for key in part}
        if isinstance(part, (tuple, list)):
            return [fill(child) for child in part]
        return next(remaining)

    return fill(structure)


# %% [text] the-toolkit
# %% [code] three-tools
from tensorkata.structures import assert_same_structure, flatten, unflatten

assert_same_structure((1, [2, 3]), ("a", ["b", "c"]))
try:
    assert_same_structure((1, [2, 3]), (1, 2))
except ValueError as error:
    print(error)


# %% [text] inside-out
# %% [exercise] scan_nested
def scan_nested(fn, elems, initializer=None):
    ### BEGIN SOLUTION
    def step(carry, x):
        result = fn(carry, x)
        assert_same_structure(carry, result)
        return result

    leaves = flatten(elems)
    xs = [unflatten(elems, [leaf[i] for leaf in leaves]) for i in range(len(leaves[0]))]
    carries = tk.scan_list(step, xs, initializer)
    rows = [flatten(carry) for carry in carries]
    stacks = [tk.stack(column) for column in zip(*rows)]
    return unflatten(carries[0], stacks)
    ### END SOLUTION


# %% [stub] scan_nested
def scan_nested(fn, elems, initializer=None):
    def step(carry, x):
        return fn(carry, x)

    leaves = flatten(elems)
    xs = [unflatten(elems, [leaf[i] for leaf in leaves]) for i in range(len(leaves[0]))]
    carries = tk.scan_list(step, xs, initializer)
    rows = [flatten(carry) for carry in carries]
    stacks = [tk.stack(column) for column in zip(*rows)]
    return unflatten(elems, stacks)


# %% [text] own-errors
# %% [code] explain-error
try:
    tk.scan(add_product, (x, x))
except ValueError as error:
    explain(error)

# %% [question] why_structures_differ
# %% [text] pause
# %% [text] waiting
# %% [code] three-rounds
totals = 10 ** tk.arange(8)
print(" ", *[f"{total:08}" for total in totals.tolist()])
for distance in [1, 2, 4]:
    totals = tk.cat([totals[:distance], totals[:-distance] + totals[distance:]])
    print(distance, *[f"{total:08}" for total in totals.tolist()])

# %% [text] doubling
# %% [code] explore-depth
explore.scan_depth(8)


# %% [text] associative
# %% [code] which-operations
def latest(left, right):
    return tk.where(right == 0, left, right)


readings = tk.tensor([3, 0, 0, 5, 0, 2])
for name, fn in [("add", tk.add), ("sub", tk.sub), ("latest", latest)]:
    print(f"{name:7} {tk.scan(fn, readings).tolist()!s:23} {tk.associative_scan(fn, readings).tolist()}")


# %% [text] not-commutative
# %% [exercise] doubling_scan
def doubling_scan(fn, elems):
    ### BEGIN SOLUTION
    totals = elems
    distance = 1
    while distance < len(elems):
        totals = tk.cat([totals[:distance], fn(totals[:-distance], totals[distance:])])
        distance *= 2
    return totals
    ### END SOLUTION


# %% [text] composing
# %% [exercise] linear_recurrence
def linear_recurrence(a, b):
    ### BEGIN SOLUTION
    def join(first, second):
        a1, b1 = first
        a2, b2 = second
        return a1 * a2, a2 * b1 + b2

    _factors, terms = tk.associative_scan(join, (a, b))
    return terms
    ### END SOLUTION


# %% [text] elsewhere
