# %% [text] opening
# %% [text] surprise
# %% [code] flat-works
x = tk.tensor([[1, 2, 3], [4, 5, 6]])
x.view(6)

# %% [text] now-transposed
# %% [error] flat-fails
x.t().view(6)

# %% [text] same-storage
# %% [code] many-views
for shape in [(6,), (2, 3), (6, 1), (2, 1, 3)]:
    v = x.view(shape)
    print(f"{shape!s:10} strides {v.stride()!s:10} storage {v.storage().tolist()}")

# %% [text] reading-order
# %% [exercise] predict_view_order
### BEGIN SOLUTION
predict_view_order = [[1, 2], [3, 4], [5, 6]]
### END SOLUTION

# %% [code] view-beside-transpose
print("x.view(3, 2):", x.view(3, 2).tolist())
print("x.t():       ", x.t().tolist())


# %% [text] not-a-transpose
# %% [exercise] channels_first
def channels_first(image):
    ### BEGIN SOLUTION
    return image.permute(2, 0, 1)
    ### END SOLUTION


# %% [stub] channels_first
def channels_first(image):
    height, width, channels = image.shape
    return image.view(channels, height, width)


# %% [text] minus-one
# %% [code] inferred-shapes
cube = tk.arange(8).view(2, 2, 2)
print(x.view(3, -1).shape, x.view(-1, 2, 1).shape)
print(cube.view(4, 2).shape, cube.view(-1).shape, cube.view(2, -1, 2).shape)

# %% [text] impossible-shapes
# %% [code] refused-shapes
for tensor, shape in [(x, (4,)), (x, (2, 3, 2)), (x, (4, -1)), (x, (-1, -1)), (tk.zeros(0), (0, -1))]:
    try:
        tensor.view(shape)
    except RuntimeError as error:
        print(f"{shape!s:10} {error}")


# %% [exercise] infer_shape
def infer_shape(numel, shape):
    ### BEGIN SOLUTION
    known = 1
    for size in shape:
        if size != -1:
            known *= size
    if -1 not in shape:
        if known != numel:
            raise ValueError(f"shape {shape} is invalid for input of size {numel}")
        return tuple(shape)
    if shape.count(-1) > 1:
        raise ValueError("only one dimension can be inferred")
    if known == 0 or numel % known != 0:
        raise ValueError(f"shape {shape} is invalid for input of size {numel}")
    return tuple(numel // known if size == -1 else size for size in shape)
    ### END SOLUTION


# %% [text] walking
# %% [code] walks
grid = tk.arange(12).view(3, 4)
for name, t in [("grid", grid), ("grid[1:]", grid[1:]), ("grid[:, :2]", grid[:, :2]), ("grid.t()", grid.t())]:
    print(f"{name:12} {t.is_contiguous()!s:6} {t.flatten().tolist()}")

# %% [text] contiguous-defined
# %% [code] size-one-axis
column = tk.arange(3).view(1, 3).t()
column.shape, column.stride(), column.is_contiguous()


# %% [exercise] is_contiguous
def is_contiguous(shape, strides):
    ### BEGIN SOLUTION
    block = 1
    for size, stride in zip(reversed(shape), reversed(strides)):
        if size != 1 and stride != block:
            return False
        block *= size
    return True
    ### END SOLUTION


# %% [text] tutorial-rule
# %% [code] counterexample
y = tk.arange(12).view(2, 6).t()
print("contiguous:", y.is_contiguous())
print("strides of y.view(2, 3, 2):", y.view(2, 3, 2).stride())

# %% [text] real-rule
# %% [code] explore-view
explore.view(y, (2, 3, 2))

# %% [exercise] predict_views
predict_views = {
    ### BEGIN SOLUTION
    "grid[:, :2].view(6)": False,
    "grid[:, ::2].view(6)": True,
    "grid.t().view(2, 2, 3)": True,
    "grid.t().view(3, 4)": False,
    ### END SOLUTION
}

# %% [stub] predict_views
predict_views = {
    "grid[:, :2].view(6)": ...,
    "grid[:, ::2].view(6)": ...,
    "grid.t().view(2, 2, 3)": ...,
    "grid.t().view(3, 4)": ...,
}


# %% [text] pause
# %% [text] runs
# %% [exercise] memory_runs
def memory_runs(shape, strides):
    ### BEGIN SOLUTION
    runs = []
    for size, stride in zip(shape, strides):
        if size == 1:
            continue
        if runs and runs[-1][1] == size * stride:
            runs[-1] = (runs[-1][0] * size, stride)
        else:
            runs.append((size, stride))
    return runs
    ### END SOLUTION


# %% [text] cutting-runs
# %% [exercise] view_strides
def view_strides(shape, strides, new_shape):
    ### BEGIN SOLUTION
    runs = []
    for size, stride in zip(shape, strides):
        if size == 1:
            continue
        if runs and runs[-1][1] == size * stride:
            runs[-1] = (runs[-1][0] * size, stride)
        else:
            runs.append((size, stride))

    new_strides = []
    left, stride = 1, 1
    for size in reversed(new_shape):
        if left == 1 and size != 1:
            left, stride = runs.pop()
        if left % size != 0:
            return None
        new_strides.append(stride)
        left //= size
        stride *= size
    return tuple(reversed(new_strides))
    ### END SOLUTION


# %% [text] copying
# %% [code] contiguous-copy
packed = x.t().contiguous()
print("storage:", packed.storage().tolist(), "strides:", packed.stride())
print(packed.view(6).tolist())
print(x.t().reshape(6).tolist())

# %% [text] reshape-defined
# %% [exercise] predict_reshape_writes
### BEGIN SOLUTION
predict_reshape_writes = [[7, 0, 0], [9, 0, 0]]
### END SOLUTION

# %% [code] reshape-writes
z = tk.tensor([[0, 0, 0], [0, 0, 0]])
z.reshape(6)[0] = 7
z.t().reshape(6)[2] = 8
z[:, 0].reshape(2, 1)[1, 0] = 9
z.tolist()

# %% [question] why_view_fails
# %% [text] joining
# %% [code] cat-and-stack
top, bottom = tk.zeros(2, 3), tk.ones(2, 3)
print("cat along 0:", tk.cat([top, bottom], 0).shape)
print("cat along 1:", tk.cat([top, bottom], 1).shape)
print("stack:      ", tk.stack([top, bottom]).shape)

# %% [text] joining-rules
# %% [error] row-fails
new_row = tk.ones(3)
tk.cat([top, new_row], 0)

# %% [text] layer-shapes
# %% [text] own-errors
# %% [code] explain-view
explain(x.t(), view=(6,))

# %% [text] silent-bugs
# %% [code] watch-views
from tensorkata_course import watch

with watch():
    turned = x.reshape(3, 2)
    x.t().reshape(6)[0] = 9

# %% [text] elsewhere
