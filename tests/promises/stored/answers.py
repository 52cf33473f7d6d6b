"""Made-up work, and a way to type it into a notebook."""

import nbformat

STRIDES = {
    "contiguous_strides": "def contiguous_strides(shape):\n"
    "    return tuple(product(shape[axis + 1 :]) for axis in range(len(shape)))",
    "storage_index": "def storage_index(index, strides, offset):\n"
    "    return sum(i * stride for i, stride in zip(index, strides))  # is something missing?",
    "permute_layout": "def permute_layout(shape, strides, order):\n    return shape[order]",
    "predict_shared_write": "predict_shared_write = [[0, 0, 7], [0, 8, 0]]",
    "why_transpose_is_free": "Only the strides swap. Данные не двигаются. データは動かない。",
}
# Cells of the learner's own, each under the id of the cell that it stands before.
OWN_CELLS = {
    "contiguous_strides": ("code", "def product(sizes):\n    return int(np.prod(sizes))"),
    "storage_index": ("markdown", "Note to self: strides count elements, not bytes."),
}
CHANGED_EXAMPLE = {"transposed": "x = tk.tensor([[9, 8, 7], [6, 5, 4]])  # my own numbers\ny = x.t()"}

FLIPS_RIGHT = {
    "predict_strides": "predict_strides = (1, 4)",
    "flipped_strides": "def flipped_strides(shape):\n"
    "    return [int(np.prod(shape[axis + 1 :])) for axis in range(len(shape))][::-1]",
    "flip": "def flip(x):\n    return x.permute(1, 0)",
    "halve": "def halve(values):\n    if not values.size:\n        raise ValueError\n    return values / 2",
    "why_no_copy": "The storage is shared.",
}
FLIPS_WRONG = {
    "predict_strides": "predict_strides = (4, 1)",
    "flipped_strides": FLIPS_RIGHT["flipped_strides"].removesuffix("[::-1]"),
    "flip": "def flip(x):\n    return x.t().contiguous()",
    "halve": "def halve(values):\n    return np.array([value / 2 for value in values])",
    "why_no_copy": "Copies are slow.",
}


def type_in(path, answers, own_cells=None):
    notebook = nbformat.read(path, as_version=4)
    assert answers.keys() <= {cell.id for cell in notebook.cells}
    cells = []
    for cell in notebook.cells:
        if cell.id in (own_cells or {}):
            kind, source = own_cells[cell.id]
            new_cell = nbformat.v4.new_code_cell if kind == "code" else nbformat.v4.new_markdown_cell
            cells.append(new_cell(source, id=f"own-{len(cells)}"))
        cell.source = answers.get(cell.id, cell.source)
        cells.append(cell)
    notebook.cells = cells
    nbformat.write(notebook, path)
