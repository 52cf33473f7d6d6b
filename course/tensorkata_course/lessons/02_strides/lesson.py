# %% [text] opening
# %% [text] surprise
# %% [code] transposed
x = tk.tensor([[1, 2, 3], [4, 5, 6]])
y = x.t()
y.tolist()

# %% [text] write-to-it
# %% [code] write-shows
y[2, 0] = 30
print("x:", x.tolist())
print("x.storage():", x.storage().tolist())
print("y.storage():", y.storage().tolist())

# %% [text] one-storage
# %% [code] their-strides
print("x:", x.shape, x.stride())
print("y:", y.shape, y.stride())

# %% [text] strides-named
# %% [code] fresh-strides
for shape in [(5,), (2, 3), (2, 3, 4), (7, 3, 4)]:
    print(f"shape {shape!s:10} strides {tk.zeros(shape).stride()}")


# %% [exercise] contiguous_strides
def contiguous_strides(shape):
    ### BEGIN SOLUTION
    strides = []
    block = 1
    for size in reversed(shape):
        strides.append(block)
        block *= size
    return tuple(reversed(strides))
    ### END SOLUTION


# %% [text] offset
# %% [code] one-row
grid = tk.tensor([[0, 1, 2, 3], [4, 5, 6, 7], [8, 9, 10, 11]])
for name, t in [("grid", grid), ("grid[2]", grid[2]), ("grid[:, 1]", grid[:, 1])]:
    print(f"{name:11} shape {t.shape!s:7} strides {t.stride()!s:7} offset {t.storage_offset()}  {t.tolist()}")

# %% [text] layout-named
# %% [code] explore-layout
explore.layout(grid)


# %% [exercise] storage_index
def storage_index(index, strides, offset):
    ### BEGIN SOLUTION
    position = offset
    for steps, stride in zip(index, strides):
        position += steps * stride
    return position
    ### END SOLUTION


# %% [text] moving-axes
# %% [code] permuted
book = tk.zeros(2, 3, 4)
for name, t in [
    ("book", book),
    ("book.transpose(0, 1)", book.transpose(0, 1)),
    ("book.permute(2, 0, 1)", book.permute(2, 0, 1)),
    ("book.transpose(-2, -1)", book.transpose(-2, -1)),
]:
    print(f"{name:23} shape {t.shape} strides {t.stride()}")


# %% [exercise] permute_layout
def permute_layout(shape, strides, order):
    ### BEGIN SOLUTION
    new_shape = tuple(shape[axis] for axis in order)
    new_strides = tuple(strides[axis] for axis in order)
    return new_shape, new_strides
    ### END SOLUTION


# %% [stub] permute_layout
def permute_layout(shape, strides, order):
    new_shape = list(shape)
    for new_axis, old_axis in enumerate(order):
        new_shape[old_axis] = shape[new_axis]
    return tuple(new_shape), strides


# %% [text] pause
# %% [text] slicing
# %% [code] a-slice
grid[1:, 1::2].tolist()

# %% [exercise] predict_slice_layout
predict_slice_layout = {
    ### BEGIN SOLUTION
    "shape": (2, 2),
    "strides": (4, 2),
    "offset": 5,
    ### END SOLUTION
}

# %% [stub] predict_slice_layout
predict_slice_layout = {
    "shape": ...,
    "strides": ...,
    "offset": ...,
}

# %% [text] slice-picture
# %% [code] explore-slice
explore.layout(grid[1:, 1::2])


# %% [text] slice-rule
# %% [exercise] slice_axis
def slice_axis(shape, strides, offset, axis, start, stop, step):
    ### BEGIN SOLUTION
    new_shape, new_strides = list(shape), list(strides)
    new_shape[axis] = len(range(start, stop, step))
    new_strides[axis] = strides[axis] * step
    return tuple(new_shape), tuple(new_strides), offset + start * strides[axis]
    ### END SOLUTION


# %% [text] selecting
# %% [exercise] select_axis
def select_axis(shape, strides, offset, axis, index):
    ### BEGIN SOLUTION
    new_shape = shape[:axis] + shape[axis + 1 :]
    new_strides = strides[:axis] + strides[axis + 1 :]
    return new_shape, new_strides, offset + index * strides[axis]
    ### END SOLUTION


# %% [text] reading
# %% [exercise] read_elements
def read_elements(storage, shape, strides, offset):
    ### BEGIN SOLUTION
    if not shape:
        return storage[offset]
    return [read_elements(storage, shape[1:], strides[1:], offset + i * strides[0]) for i in range(shape[0])]
    ### END SOLUTION


# %% [text] all-together
# %% [yours] your-views
shape = (3, 4)
shape, strides = permute_layout(shape, contiguous_strides(shape), (1, 0))
shape, strides, offset = slice_axis(shape, strides, 0, 0, 1, 4, 2)
print(read_elements(list(range(12)), shape, strides, offset))
print(grid.t()[1:4:2].tolist())

# %% [text] sharing
# %% [exercise] predict_shared_write
### BEGIN SOLUTION
predict_shared_write = [[0, 0, 7], [0, 8, 0]]
### END SOLUTION

# %% [code] shared-write
a = tk.tensor([[0, 0, 0], [0, 0, 0]])
b = a.t()
c = b[1]
d = c.clone()
b[2, 0] = 7
c[1] = 8
d[0] = 9
a.tolist()

# %% [question] why_transpose_is_free
# %% [text] elsewhere
