"""`--help` for every command. Typer's own is in English, and cuts off Japanese, which has no spaces to wrap at."""

import re
from collections.abc import Iterator
from typing import Any, get_args, get_type_hints

from tensorkata_course.language import _

KATAKANA, WIDE = "ァ-ヶー", "\u3000-\u9fff\uff00-\uffef"
# A line may end between any two Japanese letters, but not inside a loanword, or where it would strand punctuation.
UNBREAKABLE = re.compile(rf"\s*[（「『]*(?:[{KATAKANA}]+|[{WIDE}]|[^\s{WIDE}]+)[、。，：；！？）」』ゃゅょっ々]*")
PANEL_MARGINS, GAP = 4, 2


def print_help(ctx: Any, _formatter: Any) -> None:
    from rich.console import Console

    console, command = Console(markup=False, highlight=False), ctx.command
    for paragraph in (usage(ctx), *(command.help or "").split("\n\n")):
        console.print(*wrap(paragraph, console.width), "", sep="\n", soft_wrap=True)
    options = [(_with_value(option), option.help) for option in _parameters(command, "option")]
    arguments = [(label(argument), help_of(command, argument)) for argument in _parameters(command, "argument")]
    panels = {
        _("Arguments"): arguments,
        _("Options"): [*options, ("--help", _("Show this message and exit."))],
        _("Commands"): [(name, (below.help or "").partition("\n\n")[0]) for name, below in listed(command).items()],
    }
    for title, rows in panels.items():
        if rows:
            console.print(_panel(title, rows, console.width - PANEL_MARGINS))


def usage(ctx: Any) -> str:
    arguments = ["COMMAND"] if listed(ctx.command) else map(label, _parameters(ctx.command, "argument"))
    return " ".join([_("Usage:"), ctx.command_path, "[OPTIONS]", *arguments])


def listed(command: Any) -> dict[str, Any]:
    return {name: below for name, below in getattr(command, "commands", {}).items() if not below.hidden}


def label(parameter: Any) -> str:
    if parameter.param_type_name == "option":
        return str(parameter.opts[0])
    name = parameter.name.upper() if parameter.required else f"[{parameter.name.upper()}]"
    return str(parameter.metavar or name + ("..." if parameter.nargs == -1 else ""))


def declared(command: Any, parameter: Any) -> tuple[Any, Any]:
    """Its type, and its `typer.Option` or `typer.Argument`. What the parameter keeps of them varies with Typer."""
    hint = get_type_hints(command.callback, include_extras=True).get(parameter.name)
    return get_args(hint)[:2] if hasattr(hint, "__metadata__") else (hint, None)


def help_of(command: Any, parameter: Any) -> str | None:
    """An older Typer loses an argument's help when Click is much newer."""
    return parameter.help or getattr(declared(command, parameter)[1], "help", None)


def wrap(text: str, width: int) -> Iterator[str]:
    from rich.cells import cell_len, chop_cells

    line = ""
    for piece in UNBREAKABLE.findall(" ".join(text.split())):
        if cell_len(line + piece) <= width:
            line += piece
            continue
        if line:
            yield line
        *whole, line = chop_cells(piece.lstrip(), max(width, 2))
        yield from whole
    yield line


def _parameters(command: Any, kind: str) -> list[Any]:
    return [parameter for parameter in command.params if parameter.param_type_name == kind and not parameter.hidden]


def _with_value(option: Any) -> str:
    flags = ", ".join([*option.opts, *option.secondary_opts])
    return flags if option.is_flag else f"{flags} {option.metavar or option.name.upper()}"


def _panel(title: str, rows: list[tuple[str, str | None]], width: int) -> Any:
    """A name that would leave little room for its help gets a line to itself."""
    from rich.panel import Panel
    from rich.text import Text

    indent = GAP + max((len(name) for name, _help in rows if len(name) <= width / 3), default=0)
    lines = []
    for name, text in rows:
        beside = name
        if len(name) + GAP > indent:
            lines += [Text(part, "bold cyan") for part in wrap(name, width)]
            beside = ""
        for part in wrap(text or "", width - indent):
            lines.append(Text.assemble((beside.ljust(indent), "bold cyan"), part))
            beside = ""
    return Panel(Text("\n").join(lines), title=title, title_align="left", border_style="dim")
