"""The error that a user can mend, and that is therefore shown as one line instead of a traceback."""

from tensorkata_course.language import _


class UserError(ValueError):
    def _render_traceback_(self) -> list[str]:
        """IPython shows this in place of the traceback."""
        return [str(self)]


def require_format(found: object, supported: int, what: object) -> None:
    """Refuse what a later release stored, rather than misread it and write it back."""
    if type(found) is not int or found > supported:
        raise UserError(_("{what} was saved by a newer tensorkata. Update tensorkata to open it.").format(what=what))
