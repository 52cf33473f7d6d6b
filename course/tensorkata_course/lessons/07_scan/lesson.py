# %% [text] opening
# %% [text] surprise
# %% [code] squares-look-right
def add_square(total, x):
    return total + x * x


tk.scan(add_square, tk.tensor([0, 1, 2, 3, 4])).tolist()

# %% [text] other-numbers
# %% [code] squares-go-wrong
tk.scan(add_square, tk.tensor([3, 4])).tolist()


# %% [text] a-loop-that-remembers
# %% [code] record-loop
def records(scores):
    outputs = []
    best = 0
    for score in scores:
        best = max(best, score)
        outputs.append(best)
    return outputs


records([3, 1, 4, 1, 5, 2])


# %% [exercise] running_sums
def running_sums(numbers):
    ### BEGIN SOLUTION
    outputs = []
    total = 0
    for number in numbers:
        total = total + number
        outputs.append(total)
    return outputs
    ### END SOLUTION


# %% [text] the-pattern
# %% [code] three-steps
print(tk.scan_list(max, [3, 1, 4, 1, 5, 2], 0))
print(tk.scan_list(lambda carry, x: carry * x, [1, 2, 3, 4, 5], 1))
print(tk.scan_list(lambda carry, x: carry + x, ["s", "c", "a", "n"], ""))

# %% [exercise] predict_scan_outputs
### BEGIN SOLUTION
predict_scan_outputs = [91, 912, 9123]
### END SOLUTION

# %% [text] the-picture
# %% [code] explore-digits
explore.scan(lambda carry, x: 10 * carry + x, tk.tensor([1, 2, 3]), 9)


# %% [exercise] scan_from
def scan_from(fn, elems, initializer):
    ### BEGIN SOLUTION
    outputs = []
    carry = initializer
    for x in elems:
        carry = fn(carry, x)
        outputs.append(carry)
    return outputs
    ### END SOLUTION


# %% [text] where-to-start
# %% [code] cold-week
temperatures = [-7, -9, -4, -6]
print(tk.scan_list(max, temperatures, 0))
print(tk.scan_list(max, temperatures))


# %% [text] no-initializer
# %% [code] spelled-out
def spell(carry, x):
    return f"f({carry}, {x})"


print(tk.scan_list(spell, ["a", "b", "c"], "init"))
print(tk.scan_list(spell, ["a", "b", "c"]))

# %% [text] mystery-solved
# %% [code] squares-mended
tk.scan(add_square, tk.tensor([3, 4]), initializer=0).tolist()

# %% [text] backwards
# %% [code] distance-left
legs = [30, 20, 5]
print(tk.scan_list(lambda carry, x: carry + x, legs, reverse=True))
print(tk.scan_list(spell, ["a", "b", "c"], reverse=True))

# %% [text] outputs-stay-put
# %% [code] explore-reverse
explore.scan(lambda carry, x: carry + x, tk.tensor(legs), reverse=True)

# %% [exercise] predict_scan_options
predict_scan_options = {
    ### BEGIN SOLUTION
    "initializer=None": [5, 3, 2],
    "initializer=0": [-5, -7, -8],
    "reverse=True": [-6, -1, 1],
    "initializer=10, reverse=True": [2, 7, 9],
    ### END SOLUTION
}

# %% [stub] predict_scan_options
predict_scan_options = {
    "initializer=None": ...,
    "initializer=0": ...,
    "reverse=True": ...,
    "initializer=10, reverse=True": ...,
}


# %% [exercise] scan_list
def scan_list(fn, elems, initializer=None, reverse=False):
    ### BEGIN SOLUTION
    visits = elems[::-1] if reverse else elems
    outputs = []
    carry = initializer
    if initializer is None:
        carry, visits = visits[0], visits[1:]
        outputs.append(carry)
    for x in visits:
        carry = fn(carry, x)
        outputs.append(carry)
    return outputs[::-1] if reverse else outputs
    ### END SOLUTION


# %% [text] pause
# %% [text] forgetting
# %% [exercise] map_by_scan
def map_by_scan(fn, elems):
    ### BEGIN SOLUTION
    return tk.scan_list(lambda carry, x: fn(x), elems, initializer="unused")
    ### END SOLUTION


# %% [stub] map_by_scan
def map_by_scan(fn, elems):
    return tk.scan_list(lambda carry, x: fn(x), elems)


# %% [text] on-tensors
# %% [code] column-sum
x = np.arange(5, dtype=np.float32).reshape(5, 1)
sums = tk.scan(lambda total, row: total + row, x)
sums.shape, sums.tolist()

# %% [text] rows-at-once
# %% [yours] your-tensor-scan
sales = tk.tensor([[1, 10], [2, 20], [3, 30]])
print(tk.stack(scan_list(lambda total, row: total + row, list(sales))).tolist())
print(tk.scan(lambda total, row: total + row, sales).tolist())

# %% [text] one-shape
# %% [error] shape-changes
tk.scan(lambda total, row: total + row, x, initializer=0.0)

# %% [text] shape-explained
# %% [code] shape-mended
print(tk.scan(lambda total, row: total + row, x, initializer=tk.zeros(1)).tolist())
print(tk.map_fn(lambda row: row * row, x).tolist())


# %% [text] fading
# %% [exercise] moving_average
def moving_average(values, weight):
    ### BEGIN SOLUTION
    return tk.scan(lambda average, x: (1 - weight) * average + weight * x, values)
    ### END SOLUTION


# %% [yours] your-smoothing
readings = tk.tensor([10.0, 10.0, 30.0, 10.0, 10.0, 20.0, 20.0, 20.0, 20.0])
for weight in [1.0, 0.5, 0.1]:
    print(weight, [round(value, 1) for value in moving_average(readings, weight).tolist()])


# %% [text] looking-ahead
# %% [exercise] discounted_returns
def discounted_returns(rewards, discount):
    ### BEGIN SOLUTION
    return tk.scan(lambda later, reward: reward + discount * later, rewards, reverse=True)
    ### END SOLUTION


# %% [question] why_first_element_differs
# %% [text] elsewhere
