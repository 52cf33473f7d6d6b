"""Where things were in release 0.1.0. Its pickles and its notebooks look for them there."""

import sys

from ..autograd import backward, finite_differences, function, grad_mode, gradients
from ..ops import arithmetic, comparisons, conversions, expanding, joining, matrices, reductions, sampling

_OPS = arithmetic, comparisons, conversions, expanding, joining, matrices, reductions, sampling
for module in (*_OPS, finite_differences, function, grad_mode, gradients):
    sys.modules[f"tensorkata.{module.__name__.rpartition('.')[2]}"] = module
vars(gradients).update(backward=backward)

# The notebooks say `tk.comparisons??`, `tk.expanding??` and `tk.reductions??`.
vars(sys.modules["tensorkata"]).update(comparisons=comparisons, expanding=expanding, reductions=reductions)

# New pickles use the old names too, so there is only ever one set of names to keep.
conversions.rebuild.__module__ = "tensorkata.conversions"
reductions.Extremes.__module__ = "tensorkata.reductions"
