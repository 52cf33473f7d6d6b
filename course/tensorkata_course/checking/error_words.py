"""What is known of an exception that an answer raised."""

import re

import numpy as np

from tensorkata.compat.left_out import NO_DEVICES, pytorch_names
from tensorkata_course.card import CardPart, Prose, Sentence
from tensorkata_course.language import _

NO_ATTRIBUTE = re.compile(r"(?:module )?'([\w.]+)' (?:object )?has no attribute '(\w+)'")
NO_NAME = re.compile(r"name '(\w+)' is not defined")
UNSET = re.compile(r"cannot access (?:local|free) variable '(\w+)'")


def error_notes(error: str, message: str) -> list[CardPart]:
    if note := _about_a_name(error, message):
        return [Sentence(note)]
    if error == "RecursionError":
        return [
            Sentence(
                _("Recursion ends only if some input returns without another call, and each call comes nearer to it.")
            )
        ]
    if error in ("AttributeError", "NameError"):  # the table would take any `None` for the end of a chain
        return []
    # The table of errors takes longer to build than a check takes.
    from tensorkata_course.explaining.known_errors import recognise

    found = recognise(f"{error}: {message}")
    return [Prose(found.error.cause)] if found else []


def _about_a_name(error: str, message: str) -> str | None:
    if NO_DEVICES in message:
        return _("In PyTorch you may need to name a device. `tk` has none, so leave the device out.")
    if error == "AttributeError" and (found := NO_ATTRIBUTE.search(message)):
        return _about_an_attribute(*found.groups())
    if error == "NameError" and (found := NO_NAME.search(message)):
        if found[1] == "torch":
            return _("The lessons use `tk` where PyTorch code has `torch`.")
        text = _("Nothing is called `{name}` there. Check its spelling, and that the cell which defines it has run.")
        return text.format(name=found[1])
    if found := UNSET.search(message):
        return _(
            "`{name}` has no value there yet. "
            "A name that a function assigns to is its own, even if one outside is alike."
        ).format(name=found[1])
    if "MiniTensor" in message and re.search("ufunc|real number", message):
        return _(
            "NumPy and `math` cannot take this tensor, because they would compute outside its graph. "
            "Use its own methods and operators: `x.tanh()`, not `np.tanh(x)`."
        )
    return None


def _about_an_attribute(owner: str, name: str) -> str | None:
    is_method = f"Tensor.{name}" in pytorch_names()
    lacked = _("`{name}` is a PyTorch name that `tk` does not have. Build it from what the lessons have shown.")
    of_numpy = _("`{name}` is NumPy's name. `tk` follows PyTorch, which does not have it either.")
    if owner == "tensorkata":
        text = lacked if f"torch.{name}" in pytorch_names() else of_numpy if name in dir(np) else ""
    elif owner == "Tensor":
        text = lacked if is_method else of_numpy if name in dir(np.ndarray) else ""
    elif owner == "MiniTensor" and is_method:
        text = _("`{name}` is a PyTorch name that this lesson's small tensor does not have.")
    elif owner == "numpy.ndarray" and is_method:
        text = _("This value is a NumPy array, and `{name}` is a method of tensors.")
    else:
        text = ""
    return text.format(name=name) or None
