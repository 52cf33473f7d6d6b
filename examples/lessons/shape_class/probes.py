import tensorkata as tk


class Shape:
    """What the steps rely on. It is handed out, so it leaves the work to `tk`, which the steps may not use."""

    def __init__(self, sizes):
        self.sizes = sizes

    def numel(self):
        return tk.zeros(self.sizes).numel()
