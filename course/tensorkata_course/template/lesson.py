# %% [text] opening
# %% [code] example
tk.tensor([[1, 2, 3], [4, 5, 6]]).sum(dim=1)

# %% [exercise] predict_sum_shape
### BEGIN SOLUTION
predict_sum_shape = (2, 4)
### END SOLUTION


# %% [exercise] shape_after_sum
def shape_after_sum(shape, axis):
    ### BEGIN SOLUTION
    return shape[:axis] + shape[axis + 1 :]
    ### END SOLUTION


# %% [question] why_keepdim
