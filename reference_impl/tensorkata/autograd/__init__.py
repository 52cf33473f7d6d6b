"""Automatic differentiation, under the names that `torch.autograd` uses."""

from ..backward import backward
from .finite_differences import GradcheckError, gradcheck
from .function import Function
from .gradients import grad

__all__ = ["Function", "GradcheckError", "backward", "grad", "gradcheck"]
