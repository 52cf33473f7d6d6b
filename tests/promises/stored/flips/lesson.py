# %% [text] opening
# %% [code] example
tk.arange(6).view(2, 3).t().stride()

# %% [exercise] predict_strides
### BEGIN SOLUTION
predict_strides = (1, 4)
### END SOLUTION


# %% [exercise] flipped_strides
def flipped_strides(shape):
    ### BEGIN SOLUTION
    return tuple(int(np.prod(shape[axis + 1 :])) for axis in reversed(range(len(shape))))
    ### END SOLUTION


# %% [exercise] flip
def flip(x):
    ### BEGIN SOLUTION
    return x.t()
    ### END SOLUTION


# %% [stub] flip
def flip(x):
    return x


# %% [exercise] halve
def halve(values):
    ### BEGIN SOLUTION
    if values.size == 0:
        raise ValueError("nothing to halve")
    return values / 2
    ### END SOLUTION


# %% [question] why_no_copy
