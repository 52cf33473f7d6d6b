"""On which inputs an answer fails, in words."""

from tensorkata_course.language import _, ngettext
from tensorkata_grader import Finding


def region_text(finding: Finding) -> str:
    values = finding.values
    first, *others = (_condition(*condition) for condition in values["conditions"])
    joints = {"and": _("{first} and {second}"), "or": _("{first} or {second}")}
    condition = joints[values["joint"]].format(first=first, second=others[0]) if others else first
    claim = {
        # Translators: {condition} is code, such as `len(shape) > 2`, or one of the clauses with {a} and {b}, or two.
        "exactly": _("Of the cases tried, it fails exactly when {condition}."),
        "whenever": _("Of the cases tried, it fails whenever {condition}, and on some others."),
        "only": _("Of the cases tried, it fails only when {condition}, though not always then."),
    }[finding.form].format(condition=condition)
    if not values["fresh"]:
        return claim
    more = ngettext(
        "That held on {count} further case too.", "That held on {count} further cases too.", values["fresh"]
    )
    return _("{sentence} {next_sentence}").format(sentence=claim, next_sentence=more.format(count=values["fresh"]))


def _condition(form: str, term: str, other: str, holds: bool) -> str:
    """Each property is worded as it holds, and as it does not."""
    wordings = {
        "code": ("{a}", ""),
        "empty": (_("{a} is empty"), _("{a} is not empty")),
        "none": (_("{a} is `None`"), _("{a} is not `None`")),
        "true": (_("{a} is `True`"), _("{a} is `False`")),
        "type": (_("{a} is a {b}"), _("{a} is not a {b}")),
        "contiguous": (_("{a} is contiguous"), _("{a} is not contiguous")),
        "nan": (_("{a} contains `nan`"), _("{a} contains no `nan`")),
        "holds": (_("{a} contains {b}"), _("{a} does not contain {b}")),
        "member": (_("{a} occurs in {b}"), _("{a} does not occur in {b}")),
        "member_twice": (_("{a} occurs more than once in {b}"), _("{a} occurs at most once in {b}")),
        "repeats": (_("a value occurs more than once in {a}"), _("all values in {a} differ")),
        "repeats_thrice": (_("a value occurs three times or more in {a}"), _("no value occurs more than twice in {a}")),
        "negative": (_("{a} contains a negative number"), _("{a} contains no negative number")),
        "above_all": (_("{a} is greater than everything in {b}"), _("something in {b} is at least {a}")),
        "below_all": (_("{a} is less than everything in {b}"), _("something in {b} is at most {a}")),
        "ascending": (_("{a} is in ascending order"), _("{a} is not in ascending order")),
        "descending": (_("{a} is in descending order"), _("{a} is not in descending order")),
        "equal": (_("{a} and {b} have the same elements in order"), _("{a} and {b} differ")),
        "nested": (_("{a} is nested"), _("{a} is not nested")),
        "deeply_nested": (_("{a} has three levels or more"), _("{a} has at most two levels")),
        "ragged": (_("the items of {a} differ in length"), _("the items of {a} have one length")),
        "holds_empty": (_("something inside {a} is empty"), _("nothing inside {a} is empty")),
        "involves": (_("{a} is or contains a {b}"), _("{a} neither is nor contains a {b}")),
        "unsorted_keys": (
            _("{a} has dictionary keys out of sorted order"),
            _("{a} has no dictionary keys out of sorted order"),
        ),
        "shared": (
            _("something in the graph of {a} is used more than once"),
            _("nothing in the graph of {a} is used more than once"),
        ),
        "listed_twice": (
            _("a node in the graph of {a} lists one input twice"),
            _("no node in the graph of {a} lists an input twice"),
        ),
    }
    return wordings[form][not holds].format(a=f"`{term}`", b=f"`{other}`")
