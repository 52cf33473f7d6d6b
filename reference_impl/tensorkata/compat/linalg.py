"""`tk.linalg`: of all that PyTorch has under this name, only its other spellings of `norm`."""

from __future__ import annotations

from typing import TYPE_CHECKING

from ..dtypes import DType
from ..ops import statistics
from .arguments import Sizes, integers, require_tensors
from .keywords import takes_axis
from .left_out import attributes_of

if TYPE_CHECKING:
    from ..core import Tensor
else:
    __getattr__ = attributes_of("tensorkata.linalg")


@takes_axis
def vector_norm(
    x: Tensor, ord: float = 2, dim: Sizes | None = None, keepdim: bool = False, *, dtype: DType | None = None
) -> Tensor:
    require_tensors("vector_norm", x=x)
    return statistics.norm(x, ord, dim, keepdim, dtype)


@takes_axis
def norm(
    x: Tensor,
    ord: float | str | None = None,
    dim: Sizes | None = None,
    keepdim: bool = False,
    *,
    dtype: DType | None = None,
) -> Tensor:
    """The norm of vectors. Of matrices, only the default: the norm of all their elements."""
    require_tensors("norm", x=x)
    rank = x.ndim if dim is None else len(integers((dim,)))
    if rank > 1 and ord not in (None, "fro"):
        raise RuntimeError(f"tensorkata leaves out the matrix norm ord={ord!r}. For that of vectors, give one dim.")
    return statistics.norm(x, ord, dim, keepdim, dtype)
