"""An option that takes several words, which Typer does not offer."""

from typing import Any

from typer.core import TyperCommand


class SeveralLessons(TyperCommand):
    """Lets one `--lessons` take every value up to the next option."""

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        spread: list[str] = []
        option = ""
        for argument in args:
            if argument.startswith("-"):
                option = argument.partition("=")[0]
            elif option == "--lessons" and spread[-1] != option:
                spread.append(option)
            spread.append(argument)
        return super().parse_args(ctx, spread)
