# %% [text] opening
# %% [text] surprise
# %% [code] perfect-model
predictions = tk.tensor([[1.0], [2.0], [3.0]])
targets = tk.tensor([1.0, 2.0, 3.0])
((predictions - targets) ** 2).mean()

# %% [text] look-closer
# %% [code] nine-differences
print(predictions.shape, "-", targets.shape, "->", (predictions - targets).shape)
predictions - targets

# %% [text] reuse
# %% [code] number-and-row
x = tk.tensor([[1, 2, 3], [4, 5, 6]])
print((x + 100).tolist())
print((x + tk.tensor([10, 20, 30])).tolist())

# %% [exercise] predict_row_sum
### BEGIN SOLUTION
predict_row_sum = [[11, 22], [13, 24]]
### END SOLUTION

# %% [text] both-stretch
# %% [code] row-and-column
print((x + tk.tensor([[10], [20]])).tolist())
print((tk.tensor([1, 2, 3, 4]) + tk.tensor([[10], [20]])).tolist())

# %% [text] the-rule
# %% [code] explore-broadcast
explore.broadcast((4,), (2, 1))

# %% [text] mismatch
# %% [error] mismatch-fails
tk.tensor([1, 2, 3]) + tk.tensor([10, 20])

# %% [text] mismatch-explained
# %% [exercise] predict_broadcasts
predict_broadcasts = {
    ### BEGIN SOLUTION
    "(3,) + (3, 1)": (3, 3),
    "(2, 3) + (2,)": None,
    "(4,) + (2,)": None,
    "(3,) + (2, 1) + (1, 1, 1)": (1, 2, 3),
    ### END SOLUTION
}

# %% [stub] predict_broadcasts
predict_broadcasts = {
    "(3,) + (3, 1)": ...,
    "(2, 3) + (2,)": ...,
    "(4,) + (2,)": ...,
    "(3,) + (2, 1) + (1, 1, 1)": ...,
}

# %% [text] size-zero
# %% [code] empty-batch
(tk.zeros(0, 3) + tk.zeros(1, 3)).shape


# %% [exercise] broadcast_shapes
def broadcast_shapes(*shapes):
    ### BEGIN SOLUTION
    rank = max(len(shape) for shape in shapes)
    common = [1] * rank
    for shape in shapes:
        padded = (1,) * (rank - len(shape)) + tuple(shape)
        for axis, size in enumerate(padded):
            if common[axis] == 1:
                common[axis] = size
            elif size not in (1, common[axis]):
                raise ValueError(f"sizes {common[axis]} and {size} do not match on axis {axis}")
    return tuple(common)
    ### END SOLUTION


# %% [text] stretching
# %% [code] many-rows
tall = tk.tensor([1, 2, 3]).expand(50_000_000, 3)
print("shape:   ", tall.shape)
print("tall[-1]:", tall[-1].tolist())
print("storage: ", tall.storage().tolist())
print("strides: ", tall.stride())

# %% [text] stride-zero
# %% [code] explore-expanded
explore.layout(tk.tensor([[10], [20]]).expand(2, 4))


# %% [exercise] expand_strides
def expand_strides(shape, strides, new_shape):
    ### BEGIN SOLUTION
    new_strides = [0] * (len(new_shape) - len(shape))
    for size, stride in zip(shape, strides):
        new_strides.append(0 if size == 1 else stride)
    return tuple(new_strides)
    ### END SOLUTION


# %% [text] whole-mechanism
# %% [yours] your-addition
a, a_shape, a_strides = [1, 2, 3, 4], (4,), (1,)
b, b_shape, b_strides = [10, 20], (2, 1), (1, 1)

shape = broadcast_shapes(a_shape, b_shape)
a_down, a_right = expand_strides(a_shape, a_strides, shape)
b_down, b_right = expand_strides(b_shape, b_strides, shape)
for i in range(shape[0]):
    print([a[i * a_down + j * a_right] + b[i * b_down + j * b_right] for j in range(shape[1])])

# %% [text] pause
# %% [text] writes
# %% [exercise] predict_expanded_writes
### BEGIN SOLUTION
predict_expanded_writes = [[7, 7, 7], [2, 2, 2]]
### END SOLUTION

# %% [code] expanded-writes
column = tk.tensor([[1], [2]])
wide = column.expand(2, 3)
total = wide + 0
wide[0, 2] = 7
total[1, 0] = 8
print("wide: ", wide.tolist(), "storage:", wide.storage().tolist())
print("total:", total.tolist(), "storage:", total.storage().tolist())

# %% [text] write-errors
# %% [code] refused-writes
for left in [wide, column]:
    try:
        left += total
    except RuntimeError as error:
        print(left.shape, error)

# %% [text] together
# %% [code] what-it-saw
for t in tk.broadcast_tensors(predictions, targets):
    print(t.tolist(), "strides", t.stride())


# %% [exercise] broadcast_together
def broadcast_together(*tensors):
    ### BEGIN SOLUTION
    shape = tk.broadcast_shapes(*[x.shape for x in tensors])
    return tuple(x.expand(shape) for x in tensors)
    ### END SOLUTION


# %% [text] relatives
# %% [code] three-relatives
heights, widths = tk.tensor([1, 2]), tk.tensor([10, 20, 30])
print("broadcast_to:", tk.broadcast_to(heights, (3, 2)).tolist())
print("atleast_1d:  ", tk.atleast_1d(tk.tensor(5)).tolist(), tk.atleast_1d(heights).tolist())
for t in tk.meshgrid(heights, widths, indexing="ij"):
    print("meshgrid:    ", t.tolist(), "strides", t.stride())


# %% [exercise] coordinate_grids
def coordinate_grids(*vectors):
    ### BEGIN SOLUTION
    shape = [len(vector) for vector in vectors]
    grids = []
    for axis, vector in enumerate(vectors):
        line = [1] * len(vectors)
        line[axis] = len(vector)
        grids.append(vector.view(line).expand(shape))
    return tuple(grids)
    ### END SOLUTION


# %% [text] the-bug-again
# %% [code] lazy-wins
for guesses in [predictions, tk.tensor([[2.0], [2.0], [2.0]])]:
    print(guesses.tolist(), ((guesses - targets) ** 2).mean())


# %% [exercise] mean_squared_error
def mean_squared_error(predictions, targets):
    ### BEGIN SOLUTION
    predictions, targets = predictions.flatten(), targets.flatten()
    if predictions.shape != targets.shape:
        raise ValueError(f"{len(predictions)} predictions for {len(targets)} targets")
    return ((predictions - targets) ** 2).mean()
    ### END SOLUTION


# %% [stub] mean_squared_error
def mean_squared_error(predictions, targets):
    return ((predictions - targets) ** 2).mean()


# %% [question] why_broadcast_is_silent
# %% [text] own-errors
# %% [code] explain-broadcast
explain(tk.zeros(2, 3), tk.zeros(2))

# %% [text] silent-bugs
# %% [code] watch-broadcast
from tensorkata_course import watch

guesses, truths = tk.zeros(4, 1), tk.zeros(4)
with watch():
    misses = guesses - truths

# %% [text] elsewhere
