"""Automatic differentiation, under the names that `torch.autograd` uses."""

from typing import TYPE_CHECKING

from ..backward import backward
from ..compat.left_out import attributes_of
from .finite_differences import GradcheckError, gradcheck
from .function import Function
from .gradients import grad

__all__ = ["Function", "GradcheckError", "backward", "grad", "gradcheck"]

if not TYPE_CHECKING:  # or a type checker would accept any name
    __getattr__ = attributes_of(__name__)
