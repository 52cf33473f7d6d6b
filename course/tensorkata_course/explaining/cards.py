"""The parts that every explanation has, and the card for an error."""

from tensorkata_course.card import Card, CardPart, Label, Listing, Picture, Prose, Rows, Sentence, Tone
from tensorkata_course.explaining.diagnosis import Diagnosis
from tensorkata_course.explaining.fixes import Fix
from tensorkata_course.explaining.known_errors import last_error
from tensorkata_course.explaining.operation import Operation
from tensorkata_course.explorers.broadcast import alignment_drawing, common_shape
from tensorkata_course.explorers.values import clipped
from tensorkata_course.language import _, current_language
from tensorkata_course.sources.catalogue import built_in_lessons

LONGEST_QUOTE = 260
# For these, the table's advice is only how to find what the tried changes have already looked for.
ABOUT_SIZES = (
    "cannot-stretch",
    "does-not-fit",
    "element-count",
    "inner-sizes",
    "join-sizes",
    "mask-shape",
    "shapes-clash",
)


def lesson_card(tone: Tone, title: str, parts: list[CardPart], lesson: str, section: str) -> Card:
    language = current_language()
    pointer = _("The lesson on this is `{lesson}`: “{title}”").format(
        lesson=lesson, title=built_in_lessons()[lesson].title(language)
    )
    place = _("See its section “{section}”.").format(section=section_title(lesson, section))
    return Card(tone, title, [*parts, Prose(f"{pointer}\n\n{place}")], language)


def section_title(lesson: str, block: str) -> str:
    text = built_in_lessons()[lesson].text(block, current_language())
    return next(line.removeprefix("## ") for line in text.splitlines() if line.startswith("## "))


def fix_parts(fixes: list[Fix]) -> list[CardPart]:
    parts: list[CardPart] = []
    labels = {False: _("What to do (tried on stand-ins)"), True: _("Runs, but may change the meaning")}
    for changes_meaning, label in labels.items():
        chosen = [fix for fix in fixes if fix.changes_meaning == changes_meaning]
        parts += [Label(label)] if chosen else []
        for fix in chosen:
            result = _("`{code}` runs.") if fix.shape is None else _("`{code}` gives shape {shape}.")
            parts.append(Sentence(f"{result.format(code=fix.code, shape=fix.shape)} {fix.note}"))
    return parts


def earlier_fault(fixes: list[Fix]) -> Sentence:
    if fixes:
        return Sentence(_("If no change here is what you meant, the sizes went wrong earlier."))
    return Sentence(_("No change that was tried works, so the sizes probably went wrong earlier."))


def unknown_card(text: str) -> Card:
    about = _(
        "`explain` knows errors about shapes, views, broadcasting, products, joining, indexing, scans and gradients."
    )
    parts: list[CardPart] = [_quote(text), Prose(about)]
    return Card("not_attempted", _("This error is not one that the course covers"), parts, current_language())


def error_card(diagnosis: Diagnosis, *, with_message: bool = True) -> Card:
    facts, line, operation, fixes = diagnosis.facts, diagnosis.line, diagnosis.operation, diagnosis.fixes
    parts: list[CardPart] = [_quote(facts.traceback)] if with_message else []
    if line:
        parts += [Label(_("Your line {number}").format(number=line.number)), Listing(line.listing)]
    if operation and not (line and operation is line.operation):
        parts += _stand_in_parts(operation, diagnosis)
    parts += [Prose(facts.error.cause), *_alignment(diagnosis)]
    is_mended = any(not fix.changes_meaning for fix in fixes or ())
    is_earlier = not is_mended and _was_searched(diagnosis)
    if diagnosis.clues:
        parts += [Label(_("What the numbers say")), Sentence(" ".join(diagnosis.clues))]
    parts += fix_parts(fixes or [])
    if line and operation is line.inner and any("flatten(1)" in fix.code for fix in fixes or ()):
        parts.append(Prose(_("In an `nn.Sequential`, put `nn.Flatten()` before that layer.")))
    # A message alone does not show that the shapes themselves are the intended ones.
    if is_earlier or (is_mended and facts.error.id in ABOUT_SIZES and operation and not operation.is_live):
        parts.append(earlier_fault(fixes or []))
    elif not is_mended:
        parts.append(Prose(facts.error.advice, _("General advice (not tried on your code)")))
    taught_in = facts.message.taught_in or (facts.error.lesson, facts.error.section)
    return lesson_card("hint", _("What this error means"), parts, *taught_in)


def _was_searched(diagnosis: Diagnosis) -> bool:
    """Whether changes were tried to every operand, so that it means something if none works."""
    facts, operation = diagnosis.facts, diagnosis.operation
    if operation is None or diagnosis.fixes is None or facts.error.id not in ABOUT_SIZES:
        return False
    if not operation.is_live:
        return "mat1" not in facts.message.wording or bool(diagnosis.fixes)  # that message merges axes
    takes_one = operation.layer is not None or facts.error.id in ("cannot-stretch", "element-count")
    return len(operation.operands) >= 2 - takes_one and bool(facts.shapes or facts.numbers or diagnosis.clues)


def _quote(text: str) -> Rows:
    message = " ".join(last_error(text).split())
    if len(message) > LONGEST_QUOTE:  # Keras has the shapes at the end
        message = f"{message[: LONGEST_QUOTE // 2]} … {message[-LONGEST_QUOTE // 2 :]}"
    return Rows([(_("message"), message)])


def _stand_in_parts(operation: Operation, diagnosis: Diagnosis) -> list[CardPart]:
    """Says what the names in the fixes stand for, since they are not those of the user's line."""
    rows = [(operand.name, str(operation.shown(operand.shape))) for operand in operation.operands]
    if operation.layer is not None:
        rows.insert(0, ("that_layer", f"{type(operation.layer).__name__}({operation.layer.extra_repr()})"))
        return [
            Sentence(_("The error is in a layer inside that call. Here `its_input` is what reaches it.")),
            Rows(rows),
        ]
    if "count" in diagnosis.facts.numbers and "x" not in diagnosis.facts.shapes:  # its real shape is unknown
        return []
    if "joined" in diagnosis.facts.message.line:  # the axis is not among the facts
        return [Rows(rows)]
    said = _("The message gives these shapes, as if the code were `{code}`.").format(code=operation.code)
    if diagnosis.facts.error.id == "inner-sizes" and diagnosis.facts.library == "PyTorch":
        said += " " + _("On the left, PyTorch counts all the axes but the last as one.")
    return [Sentence(said), Rows(rows)]


def _alignment(diagnosis: Diagnosis) -> list[CardPart]:
    operation = diagnosis.operation
    if diagnosis.facts.error.id != "shapes-clash" or not operation or operation.unknown_size:
        return []
    shapes = {clipped(operand.name, 24): operand.shape for operand in operation.operands if operand.shape}
    if len(shapes) < 2 or common_shape(*shapes.values()) is not None:
        return []
    return [Picture(alignment_drawing(shapes).svg(_("The shapes, lined up from the right")))]
