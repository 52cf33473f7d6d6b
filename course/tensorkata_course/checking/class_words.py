"""What is known of the exceptions that come of writing a class, or one step of it."""

import re

from tensorkata_course.language import _
from tensorkata_course.sources.lesson import Lesson

NO_ATTRIBUTE = re.compile(r"AttributeError: '(\w+)' object has no attribute '(\w+)'")
NO_ARGUMENTS = re.compile(r"TypeError: (\w+)\(\) takes no arguments")
TOO_MANY = re.compile(r"TypeError: (\w+)\.(\w+)\(\) takes (\d+) positional arguments? but (\d+) (?:was|were) given")
OPERATORS = {"+": "add", "-": "sub", "*": "mul", "/": "truediv", "@": "matmul"}
# Python does not name a special method that it fails to find. `{}` is the name of the class.
WORDS_FOR_MISSING = {
    "__init__": r"{}\(\) takes no arguments",
    "__getitem__": "'{}' object is not subscriptable",
    "__setitem__": "'{}' object does not support item assignment",
    "__len__": "object of type '{}' has no len",
    "__neg__": "bad operand type for unary -: '{}'",
    **{f"__{name}__": rf"for {re.escape(sign)}=?: '{{}}' and" for sign, name in OPERATORS.items()},
    **{f"__r{name}__": rf"for {re.escape(sign)}=?: '(int|float)' and '{{}}'" for sign, name in OPERATORS.items()},
}


def class_note(error: str, lesson: Lesson, exercise: str) -> str | None:
    """`error` is the exception's name and message. A class may be called `Tensor`, and is not the library's."""
    trial = lesson.key(exercise).trial
    if not any(case.observed for case in trial.cases):
        return None
    found = TOO_MANY.match(error)
    lacks_self = found and found[1] == exercise and int(found[4]) == int(found[3]) + 1
    if lacks_self or error.startswith("NameError: name 'self' is not defined"):
        return _(
            "Python passes the instance to a method as one more argument, before the others. "
            "Is `self` the first parameter in the `def` line?"
        )
    if method := _missing_method(error, trial.part_of, trial.methods):
        return _(
            "Python finds no method `{name}` in your class to take this call. "
            "Check its spelling, with every underscore, and that its `def` is indented under the `class` line."
        ).format(name=method)
    found = NO_ATTRIBUTE.match(error) or NO_ARGUMENTS.match(error)
    if not (found and trial.part_of):
        return None
    if found[1] in lesson.exercise_ids and lesson.key(found[1]).trial.part_of == trial.part_of:
        text = _("`{step}` is only one step, without the methods of the others. Make an instance with `{whole}(...)`.")
        return text.format(step=found[1], whole=trial.part_of)
    if found[1] == trial.part_of and found.re is NO_ATTRIBUTE:
        return _(
            "Nothing gives the class `{name}` here. A step is tried with its own methods and with those that the "
            "other steps' tasks name, but not with helpers that you added to other steps. "
            "An attribute exists once it is assigned to `self`."
        ).format(name=found[2])
    return None


def _missing_method(error: str, whole: str | None, methods: tuple[str, ...]) -> str | None:
    """One that the step was to define."""
    for name in methods:
        words = WORDS_FOR_MISSING.get(name, f"'{{}}' object has no attribute '{name}'")
        if re.search(words.format(whole), error):
            return name
    return None
