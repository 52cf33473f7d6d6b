import tensorkata as tk  # noqa: F401  (the cases name it)
