"""PyTorch in the place of `tk`. It has no scan of TensorFlow's kind, so a second, independent one is written here."""

from types import SimpleNamespace

from support.peers import needs


def torch_as_tk():
    torch = needs("torch")
    return SimpleNamespace(**vars(torch))
