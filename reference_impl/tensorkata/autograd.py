"""Automatic differentiation, under the names that `torch.autograd` uses."""

from .finite_differences import GradcheckError, gradcheck
from .function import Function
from .gradients import backward, grad

__all__ = ["Function", "GradcheckError", "backward", "grad", "gradcheck"]
