"""One file for each family of operations, with each gradient beside its operation."""
