"""PyTorch in the place of `tk`. It has no scan of TensorFlow's kind, so a second, independent one is written here."""

from types import SimpleNamespace

from support.peers import needs


def torch_as_tk():
    torch = needs("torch")
    structures = SimpleNamespace(flatten=flatten, unflatten=unflatten)
    scans = {"scan": scan, "scan_list": scan_list, "associative_scan": associative_scan, "structures": structures}
    return SimpleNamespace(**vars(torch) | scans)


def mapped(fn, first, *others):
    """`tf.nest.map_structure`, for structures that are known to be nested alike."""
    if isinstance(first, dict):
        return {key: mapped(fn, *(each[key] for each in (first, *others))) for key in sorted(first)}
    if isinstance(first, tuple | list):
        return type(first)(mapped(fn, *parts) for parts in zip(first, *others, strict=True))
    return fn(first, *others)


def flatten(structure):
    leaves = []
    mapped(leaves.append, structure)
    return leaves


def unflatten(structure, leaves):
    remaining = list(leaves)
    return mapped(lambda _leaf: remaining.pop(0), structure)


def scan_list(fn, elems, initializer=None, reverse=False):
    outputs, carry = [None] * len(elems), initializer
    for at in sorted(range(len(elems)), reverse=reverse):
        outputs[at] = carry = elems[at] if carry is None else fn(carry, elems[at])
    return outputs


def scan(fn, elems, initializer=None, reverse=False):
    torch = needs("torch")

    def shapes(structure):
        return mapped(lambda leaf: str(leaf.shape), structure)

    def step(carry, x):
        try:
            result = mapped(torch.as_tensor, fn(carry, x))
        except TypeError as error:
            if torch.is_tensor(carry):
                raise
            # TensorFlow adds a tensor to a tuple and then refuses the result. PyTorch refuses the addition itself.
            raise ValueError("The step takes a structure for one tensor.") from error
        if shapes(result) != shapes(carry):
            raise ValueError("The carry has changed its structure or a shape.")
        return result

    slices = [mapped(lambda leaf, at=at: leaf[at], elems) for at in range(len(flatten(elems)[0]))]
    start = None if initializer is None else mapped(torch.as_tensor, initializer)
    return mapped(lambda *leaves: torch.stack(leaves), *scan_list(step, slices, start, reverse))


def associative_scan(fn, elems):
    """Step by step, which is the same as in rounds if `fn` is associative."""
    return scan(fn, elems)
