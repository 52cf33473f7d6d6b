"""Describe every command: its flags by each spelling, and its arguments by position, as their names are never typed."""

from pathlib import Path

from typer.main import get_command

from promises.user import tensorkata
from tensorkata_course.cli import app


def commands():
    return dict(_walk("tensorkata", get_command(app)))


def _walk(name, command):
    found = {}
    arguments = [parameter for parameter in command.params if parameter.param_type_name == "argument"]
    for number, argument in enumerate(arguments, 1):
        found[f"argument {number}"] = _describe(argument)
    for option in command.params:
        if option.param_type_name == "option":
            for flag in option.opts + option.secondary_opts:
                found[flag] = _describe(option) | {"takes a value": not option.is_flag}
    if command.context_settings.get("ignore_unknown_options"):
        found["other options"] = {"optional": True}
    yield name, found
    for word, subcommand in getattr(command, "commands", {}).items():
        yield from _walk(f"{name} {word}", subcommand)


def _describe(parameter):
    found = {"optional": not parameter.required}
    if not parameter.required:
        found["default"] = str(parameter.default) if isinstance(parameter.default, Path) else parameter.default
    if parameter.multiple or parameter.nargs == -1:
        found["several"] = True
    return found


def exit_codes_of_slips(empty_folder):
    """The codes for work that passes or fails are recorded with that work."""
    (empty_folder / "damaged.ipynb").write_text("{", encoding="utf-8")
    slips = ["check absent.ipynb", "check damaged.ipynb", "check --no-such-flag", "progress --dir .", "teach grade"]
    return {slip: tensorkata(empty_folder, *slip.split()).code for slip in slips}
