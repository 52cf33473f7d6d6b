# %% [text] opening
# %% [text] surprise
# %% [code] disc
r = tk.arange(-4, 5)
disc = r[:, None] ** 2 + r[None, :] ** 2 <= 17

for row in disc.tolist():
    print(" ".join("@" if inside else "." for inside in row))

# %% [text] recipe
# %% [code] explore-table
explore.broadcast(tk.tensor([1, 2, 3])[:, None], tk.tensor([10, 20, 30, 40]))

# %% [exercise] predict_new_axes
predict_new_axes = {
    ### BEGIN SOLUTION
    "u[:, None] * v": (2, 3),
    "u * v[:, None]": (3, 2),
    "u[:, None] * u[:, None]": (2, 1),
    "m[:, None, :] - m": (4, 4, 5),
    ### END SOLUTION
}

# %% [stub] predict_new_axes
predict_new_axes = {
    "u[:, None] * v": ...,
    "u * v[:, None]": ...,
    "u[:, None] * u[:, None]": ...,
    "m[:, None, :] - m": ...,
}

# %% [text] masks
# %% [code] first-mask
steps = tk.arange(4)
mask = steps[:, None] == steps
print(mask)
print(tk.where(mask, 7, 0))


# %% [exercise] one_hot
def one_hot(labels, classes):
    ### BEGIN SOLUTION
    return tk.where(labels[:, None] == tk.arange(classes), 1, 0)
    ### END SOLUTION


# %% [text] combining
# %% [error] and-fails
(steps > 0) and (steps < 3)

# %% [text] ampersand
# %% [code] ampersand-works
(steps > 0) & (steps < 3)


# %% [exercise] band_mask
def band_mask(n, width):
    ### BEGIN SOLUTION
    behind = tk.arange(n)[:, None] - tk.arange(n)
    return (behind >= 0) & (behind < width)
    ### END SOLUTION


# %% [text] reducing
# %% [code] sums
x = tk.tensor([[1, 2, 3], [4, 5, 6]])
for name, t in [
    ("x.sum()", x.sum()),
    ("x.sum(0)", x.sum(0)),
    ("x.sum(1)", x.sum(1)),
    ("x.sum(1, keepdim=True)", x.sum(1, keepdim=True)),
    ("x.sum(dim=-1)", x.sum(dim=-1)),
]:
    print(f"{name:23} shape {t.shape!s:7} {t.tolist()}")

# %% [text] fourth-step
# %% [code] wrong-shares
votes = tk.tensor([[1.0, 3.0], [4.0, 4.0]])
proportions = votes / votes.sum(1)
print("proportions:       ", proportions.tolist())
print("proportions.sum(1):", proportions.sum(1).tolist())


# %% [exercise] row_shares
def row_shares(table):
    ### BEGIN SOLUTION
    return table / table.sum(1, keepdim=True)
    ### END SOLUTION


# %% [stub] row_shares
def row_shares(table):
    return table / table.sum(1)


# %% [text] several-axes
# %% [code] channel-means
batch = tk.zeros(2, 3, 4, 5)
print(batch.mean((0, 2, 3)).shape)
print(batch.mean((0, 2, 3), keepdim=True).shape)


# %% [exercise] standardise_channels
def standardise_channels(images):
    ### BEGIN SOLUTION
    centred = images - images.mean((0, 2, 3), keepdim=True)
    variance = (centred**2).mean((0, 2, 3), keepdim=True)
    return centred / variance.sqrt()
    ### END SOLUTION


# %% [text] pause
# %% [text] padding
# %% [code] wiping-padding
padded = tk.tensor([1.0, 3.0, 9.0, np.nan])
real = tk.arange(4) < 2
print("padded * real:            ", (padded * real).tolist())
print("tk.where(real, padded, 0):", tk.where(real, padded, 0).tolist())


# %% [exercise] masked_mean
def masked_mean(values, lengths):
    ### BEGIN SOLUTION
    real = tk.arange(values.shape[1]) < lengths[:, None]
    return tk.where(real, values, 0).sum(1) / lengths
    ### END SOLUTION


# %% [text] three-indices
# %% [code] matrix-product
p = tk.arange(6).view(2, 3)
q = tk.arange(12).view(3, 4)
products = p[:, :, None] * q[None, :, :]
print(p[:, :, None].shape, "*", q[None, :, :].shape, "->", products.shape)
print("products.sum(1):", products.sum(1).tolist())
print("p @ q:          ", (p @ q).tolist())

# %% [code] explore-product
explore.broadcast((2, 3, 1), (1, 3, 4))


# %% [exercise] pairwise_distances
def pairwise_distances(a, b):
    ### BEGIN SOLUTION
    differences = a[:, None, :] - b[None, :, :]
    return (differences**2).sum(2).sqrt()
    ### END SOLUTION


# %% [text] last-puzzle
# %% [code] zero-over-zero
(tk.tensor([6.0, 0.0]) / tk.tensor([2, 0])).tolist()


# %% [exercise] class_means
def class_means(points, labels, classes):
    ### BEGIN SOLUTION
    member = tk.arange(classes)[:, None] == labels
    sums = (member[:, :, None] * points).sum(1)
    counts = member.sum(1, keepdim=True)
    return sums / tk.where(counts == 0, 1, counts)
    ### END SOLUTION


# %% [text] k-means
# %% [yours] your-clusters
points = tk.tensor([[0.0, 0.0], [2.0, 1.0], [1.0, 2.0], [7.0, 6.0], [8.0, 8.0], [9.0, 7.0]])
centres = points[:2]
for _ in range(3):
    labels = pairwise_distances(points, centres).argmin(1)
    centres = class_means(points, labels, 2)
    print("labels", labels.tolist(), "centres", [[round(c, 1) for c in centre] for centre in centres.tolist()])

# %% [text] one-loop-left
# %% [code] what-is-stored
cloud = tk.zeros(200, 50)
differences = cloud[:, None, :] - cloud
for name, t in [("cloud", cloud), ("differences", differences), ("differences.sum(2)", differences.sum(2))]:
    print(f"{name:19} shape {t.shape!s:15} storage {t.storage().size():9_}")

# %% [question] why_loop_free_costs
# %% [text] selecting
# %% [code] mask-as-index
table = tk.tensor([[1, 2, 3], [4, 5, 6]])
print(table[table > 2].tolist())
print(table[:, tk.tensor([True, False, True])].tolist())
print(table[tk.tensor([0, 1]), tk.tensor([2, 0])].tolist())

# %% [text] selecting-rules
# %% [text] elsewhere
