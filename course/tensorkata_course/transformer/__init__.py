"""Lesson 16: a tiny transformer, trained on the learner's own attention."""

from tensorkata_course.training.refusal import BrokenPart
from tensorkata_course.transformer.trained import compare
from tensorkata_course.transformer.training import train

__all__ = ["BrokenPart", "compare", "train"]
