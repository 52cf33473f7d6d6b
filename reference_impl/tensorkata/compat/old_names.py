"""Where things were in release 0.1.0. Its pickles and its notebooks look for them there."""

import sys

from ..autograd import backward, gradients
from ..ops import arithmetic, comparisons, conversions, expanding, reductions

for name, module in list(sys.modules.items()):
    if name.startswith(("tensorkata.ops.", "tensorkata.autograd.")):
        sys.modules["tensorkata." + name.split(".")[2]] = module
vars(arithmetic).update(power=arithmetic.pow, maximum=comparisons.maximum, minimum=comparisons.minimum)
vars(gradients).update(backward=backward)

# The notebooks say `tk.comparisons??`, `tk.expanding??` and `tk.reductions??`.
vars(sys.modules["tensorkata"]).update(comparisons=comparisons, expanding=expanding, reductions=reductions)

# New pickles use the old names too, so there is only ever one set of names to keep.
conversions.rebuild.__module__ = "tensorkata.conversions"
reductions.Extremes.__module__ = "tensorkata.reductions"
