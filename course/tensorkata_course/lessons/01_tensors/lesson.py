# %% [text] opening
# %% [text] surprise
# %% [code] first-tensor
x = tk.tensor([[1, 2, 3], [4, 5, 6]])
x.tolist()

# %% [text] look-inside
# %% [code] its-storage
x.storage().tolist()

# %% [text] no-rows
# %% [code] some-shapes
for data in [5, [1, 2, 3], [[1, 2, 3], [4, 5, 6]], [[[1, 2], [3, 4]], [[5, 6], [7, 8]]], []]:
    t = tk.tensor(data)
    print(f"shape {t.shape!s:10} ndim {t.ndim}  numel {t.numel()}  {data}")

# %% [text] shape-words
# %% [exercise] predict_shapes
predict_shapes = {
    ### BEGIN SOLUTION
    "7": (),
    "[7]": (1,),
    "[[7], [8]]": (2, 1),
    "[[[1, 2, 3]], [[4, 5, 6]]]": (2, 1, 3),
    ### END SOLUTION
}

# %% [stub] predict_shapes
predict_shapes = {
    "7": ...,
    "[7]": ...,
    "[[7], [8]]": ...,
    "[[[1, 2, 3]], [[4, 5, 6]]]": ...,
}


# %% [text] building
# %% [exercise] shape_of
def shape_of(nested):
    ### BEGIN SOLUTION
    shape = []
    while isinstance(nested, list):
        shape.append(len(nested))
        if not nested:
            break
        nested = nested[0]
    return tuple(shape)
    ### END SOLUTION


# %% [text] reading-order
# %% [code] explore-layout
explore.layout(tk.tensor([[10, 20, 30], [40, 50, 60]]))


# %% [text] recursion
# %% [code] recursive-total
def total(nested):
    if not isinstance(nested, list):
        return nested
    result = 0
    for item in nested:
        result += total(item)
    return result


total(5), total([1, 2]), total([[[1, 2], [3, 4]]])


# %% [exercise] flatten_nested
def flatten_nested(nested):
    ### BEGIN SOLUTION
    if not isinstance(nested, list):
        return [nested]
    flat = []
    for item in nested:
        flat += flatten_nested(item)
    return flat
    ### END SOLUTION


# %% [text] dtype
# %% [code] some-dtypes
for data in [[True, False], [1, 2], [0.5, 2.0]]:
    t = tk.tensor(data)
    print(f"{data!s:14} {t.dtype!s:20} element_size {t.element_size()}")

# %% [exercise] predict_dtypes
predict_dtypes = {
    ### BEGIN SOLUTION
    "[1, 2.5, 3]": "float32",
    "[True, 2]": "int64",
    "[1.0, 2.0]": "float32",
    ### END SOLUTION
}

# %% [stub] predict_dtypes
predict_dtypes = {
    "[1, 2.5, 3]": ...,
    "[True, 2]": ...,
    "[1.0, 2.0]": ...,
}

# %% [text] pause
# %% [text] ragged
# %% [error] ragged-fails
tk.tensor([[1, 2, 3], [4, 5]])


# %% [text] ragged-message
# %% [exercise] is_rectangular
def is_rectangular(nested):
    ### BEGIN SOLUTION
    level = [nested]
    while isinstance(level[0], list):
        next_level = []
        for item in level:
            if not isinstance(item, list) or len(item) != len(level[0]):
                return False
            next_level += item
        level = next_level
    return not any(isinstance(item, list) for item in level)
    ### END SOLUTION


# %% [stub] is_rectangular
def is_rectangular(nested):
    level = [nested]
    while isinstance(level[0], list):
        next_level = []
        for item in level:
            if not isinstance(item, list) or len(item) != len(level[0]):
                return False
            next_level = item
        level = next_level
    return True


# %% [text] finding
# %% [code] positions
for row in range(2):
    for column in range(3):
        position = row * 3 + column
        print((row, column), position, x.storage().tolist()[position] == x[row, column].item())


# %% [text] more-axes
# %% [exercise] flat_position
def flat_position(index, shape):
    ### BEGIN SOLUTION
    position = 0
    for steps, size in zip(index, shape):
        position = position * size + steps
    return position
    ### END SOLUTION


# %% [text] backwards
# %% [code] dividing
for position in range(6):
    print(position, divmod(position, 3))


# %% [exercise] unravel
def unravel(position, shape):
    ### BEGIN SOLUTION
    index = []
    for size in reversed(shape):
        position, steps = divmod(position, size)
        index.append(steps)
    return tuple(reversed(index))
    ### END SOLUTION


# %% [text] round-trip
# %% [exercise] nest
def nest(flat, shape):
    ### BEGIN SOLUTION
    if not shape:
        return flat[0]
    block = len(flat) // shape[0]
    return [nest(flat[i * block : (i + 1) * block], shape[1:]) for i in range(shape[0])]
    ### END SOLUTION


# %% [text] same-numbers
# %% [yours] your-tensor
data = [[1, 2, 3], [4, 5, 6]]
storage = flatten_nested(data)
for shape in [shape_of(data), (3, 2), (6,), (1, 2, 3)]:
    print(shape, nest(storage, shape))

# %% [question] why_flat_storage
# %% [text] elsewhere
