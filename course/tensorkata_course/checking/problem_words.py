"""What kind of failure a call ended in, in one sentence."""

from tensorkata_course.language import _


def problem_text(problem: str) -> str:
    return {
        "value": _("Here is a small case that it gets wrong."),
        "shape": _("The result has the wrong shape. Broadcasting can hide that from `==`, so compare the shapes."),
        "nesting": _("The result is nested to the wrong depth: a number stands for a list, or a list for a number."),
        "float": _("The values are right, but some are floats and must be integers. `/` gives a float; `//` does not."),
        "type": _("The result is not the kind of value that the task asks for."),
        "none": _(
            "Your function returned `None`. Is a `return` missing? Methods such as `sort` and `append` give `None` too."
        ),
        "printed": _(
            "Your function returned `None`. "
            "If it prints its result: `print` only shows a value; `return` hands it over."
        ),
        "raised": _("Your code raised an exception on a valid input."),
        "not_refused": _("This input has no valid result, so your function must refuse it with `raise ValueError`."),
        "wrong_error": _(
            "This input must be refused on purpose, with `raise ValueError`. Yours raised something else."
        ),
        "changed": _("Your function changed its argument, which belongs to the caller. Work on a copy."),
        "endless": _(
            "Your code did not finish, so it was stopped. Look for a loop that never ends, or is far too long."
        ),
        "too_slow": _("Your code took far more steps than the task allows, so it was stopped."),
        "forbidden": _("Your code hands the work to something that this task asks you to build yourself."),
        "loops": _("This task asks for no Python loop. That includes comprehensions, `map` and `np.vectorize`."),
        "recursion": _("This task asks for no recursion, but a function of yours calls itself."),
        "not_callable": _("The check needs the function or class that the task asks for, without parentheses."),
        "cell_failed": _("The cell with your answer failed, so there was nothing to check."),
        "crashed": _("Your code ended the Python process."),
        "memory": _("Your code used more memory than is allowed, so it was stopped."),
    }[problem]
