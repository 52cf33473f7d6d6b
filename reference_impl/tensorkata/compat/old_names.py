"""Where things were in release 0.1.0. Its pickles and its notebooks look for them there."""

import sys
from types import ModuleType

from .. import graph
from ..autograd import backward, gradients
from ..ops import arithmetic, comparisons, conversions, elementwise, expanding, reductions
from . import functions, printing

vars(arithmetic).update(power=arithmetic.pow, maximum=comparisons.maximum, minimum=comparisons.minimum)
vars(gradients).update(backward=backward, requires_grad_=graph.requires_grad_, retain_grad=graph.retain_grad)
vars(elementwise).update(absolute=elementwise.abs)
vars(reductions).update(total=reductions.sum, largest=reductions.max, smallest=reductions.min)
vars(reductions).update(any_true=reductions.any, all_true=reductions.all)
sys.modules["tensorkata.printing"] = printing

for name, module in list(sys.modules.items()):
    if name.startswith(("tensorkata.ops.", "tensorkata.autograd.")):
        sys.modules["tensorkata." + name.split(".")[2]] = module

# `tk.add` was `arithmetic.add` itself. Now it stands in front of that function, and an old pickle must find the front.
_FRONTS = "add sub mul div pow power maximum minimum where equal allclose cat stack matmul"
for name in ("arithmetic", "comparisons", "joining", "matrices"):
    members = vars(sys.modules[f"tensorkata.{name}"])
    old = sys.modules[f"tensorkata.{name}"] = ModuleType(f"tensorkata.{name}")
    vars(old).update(members)
    for front in _FRONTS.split():
        if front in members:
            setattr(old, front, getattr(functions, members[front].__name__))

# The notebooks say `tk.comparisons??`, `tk.expanding??` and `tk.reductions??`.
vars(sys.modules["tensorkata"]).update(comparisons=comparisons, expanding=expanding, reductions=reductions)

# Pickled data keeps to the old names, so that there is only one set of them.
conversions.rebuild.__module__ = "tensorkata.conversions"
reductions.Extremes.__module__ = "tensorkata.reductions"
