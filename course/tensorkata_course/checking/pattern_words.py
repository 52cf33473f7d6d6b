"""How an answer's results relate to the right ones, in words."""

from tensorkata_course.language import _
from tensorkata_grader import Finding


def pattern_text(finding: Finding) -> str:
    values = finding.values
    lead = {
        # Translators: {statement} is one of the lower-case clauses that follow. {value} and {part} are code.
        "all": _("In every case that fails, {statement}."),
        "returned": _("Wherever it returns a wrong result for a valid input, {statement}."),
        "most": _("In {count} of the {total} cases that fail, {statement}."),
        "part": _("Take {part} alone as the result. Wherever it is wrong, {statement}."),
    }[values["scope"]]
    statement = statements()[finding.form].format(value=f"`{values['value']}`")
    return lead.format(**values | {"statement": statement, "part": f"`{values.get('part')}`"})


def statements() -> dict[str, str]:
    return {
        "only_parts": _("the fault lies in {value} alone, and the rest of the result is right"),
        "none": _("the result is `None`"),
        "constant": _("the result is always {value}"),
        "says": _("it answers {value}, and it never errs the other way"),
        "argument": _("the result is the argument {value} as it came"),
        "kind": _("the result is a {value}, which is not the kind of value asked for"),
        "holds_kind": _("the result holds a {value} where a plain value should be"),
        "lazy": _("there is a {value} in place of the values. It yields them only on demand: collect them first"),
        "floats": _("the values are right, but floats stand where integers must"),
        "truth_values": _("the values are `True` and `False`, where the numbers 1 and 0 are asked for"),
        "numbers": _("the values are 1 and 0, where `True` and `False` are asked for"),
        "inexact": _("the values are very close, but not close enough"),
        "too_deep": _("the values are right and in order, but nested too deeply"),
        "too_shallow": _("the values are right and in order, but not nested deeply enough"),
        "regrouped": _("the values are right and in order, but grouped into another shape"),
        "transposed": _("the result is the right one transposed"),
        "axes_permuted": _("the result is the right one with its axes in another order"),
        "reversed": _("the result is the right one in reverse order"),
        "rows_reversed": _("each row is the right one in reverse order"),
        "reordered": _("the items are the right ones, in another order"),
        "misplaced": _("the values are the right ones, in the wrong places"),
        "only_last": _("the result is only the last item of the right one"),
        "only_first": _("the result is only the first item of the right one"),
        "extra_first": _("there is one item too many at the start, and the rest is right"),
        "extra_last": _("there is one item too many at the end, and the rest is right"),
        "lacks_first": _("the first item is missing, and the rest is right"),
        "lacks_last": _("the last item is missing, and the rest is right"),
        "ends_early": _("the result ends too early, with nothing wrong up to there"),
        "goes_on": _("the right items come first, and then more follow"),
        "late": _("the right items come one place too late"),
        "early": _("the right items come one place too early"),
        "first_wrong": _("only the first item is wrong"),
        "last_wrong": _("only the last item is wrong"),
        "first_right": _("the first value is right, and the fault comes later"),
        "last_right": _("the last value is right, and the fault comes before it"),
        "repeated": _("the right items are there, but some occur too often"),
        "lacks_repeats": _("the right items are there, but some occur too seldom"),
        "lacks_some": _("some items are missing, and the others are right and in order"),
        "has_extras": _("the right items are there, in order, among others that should not be"),
        "lacks_some_unordered": _("some items are missing, and none is there that should not be"),
        "has_extras_unordered": _("all the right items are there, and more besides"),
        "lacks_keys": _("some keys are missing"),
        "extra_keys": _("there are keys that should not be there"),
        "other_keys": _("the keys are not the ones asked for"),
        "single": _("the result is a single value, where several are asked for"),
        "more_axes": _("the number of axes, or levels of nesting, is too large by {value}"),
        "fewer_axes": _("the number of axes, or levels of nesting, is too small by {value}"),
        "deeper": _("the result has too many axes, or levels of nesting"),
        "shallower": _("the result has too few axes, or levels of nesting"),
        "axis_size": _("axis {value} has the wrong size, and the other axes the right ones"),
        "longer_by": _("the result is too long by {value}"),
        "shorter_by": _("the result is too short by {value}"),
        "longer": _("the result is too long"),
        "shorter": _("the result is too short"),
        "holds_none": _("`None` stands where a value should"),
        "not_finite": _("the wrong values are `nan` or infinite, and the finite ones are right"),
        "zeros": _("the wrong values are all 0"),
        "inverted": _("`True` and `False` have changed places"),
        "marks": _("each wrong element is {value}, never the other way round"),
        "negated": _("the sign is wrong, and nothing else"),
        "squared": _("each value is the square of the right one"),
        "rooted": _("each value is the square root of the right one"),
        "truncated": _("each value has lost its fractional part"),
        "too_large_by": _("each value is too large by {value}"),
        "too_small_by": _("each value is too small by {value}"),
        "times": _("each value is the right one times {value}"),
        "divided_by": _("each value is the right one divided by {value}"),
        "proportional": _("all values are off by a common factor, which differs from case to case"),
        "too_large": _("the wrong values are too large, never too small"),
        "too_small": _("the wrong values are too small, never too large"),
    }
