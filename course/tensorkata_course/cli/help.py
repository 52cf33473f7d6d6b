"""`--help` for learners. Typer's own has English headings, and cuts off Japanese, which has no spaces to wrap at."""

from collections.abc import Iterable
from typing import Any

from typer.core import TyperCommand, TyperGroup

from tensorkata_course.language import _


class LearnerCommand(TyperCommand):
    def format_help(self, ctx: Any, formatter: Any) -> None:
        arguments = [str(parameter.metavar) for parameter in self.params if parameter.param_type_name == "argument"]
        _print_overview(ctx, arguments)


class LearnerGroup(TyperGroup):
    def format_help(self, ctx: Any, formatter: Any) -> None:
        _print_overview(ctx, ["COMMAND"])
        _print_panel(_("Commands"), [(name, command.help or "") for name, command in self.commands.items()])


def _print_overview(ctx: Any, arguments: list[str]) -> None:
    from rich.console import Console

    usage = " ".join([_("Usage:"), ctx.command_path, "[OPTIONS]", *arguments])
    Console(markup=False, highlight=False).print(f"{usage}\n\n{ctx.command.help}\n")
    options = [
        (f"{parameter.opts[0]} {parameter.metavar or ''}", parameter.help)
        for parameter in ctx.command.params
        if parameter.param_type_name == "option"
    ]
    _print_panel(_("Options"), [*options, ("--help", _("Show this message and exit."))])


def _print_panel(title: str, rows: Iterable[tuple[str, str]]) -> None:
    from rich.console import Console
    from rich.panel import Panel
    from rich.table import Column, Table

    table = Table.grid(Column(style="bold cyan", no_wrap=True), Column(overflow="fold"), padding=(0, 2))
    for row in rows:
        table.add_row(*row)
    Console(markup=False, highlight=False).print(Panel(table, title=title, title_align="left", border_style="dim"))
