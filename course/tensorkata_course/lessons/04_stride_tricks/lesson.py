# %% [text] opening
# %% [text] surprise
# %% [code] twelve-from-six
signal = tk.tensor([10, 20, 30, 40, 50, 60])
windows = signal.as_strided((4, 3), (1, 1), 0)
print("windows:", windows.tolist())
print("storage:", windows.storage().tolist())

# %% [text] any-layout
# %% [code] explore-windows
explore.layout(windows)

# %% [exercise] predict_as_strided
### BEGIN SOLUTION
predict_as_strided = [[10, 30, 50], [20, 40, 60]]
### END SOLUTION

# %% [text] too-far
# %% [error] fifth-window
signal.as_strided((5, 3), (1, 1), 0)


# %% [text] too-far-explained
# %% [exercise] storage_needed
def storage_needed(shape, strides, offset):
    ### BEGIN SOLUTION
    last = offset
    for size, stride in zip(shape, strides):
        last += (size - 1) * stride
    return last + 1
    ### END SOLUTION


# %% [text] only-the-storage
# %% [code] past-the-slice
pair = signal[2:4]
print("pair:                          ", pair.tolist())
print("pair.as_strided((4,), (1,)):   ", pair.as_strided((4,), (1,)).tolist())
print("pair.as_strided((2,), (1,), 0):", pair.as_strided((2,), (1,), 0).tolist())

# %% [text] three-rules
# %% [code] size-one-axes
v = signal[::2]
for name, t in [
    ("v", v),
    ("v.unsqueeze(0)", v.unsqueeze(0)),
    ("v.unsqueeze(1)", v.unsqueeze(1)),
    ("v[:, None]", v[:, None]),
    ("v[:, None].squeeze()", v[:, None].squeeze()),
]:
    print(f"{name:21} shape {t.shape!s:7} strides {t.stride()!s:7} {t.tolist()}")

# %% [text] squeeze-trap
# %% [code] batch-of-one
for batch in (3, 2, 1):
    scores = tk.zeros(batch, 1)
    print(f"{scores.shape}   squeeze() {scores.squeeze().shape!s:6} squeeze(1) {scores.squeeze(1).shape}")


# %% [exercise] squeeze_layout
def squeeze_layout(shape, strides, axis):
    ### BEGIN SOLUTION
    new_shape, new_strides = [], []
    for i, size in enumerate(shape):
        if size == 1 and axis in (None, i):
            continue
        new_shape.append(size)
        new_strides.append(strides[i])
    return tuple(new_shape), tuple(new_strides)
    ### END SOLUTION


# %% [text] diagonals
# %% [code] diagonal-positions
grid = tk.arange(12).view(3, 4)
print(grid)
print("strides:", grid.stride())
print([grid[i, i].item() for i in range(3)])

# %% [text] diagonal-rule
# %% [code] explore-diagonal
explore.layout(grid.as_strided((3,), (5,), 1))


# %% [exercise] diagonal_view
def diagonal_view(matrix, k):
    ### BEGIN SOLUTION
    rows, columns = matrix.shape
    down, right = matrix.stride()
    length = min(rows, columns - k)
    return matrix.as_strided((length,), (down + right,), matrix.storage_offset() + k * right)
    ### END SOLUTION


# %% [stub] diagonal_view
def diagonal_view(matrix, k):
    rows, columns = matrix.shape
    length = min(rows, columns - k)
    return matrix.as_strided((length,), (columns + 1,), k)


# %% [text] diagonal-writes
# %% [code] identity
identity = tk.zeros(3, 3)
identity.diagonal().fill_(1)
identity

# %% [text] pause
# %% [text] windows
# %% [code] unfolded
for step in (1, 2, 3):
    t = signal.unfold(0, 3, step)
    print(f"step {step}  shape {t.shape}  strides {t.stride()}  {t.tolist()}")


# %% [exercise] sliding_windows
def sliding_windows(signal, size, step):
    ### BEGIN SOLUTION
    count = (len(signal) - size) // step + 1
    stride = signal.stride(0)
    return signal.as_strided((count, size), (step * stride, stride))
    ### END SOLUTION


# %% [text] overlap
# %% [exercise] predict_window_writes
### BEGIN SOLUTION
predict_window_writes = [[0, 0, 9], [0, 9, 8], [9, 8, 0]]
### END SOLUTION

# %% [code] window-writes
w = tk.tensor([0, 0, 0, 0, 0]).unfold(0, 3, 1)
w[0, 2] = 7
w[2, 1] = 8
w[1, 1] = 9
print(w)
print("storage:", w.storage().tolist())

# %% [text] overlap-named
# %% [code] near-misses
for strides in [(4, 2), (3, 2)]:
    print(strides, tk.arange(9).as_strided((2, 3), strides).tolist())


# %% [exercise] has_overlap
def has_overlap(shape, strides):
    ### BEGIN SOLUTION
    positions = [0]
    for size, stride in zip(shape, strides):
        positions = [p + i * stride for p in positions for i in range(size)]
    return len(set(positions)) < len(positions)
    ### END SOLUTION


# %% [text] convolution
# %% [code] convolved-signal
pulse = tk.tensor([0, 0, 0, 5, 5, 5, 0, 0])
for kernel in [[1, 1, 1], [-1, 1]]:
    pulse_windows = pulse.unfold(0, len(kernel), 1)
    convolved = 0
    for j in range(len(kernel)):
        convolved = convolved + kernel[j] * pulse_windows[:, j]
    print(f"{kernel!s:10} {convolved.tolist()}")


# %% [text] two-dimensions
# %% [exercise] image_patches
def image_patches(image, height, width):
    ### BEGIN SOLUTION
    rows, columns = image.shape
    down, right = image.stride()
    shape = (rows - height + 1, columns - width + 1, height, width)
    return image.as_strided(shape, (down, right, down, right))
    ### END SOLUTION


# %% [text] edge-detector
# %% [yours] your-convolution
image = tk.zeros(6, 8, dtype=tk.int64)
image[1:5, 2:6] = 1
kernel = [[-1, 1], [-1, 1]]

patches = image_patches(image, 2, 2)
edges = 0
for a in range(2):
    for b in range(2):
        edges = edges + kernel[a][b] * patches[:, :, a, b]
print(image)
print(edges)

# %% [text] free-until
# %% [code] cost-of-reshaping
photo = tk.zeros(100, 100)
all_patches = photo.unfold(0, 5, 1).unfold(1, 5, 1)
for t in [photo, all_patches, all_patches.reshape(-1, 25)]:
    print(f"shape {t.shape!s:15} numel {t.numel():6}  storage {t.storage().size():6}")

# %% [question] why_windows_are_free
# %% [text] elsewhere
