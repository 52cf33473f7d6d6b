# %% [text] opening
# %% [text] surprise
# %% [code] votes-lost
counts = tk.tensor([0, 0, 0])
counts[[0, 0, 2]] += 1
counts.tolist()

# %% [text] second-surprise
# %% [code] write-lost
x = tk.tensor([1, 5, 2, 7])
x[x > 3][0] = 0
x.tolist()

# %% [text] must-copy
# %% [code] gaps
line = tk.arange(8)
for name, picked in [("line[1::3]", line[1::3]), ("line[[1, 2, 7]]", line[[1, 2, 7]])]:
    print(f"{name:16} positions {picked.tolist()}  gaps {(picked[1:] - picked[:-1]).tolist()}")

# %% [text] kind-of-key
# %% [code] explore-index
grid = tk.tensor([[10, 11, 12, 13], [20, 21, 22, 23], [30, 31, 32, 33]])
explore.index(grid, [2, 0, 2])

# %% [text] reads-and-writes
# %% [code] three-steps
counts = tk.tensor([0, 0, 0])
picked = counts[[0, 0, 2]]
print("read: ", picked.tolist())
picked += 1
print("add:  ", picked.tolist())
counts[[0, 0, 2]] = picked
print("write:", counts.tolist())

# %% [text] written-twice
# %% [exercise] predict_indexed_writes
### BEGIN SOLUTION
predict_indexed_writes = [1, 1, 0, 3, 4]
### END SOLUTION

# %% [code] indexed-writes
z = tk.tensor([0, 0, 0, 0, 0])
z[[0, 1]] = 1
z[[2, 3]][0] = 2
z[2:][[1]] = 3
z[[4, 4]] += 4
z.tolist()

# %% [text] two-index-arrays
# %% [code] pairs
rows, columns = tk.tensor([0, 2]), tk.tensor([1, 3])
grid[rows, columns].tolist()

# %% [text] pairs-explained
# %% [error] pairs-fail
grid[rows, tk.tensor([0, 1, 3])]

# %% [text] indices-broadcast
# %% [code] explore-pairs
explore.index(grid, (tk.tensor([[0], [2]]), tk.tensor([[3, 0], [1, 2]])))


# %% [text] shape-rule
# %% [exercise] crossing_block
def crossing_block(table, rows, columns):
    ### BEGIN SOLUTION
    return table[rows[:, None], columns]
    ### END SOLUTION


# %% [stub] crossing_block
def crossing_block(table, rows, columns):
    return table[rows, columns]


# %% [text] masks
# %% [code] mask-is-indices
mask = grid % 11 == 0
places = mask.nonzero()
print("places:         ", places.tolist())
print("by index arrays:", grid[places[:, 0], places[:, 1]].tolist())
print("by the mask:    ", grid[mask].tolist())

# %% [text] mask-rules
# %% [error] mask-fails
even_columns = tk.tensor([True, False, True, False])
grid[even_columns]

# %% [text] keeping-the-shape
# %% [code] select-or-fill
print(grid[:, even_columns].tolist())
print(grid.masked_fill(even_columns, 0).tolist())

# %% [exercise] predict_index_shapes
predict_index_shapes = {
    ### BEGIN SOLUTION
    "m[:, ids]": (4, 2, 3),
    "m[ids, ids]": (2, 3),
    "m[m > 16]": (3,),
    "m[flags]": (2, 5),
    "m[flags.long()]": (4, 5),
    ### END SOLUTION
}

# %% [stub] predict_index_shapes
predict_index_shapes = {
    "m[:, ids]": ...,
    "m[ids, ids]": ...,
    "m[m > 16]": ...,
    "m[flags]": ...,
    "m[flags.long()]": ...,
}


# %% [exercise] zero_first_above
def zero_first_above(x, limit):
    ### BEGIN SOLUTION
    places = (x > limit).nonzero().flatten()
    x[places[:1]] = 0
    ### END SOLUTION


# %% [stub] zero_first_above
def zero_first_above(x, limit):
    x[x > limit][0] = 0


# %% [text] pause
# %% [text] one-from-each-row
# %% [code] label-scores
scores = tk.tensor([[10, 11, 12], [20, 21, 22]])
labels = tk.tensor([2, 0])
print("scores[:, labels]:           ", scores[:, labels].tolist())
print("scores[tk.arange(2), labels]:", scores[tk.arange(2), labels].tolist())

# %% [text] gather-defined
# %% [code] gathers
print(scores.gather(1, labels[:, None]).tolist())
print(scores.gather(1, tk.tensor([[2, 2], [0, 1]])).tolist())
print(scores.gather(0, tk.tensor([[1, 0, 1]])).tolist())

# %% [text] gather-rules
# %% [error] gather-fails
scores.gather(1, labels)


# %% [exercise] gather_matrix
def gather_matrix(x, dim, index):
    ### BEGIN SOLUTION
    height, width = index.shape
    if dim == 0:
        return x[index, tk.arange(width)]
    return x[tk.arange(height)[:, None], index]
    ### END SOLUTION


# %% [text] embeddings
# %% [code] look-up
table = tk.tensor([[0.0, 0.5], [1.0, 1.5], [2.0, 2.5]])
ids = tk.tensor([[2, 0, 2], [1, 1, 0]])
print(tuple(table[ids].shape))
print(table[ids][0].tolist())

# %% [text] id-too-large
# %% [error] look-up-fails
table[tk.tensor([1, 2, 3])]


# %% [text] id-range
# %% [exercise] embedding_lookup
def embedding_lookup(table, ids):
    ### BEGIN SOLUTION
    if ids.min() < 0 or ids.max() >= len(table):
        raise ValueError("an id has no row in the table")
    return table[ids]
    ### END SOLUTION


# %% [text] backwards
# %% [exercise] predict_pick_gradient
### BEGIN SOLUTION
predict_pick_gradient = [10.0, 0.0, 0.0, 101.0]
### END SOLUTION

# %% [code] pick-gradient
w = tk.tensor([5.0, 6.0, 7.0, 8.0], requires_grad=True)
w[[3, 0, 3]].backward(tk.tensor([1.0, 10.0, 100.0]))
w.grad.tolist()

# %% [text] scatter-defined
# %% [code] explore-gradient
explore.index(table, [2, 0, 2], backward=True)


# %% [text] rows-add-up
# %% [exercise] embedding_backward
def embedding_backward(grad, ids, rows):
    ### BEGIN SOLUTION
    width = grad.shape[-1]
    table_grad = tk.zeros(rows, width)
    for row, share in zip(ids.flatten().tolist(), grad.reshape(ids.numel(), width)):
        table_grad[row] += share
    return table_grad
    ### END SOLUTION


# %% [text] compare-with-autograd
# %% [yours] your-embedding
weights = tk.ones(4, 2, requires_grad=True)
sentence = tk.tensor([2, 0, 2])
arriving = tk.tensor([[1.0, 2.0], [3.0, 4.0], [5.0, 6.0]])
embedding_lookup(weights, sentence).backward(arriving)
print("backward:", weights.grad.tolist())
print("yours:   ", embedding_backward(arriving, sentence, 4).tolist())

# %% [text] index-add
# %% [code] votes-counted
votes = tk.tensor([0, 0, 2])
tk.zeros(3).index_add(0, votes, tk.ones(3)).tolist()

# %% [text] any-key
# %% [code] positions-trick
positions = tk.arange(6).view(2, 3)[:, [2, 2]]
arriving = tk.tensor([[1.0, 2.0], [3.0, 4.0]])
sums = tk.zeros(6).index_add(0, positions.flatten(), arriving.flatten())
print("positions:", positions.tolist())
print("gradient: ", sums.view(2, 3).tolist())


# %% [exercise] gather_backward
def gather_backward(grad, dim, index, shape):
    ### BEGIN SOLUTION
    zeros = tk.zeros(shape).flatten()
    positions = tk.arange(len(zeros)).view(shape).gather(dim, index)
    return zeros.index_add(0, positions.flatten(), grad.flatten()).view(shape)
    ### END SOLUTION


# %% [text] scatter-add
# %% [code] scatter-add-call
tk.zeros(2, 3).scatter_add(1, tk.tensor([[2, 2], [0, 1]]), tk.tensor([[1.0, 2.0], [3.0, 4.0]])).tolist()

# %% [question] why_repeats_add_once
# %% [text] own-errors
# %% [code] watch-indexing
from tensorkata_course import watch

x = tk.tensor([1, 5, 2, 7])
with watch():
    x[x > 3][0] = 0

# %% [text] elsewhere
# %% [text] in-pytorch
# %% [code] pytorch-answers
from tensorkata_course import check_in_pytorch

check_in_pytorch()
