# %% [text] opening
# %% [text] surprise
# %% [code] four-tokens
x = tk.tensor([[0, 1, 2, 3], [10, 11, 12, 13], [20, 21, 22, 23], [30, 31, 32, 33]])
tuple(x.view(2, 4, 2).shape)

# %% [exercise] predict_first_head
### BEGIN SOLUTION
predict_first_head = [[0, 1], [2, 3], [10, 11], [12, 13]]
### END SOLUTION

# %% [code] explore-heads
explore.heads(x, 2)

# %% [text] many-products
# %% [code] batch-shapes
for left, right in [((5, 2, 3), (5, 3, 4)), ((5, 2, 3), (3, 4)), ((5, 1, 2, 3), (7, 3, 4))]:
    print(left, "@", right, "->", tuple((tk.ones(left) @ tk.ones(right)).shape))

# %% [text] product-by-hand
# %% [code] one-product
a = tk.tensor([[1.0, 2.0, 3.0], [4.0, 5.0, 6.0]])
b = tk.tensor([[1.0, 0.0], [0.0, 1.0], [1.0, 1.0]])
terms = a[:, :, None] * b[None, :, :]
print(tuple(terms.shape), terms.sum(1).tolist(), (a @ b).tolist())


# %% [exercise] batched_product
def batched_product(a, b):
    ### BEGIN SOLUTION
    if a.shape[-1] != b.shape[-2]:
        raise ValueError(f"cannot multiply {a.shape} by {b.shape}")
    return (a.unsqueeze(-1) * b.unsqueeze(-3)).sum(-2)
    ### END SOLUTION


# %% [text] naming-axes
# %% [code] einsum-examples
for formula, other in [("ik,kj->ij", b), ("ik,kj->ji", b), ("ik,jk->ij", a), ("ik,ik->i", a), ("ik,ik->", a)]:
    print(f"{formula:10}", tk.einsum(formula, a, other).tolist())

# %% [text] einsum-recipe
# %% [code] einsum-by-hand
left = a[:, None, :]
right = b.permute(1, 0)[None, :, :]
print(tuple(left.shape), tuple(right.shape), (left * right).sum(-1).tolist())


# %% [exercise] line_up_axes
def line_up_axes(x, letters, order):
    ### BEGIN SOLUTION
    moved = x.permute([letters.index(letter) for letter in order if letter in letters])
    return moved[tuple(slice(None) if letter in letters else None for letter in order)]
    ### END SOLUTION


# %% [text] whole-einsum
# %% [exercise] pair_einsum
def pair_einsum(formula, a, b):
    ### BEGIN SOLUTION
    inputs, kept = formula.split("->")
    letters_a, letters_b = inputs.split(",")
    summed = sorted(set(letters_a + letters_b) - set(kept))
    order = [*kept, *summed]

    def lined_up(x, letters):
        moved = x.permute([letters.index(letter) for letter in order if letter in letters])
        return moved[tuple(slice(None) if letter in letters else None for letter in order)]

    result = lined_up(a, letters_a) * lined_up(b, letters_b)
    for _letter in summed:
        result = result.sum(-1)
    return result
    ### END SOLUTION


# %% [text] pause
# %% [text] soft-lookup
# %% [code] one-lookup
keys = tk.tensor([[1.0, 0.0], [0.0, 1.0], [-1.0, 0.0]])
values = tk.tensor([10.0, 50.0, 0.0])
for query in ([0.0, 0.0], [0.0, 2.0], [0.0, 9.0]):
    weights = (keys @ tk.tensor(query)).softmax(-1)
    print(query, [round(weight, 2) for weight in weights.tolist()], round((weights @ values).item(), 1))

# %% [text] scaling
# %% [code] growing-scores
tk.manual_seed(0)
for size in (4, 64, 1024):
    scores = tk.randn(40, size) @ tk.randn(40, size).mT
    print(f"size {size:4}: {scores.std().item():2.0f}  {(scores / size**0.5).std().item():.0f}")

# %% [text] no-looking-ahead
# %% [code] lower-triangle
tk.ones(4, 4).tril().bool().tolist()


# %% [text] weights-by-hand
# %% [exercise] causal_weights
def causal_weights(q, k):
    ### BEGIN SOLUTION
    time, size = q.shape[-2:]
    scores = q @ k.mT / size**0.5
    allowed = tk.ones(time, time).tril().bool()
    return scores.masked_fill(~allowed, float("-inf")).softmax(-1)
    ### END SOLUTION


# %% [text] several-heads
# %% [exercise] split_heads
def split_heads(x, count):
    ### BEGIN SOLUTION
    batch, time, features = x.shape
    return x.view(batch, time, count, features // count).transpose(1, 2)
    ### END SOLUTION


# %% [stub] split_heads
def split_heads(x, count):
    batch, time, features = x.shape
    return x.view(batch, count, time, features // count)


# %% [text] way-back
# %% [exercise] merge_heads
def merge_heads(heads):
    ### BEGIN SOLUTION
    batch, count, time, size = heads.shape
    return heads.transpose(1, 2).reshape(batch, time, count * size)
    ### END SOLUTION


# %% [text] tiny-transformer
# %% [code] transformer-imports
from tensorkata_course.transformer import compare, train

model = None

# %% [yours] your-transformer
model = train(split_heads, merge_heads, causal_weights)
model

# %% [text] reading-attention
# %% [exercise] predict_leaked_tokens
### BEGIN SOLUTION
predict_leaked_tokens = [0, 1, 3, 4]
### END SOLUTION


# %% [text] spoiling
# %% [code] a-wrong-split
def split_by_view(x, count):
    return x.view(x.shape[0], count, x.shape[1], -1)


# %% [yours] spoiled-transformer
spoiled = train(split_by_view, merge_heads, causal_weights, unchecked="split_heads")
compare(model, spoiled)

# %% [text] what-went-wrong
# %% [question] why_low_loss_misleads
# %% [text] without-softmax
# %% [code] two-orders
q = tk.tensor([[1.0, 0.0], [1.0, 1.0], [0.0, 2.0]])
k = tk.tensor([[1.0, 2.0], [0.0, 1.0], [1.0, 0.0]])
v = tk.tensor([[1.0], [10.0], [100.0]])
print(((q @ k.mT) @ v).tolist())
print((q @ (k.mT @ v)).tolist())

# %% [text] running-state
# %% [code] masked-without-softmax
((q @ k.mT).tril() @ v).tolist()


# %% [exercise] linear_attention
def linear_attention(q, k, v, state):
    ### BEGIN SOLUTION
    results = []
    for query, key, value in zip(q, k, v):
        state = state + key[:, None] * value
        results.append(query @ state)
    return tk.stack(results), state
    ### END SOLUTION


# %% [text] in-pieces
# %% [yours] your-stream
start, state = linear_attention(q[:2], k[:2], v[:2], tk.zeros(2, 1))
end, state = linear_attention(q[2:], k[2:], v[2:], state)
tk.cat([start, end]).tolist()

# %% [text] elsewhere
# %% [text] in-pytorch
# %% [code] pytorch-answers
from tensorkata_course import check_in_pytorch

check_in_pytorch()
