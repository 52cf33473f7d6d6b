"""Lesson 12: a library assembled from the learner's own functions, and a network trained on it."""

from tensorkata_course.capstone.assembly import assemble
from tensorkata_course.capstone.diagnosis import BrokenPart
from tensorkata_course.capstone.network import to_digits
from tensorkata_course.capstone.tensors import scan, tensor
from tensorkata_course.capstone.training import train

__all__ = ["BrokenPart", "assemble", "scan", "tensor", "to_digits", "train"]
