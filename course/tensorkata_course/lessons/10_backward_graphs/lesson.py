# %% [text] opening
# %% [text] two-inputs
# %% [code] graph-tools
from tensorkata_course.toolbox.graphs import compute, diamonds, grads, graph, ladder, line, with_grads

# %% [code] two-shares
for program in ["y = a + b", "y = a * b", "y = -a"]:
    y = compute(program, a=3.0, b=5.0)
    f = y.creator
    print(f"{program:12} {y.data:5}   {f.inputs!s:8} {f.backward(y.grad)}")


# %% [text] list-earns-place
# %% [code] tree-loop
def backward_tree(y):
    funcs = [] if y.creator is None else [y.creator]
    while funcs:
        print(funcs)
        f = funcs.pop()
        for x, share in zip(f.inputs, f.backward(f.output.grad)):
            x.grad = share
            if x.creator is not None:
                funcs.append(x.creator)


# %% [code] tree-works
y = compute("a = p * q; b = r * s; y = a + b", p=2.0, q=3.0, r=4.0, s=5.0)
backward_tree(y)
grads(y)

# %% [text] surprise
# %% [code] x-plus-x
y = compute("y = x + x", x=3.0)
backward_tree(y)
grads(y)

# %% [text] fan-out
# %% [exercise] predict_fan_out
### BEGIN SOLUTION
predict_fan_out = 7
### END SOLUTION


# %% [text] second-opinion
# %% [code] nudged
def nudged(program, x):
    return round((compute(program, x=x + 0.000001).data - compute(program, x=x).data) / 0.000001, 3)


nudged("a = x * x; y = a + x", 3.0)


# %% [exercise] pass_back
def pass_back(f):
    ### BEGIN SOLUTION
    for x, share in zip(f.inputs, f.backward(f.output.grad)):
        x.grad = share if x.grad is None else x.grad + share
    ### END SOLUTION


# %% [yours] one-step
y = with_grads(compute("y = a * a", a=3.0), a=10.0)
pass_back(y.creator)
grads(y)


# %% [text] diamond
# %% [code] adding-loop
def backward_adding(y):
    funcs = [] if y.creator is None else [y.creator]
    while funcs:
        f = funcs.pop()
        for x, share in zip(f.inputs, f.backward(f.output.grad)):
            x.grad = (x.grad or 0.0) + share
            if x.creator is not None:
                funcs.append(x.creator)


# %% [code] diamond-fails
diamond = "a = -x; b = -a; c = -a; y = b + c"
y = compute(diamond, x=1.0)
backward_adding(y)
grads(y), nudged(diamond, 1.0)

# %% [text] find-the-fault
# %% [code] explore-adding
explore.backward(compute(diamond, x=1.0), backward_adding)


# %% [text] twice
# %% [code] visited-loop
def backward_visited(y, take=-1):
    funcs = [] if y.creator is None else [y.creator]
    seen = set(funcs)
    while funcs:
        f = funcs.pop(take)
        for x, share in zip(f.inputs, f.backward(f.output.grad)):
            x.grad = (x.grad or 0.0) + share
            if x.creator is not None and x.creator not in seen:
                seen.add(x.creator)
                funcs.append(x.creator)


# %% [exercise] predict_visited
predict_visited = {
    ### BEGIN SOLUTION
    "a.grad": -2,
    "x.grad": 1,
    ### END SOLUTION
}

# %% [stub] predict_visited
predict_visited = {
    "a.grad": ...,
    "x.grad": ...,
}

# %% [text] try-a-queue
# %% [code] stack-or-queue
shortcut = "a = -x; b = -a; c = -b; y = a + c"
for program in [diamond, shortcut]:
    print(f"{program}   nudged: {nudged(program, 1.0)}")
    for take in [-1, 0]:
        y = compute(program, x=1.0)
        backward_visited(y, take)
        print(f"    pop({take:2})   {grads(y)}")

# %% [text] ready
# %% [text] pause
# %% [text] right-order
# %% [code] bare-nodes
root = graph(a="x", b="a", c="a", y="b c")
root, root.inputs, root.inputs[0].inputs

# %% [exercise] predict_orders
predict_orders = {
    ### BEGIN SOLUTION
    "y b c a x": True,
    "y c b a x": True,
    "y c a x b": False,
    "y c a b x": False,
    "x a b c y": False,
    ### END SOLUTION
}

# %% [stub] predict_orders
predict_orders = {
    "y b c a x": ...,
    "y c b a x": ...,
    "y c a x b": ...,
    "y c a b x": ...,
    "x a b c y": ...,
}

# %% [text] counting
# %% [code] every-path
for count in [1, 2, 5, 10, 15]:
    visits, pending = [], [diamonds(count)]
    while pending:
        node = pending.pop()
        visits.append(node)
        pending.extend(node.inputs)
    print(f"diamonds({count:2})   len(set(visits)) = {len(set(visits)):2}   len(visits) = {len(visits)}")


# %% [text] explore-once
# %% [exercise] count_consumers
def count_consumers(root):
    ### BEGIN SOLUTION
    counts = {root: 0}
    unexplored = [root]
    while unexplored:
        for source in unexplored.pop().inputs:
            if source not in counts:
                counts[source] = 0
                unexplored.append(source)
            counts[source] += 1
    return counts
    ### END SOLUTION


# %% [yours] large-graphs
[len(count_consumers(root)) for root in (line(3000), diamonds(40), ladder(1001))]


# %% [text] counting-down
# %% [exercise] backward_order
def backward_order(root):
    ### BEGIN SOLUTION
    waiting = {}
    unexplored = [root]
    while unexplored:
        for source in unexplored.pop().inputs:
            if source not in waiting:
                waiting[source] = 0
                unexplored.append(source)
            waiting[source] += 1

    order = []
    pending = [root]
    while pending:
        node = pending.pop()
        order.append(node)
        for source in node.inputs:
            waiting[source] -= 1
            if waiting[source] == 0:
                pending.append(source)
    return order
    ### END SOLUTION


# %% [text] watch-yours
# %% [yours] explore-yours
explore.backward(graph(a="x", b="a", c="a", y="b c"), backward_order)


# %% [text] assembled
# %% [yours] all-together
def backward_graph(y):
    for v in backward_order(y):
        if v.creator is not None:
            pass_back(v.creator)


for program in ["y = x + x", diamond, shortcut]:
    y = compute(program, x=1.0)
    backward_graph(y)
    print(f"{program:36} {grads(y)['x']:5} {nudged(program, 1.0):5}")

# %% [text] arrays
# %% [code] shared-array
y = compute("y = a + b", a=np.zeros(2), b=np.zeros(2), grad=np.ones(2))
ga, gb = y.creator.backward(y.grad)
ga += 10
print("ga:", ga.tolist(), "  gb:", gb.tolist(), "  y.grad:", y.grad.tolist(), "  ga is gb:", ga is gb)


# %% [text] in-place
# %% [exercise] total_shares
def total_shares(deliveries):
    ### BEGIN SOLUTION
    totals = {}
    for name, share in deliveries:
        if name in totals:
            totals[name] = totals[name] + share
        else:
            totals[name] = share
    return totals
    ### END SOLUTION


# %% [stub] total_shares
def total_shares(deliveries):
    totals = {}
    for name, share in deliveries:
        if name in totals:
            totals[name] += share
        else:
            totals[name] = share
    return totals


# %% [text] second-call
# %% [yours] called-twice
y = compute(diamond, x=1.0)
for _ in range(2):
    backward_graph(y)
    print(grads(y))


# %% [text] stale
# %% [exercise] gradients_of
def gradients_of(order, seed):
    ### BEGIN SOLUTION
    found = {order[0]: seed}
    for v in order:
        if v.creator is not None:
            for x, share in zip(v.inputs, v.creator.backward(found[v])):
                found[x] = found[x] + share if x in found else share
    return found
    ### END SOLUTION


# %% [text] real-library
# %% [code] leaves-accumulate
x = tk.tensor(1.0, requires_grad=True)
a = -x
y = -a + -a
for _ in range(2):
    y.backward(retain_graph=True)
    print("x.grad:", x.grad.item(), "  a.grad:", a.grad)

# %% [text] zero-grad
# %% [code] explore-library
x = tk.tensor(1.0, requires_grad=True)
a = x.exp()
explore.backward(a * a + a.sin())

# %% [question] why_visited_fails
# %% [text] elsewhere
