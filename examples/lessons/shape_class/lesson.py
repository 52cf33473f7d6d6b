# %% [text] opening
# %% [exercise] Counting
class Counting:
    def numel(self):
        ### BEGIN SOLUTION
        count = 1
        for size in self.sizes:
            count *= size
        return count
        ### END SOLUTION


# %% [exercise] Flattening
class Flattening:
    def flattened(self):
        ### BEGIN SOLUTION
        return Shape((self.numel(),))
        ### END SOLUTION


# %% [text] together
# %% [yours] whole-class
class Shape(Counting, Flattening):
    def __init__(self, sizes):
        self.sizes = sizes


Shape((2, 3)).flattened().sizes
