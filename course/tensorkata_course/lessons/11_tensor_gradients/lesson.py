# %% [text] opening
# %% [text] surprise
# %% [code] bias-gradient
table = tk.ones(4, 3)
bias = tk.zeros(3, requires_grad=True)
loss = (table + bias).sum()
loss.backward()
bias.grad.tolist()

# %% [text] one-number
# %% [error] not-a-scalar
(table + bias).backward()

# %% [text] gradient-defined
# %% [code] one-nudge
for b in [[0.0, 0.0, 0.0], [0.5, 0.0, 0.0]]:
    print("bias", b, "loss", (table + tk.tensor(b)).sum().item())

# %% [text] used-four-times
# %% [exercise] predict_broadcast_grads
predict_broadcast_grads = {
    ### BEGIN SOLUTION
    "a.grad": [[60], [60]],
    "b.grad": [3, 3, 3],
    ### END SOLUTION
}

# %% [stub] predict_broadcast_grads
predict_broadcast_grads = {
    "a.grad": ...,
    "b.grad": ...,
}

# %% [text] nudging
# %% [code] every-index
list(np.ndindex((2, 3)))


# %% [exercise] numerical_gradient
def numerical_gradient(f, x, eps):
    ### BEGIN SOLUTION
    grad = np.zeros(x.shape)
    for index in np.ndindex(x.shape):
        above, below = x.copy(), x.copy()
        above[index] += eps
        below[index] -= eps
        grad[index] = (f(above) - f(below)) / (2 * eps)
    return grad
    ### END SOLUTION


# %% [text] how-small
# %% [code] nudge-sizes
for dtype in (np.float64, np.float32):
    for size in (1e-1, 1e-3, 1e-6, 1e-9):
        x, eps = dtype(2), dtype(size)
        above, below = x + eps, x - eps
        slope = (above * above * above - below * below * below) / (2 * eps)
        print(f"{dtype.__name__}  eps {size:.0e}  slope {slope:.4f}")

# %% [text] unbroadcasting
# %% [code] explore-broadcast
explore.broadcast((2, 1, 4), (3, 1), backward=True)

# %% [text] two-kinds-of-sum
# %% [code] keepdims
grad = np.ones((2, 3, 4))
print(grad.sum(axis=0).shape)
print(grad.sum(axis=0, keepdims=True).shape)


# %% [exercise] sum_to_shape
def sum_to_shape(grad, shape):
    ### BEGIN SOLUTION
    while grad.ndim > len(shape):
        grad = grad.sum(axis=0)
    for axis, size in enumerate(shape):
        if size == 1:
            grad = grad.sum(axis=axis, keepdims=True)
    return grad
    ### END SOLUTION


# %% [text] pause
# %% [text] views
# %% [code] view-gradients
x = tk.zeros(2, 3, requires_grad=True)
for name, y in [("x.view(3, 2)", x.view(3, 2)), ("x.t()", x.t()), ("x[:, 1:]", x[:, 1:])]:
    arriving = tk.arange(1.0, y.numel() + 1).view(y.shape)
    x.grad = None
    y.backward(arriving)
    print(f"{name:13} {arriving.tolist()!s:37} -> {x.grad.tolist()}")


# %% [text] going-home
# %% [exercise] permute_backward
def permute_backward(grad, order):
    ### BEGIN SOLUTION
    inverse = [order.index(axis) for axis in range(len(order))]
    return grad.transpose(inverse)
    ### END SOLUTION


# %% [stub] permute_backward
def permute_backward(grad, order):
    return grad.transpose(order)


# %% [text] one-rule
# %% [code] window-gradient
signal = tk.zeros(5, requires_grad=True)
windows = signal.unfold(0, 3, 1)
windows.sum().backward()
print("shape", windows.shape, "strides", windows.stride())
print(signal.grad.tolist())


# %% [text] scatter
# %% [exercise] view_backward
def view_backward(grad, strides, offset, length):
    ### BEGIN SOLUTION
    storage_grad = np.zeros(length)
    for index in np.ndindex(grad.shape):
        position = offset + sum(steps * stride for steps, stride in zip(index, strides))
        storage_grad[position] += grad[index]
    return storage_grad
    ### END SOLUTION


# %% [text] matmul
# %% [code] matmul-by-broadcasting
a = np.array([[1.0, 2.0, 3.0], [4.0, 5.0, 6.0]])
b = np.arange(12.0).reshape(3, 4)
print((a @ b).tolist())
print((a[:, :, None] * b).sum(axis=1).tolist())


# %% [text] matmul-rule
# %% [exercise] matmul_backward
def matmul_backward(grad, a, b):
    ### BEGIN SOLUTION
    return grad @ b.T, a.T @ grad
    ### END SOLUTION


# %% [text] check-it
# %% [yours] your-matmul-checked
arriving = np.array([[1.0, 0.0, 2.0, -1.0], [3.0, 1.0, 0.0, 2.0]])
print(matmul_backward(arriving, a, b)[0].round(4).tolist())
print(numerical_gradient(lambda a: (a @ b * arriving).sum(), a, 1e-6).round(4).tolist())

# %% [text] scans
# %% [code] scan-gradient
w = tk.tensor(0.5, requires_grad=True)
xs = tk.tensor([4.0, 2.0, 6.0], requires_grad=True)
hs = tk.scan(lambda h, x: w * h + x, xs, tk.tensor(0.0))
loss = hs.sum()
loss.backward(retain_graph=True)
print("hs     ", hs.tolist())
print("xs.grad", xs.grad.tolist())
print("w.grad ", w.grad.item())

# %% [text] scan-graph
# %% [code] explore-backward
explore.backward(loss)

# %% [text] reverse-scan
# %% [code] gradient-by-scan
tk.scan_list(lambda later, grad: grad + 0.5 * later, [1.0, 1.0, 1.0], 0.0, reverse=True)


# %% [text] shared-weight
# %% [exercise] scan_backward
def scan_backward(w, start, hs, grads):
    ### BEGIN SOLUTION
    before = [start, *hs]
    grad_xs, grad_w, total = [], 0.0, 0.0
    for t in reversed(range(len(hs))):
        total = grads[t] + w * total
        grad_xs.append(total)
        grad_w += total * before[t]
    return grad_xs[::-1], grad_w
    ### END SOLUTION


# %% [text] second-order
# %% [error] no-graph
x = tk.tensor(3.0, requires_grad=True)
(slope,) = tk.autograd.grad(x**3, x)
tk.autograd.grad(slope, x)

# %% [text] create-graph
# %% [code] with-graph
(slope,) = tk.autograd.grad(x**3, x, create_graph=True)
(bend,) = tk.autograd.grad(slope, x)
slope.item(), bend.item()

# %% [text] closed-set
# %% [exercise] predict_second_order
predict_second_order = {
    ### BEGIN SOLUTION
    "first": [12, 9],
    "second": [10, 6],
    ### END SOLUTION
}

# %% [stub] predict_second_order
predict_second_order = {
    "first": ...,
    "second": ...,
}

# %% [question] why_gradients_sum
# %% [text] elsewhere
