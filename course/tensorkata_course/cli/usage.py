"""Run a tree of commands with our help, and with usage errors in the user's language.

Typer words its errors in English, and differently from version to version, so ours are made from their fields.
"""

import sys
from difflib import get_close_matches
from importlib import import_module
from typing import Any, NoReturn, get_args

import typer
from typer.main import get_command

from tensorkata_course.cli.help import declared, label, listed, print_help, usage
from tensorkata_course.errors import UserError
from tensorkata_course.language import _
from tensorkata_course.sources.catalogue import suggestion

# Older versions of Typer raise Click's errors, and newer ones those of a private copy of Click.
errors = import_module(typer.BadParameter.__module__)


def run(app: typer.Typer, name: str) -> int:
    """Returns the exit code."""
    command = get_command(app)
    _adopt(command)
    try:
        return int(command.main(prog_name=name, standalone_mode=False) or 0)
    except typer.Abort:
        print(_("Aborted."), file=sys.stderr)
        return 1
    except errors.UsageError as error:
        if type(error).__name__ == "NoArgsIsHelpError":  # making it has printed the help
            return int(error.exit_code)
        _refuse(error.ctx, _describe(error))


def _adopt(command: Any) -> None:
    """Done to the finished tree, so that no command has to ask for it."""
    parse, resolve = command.parse_args, getattr(command, "resolve_command", None)

    def parse_args(ctx: Any, args: list[str]) -> Any:
        takes_more, ctx.allow_extra_args = ctx.allow_extra_args, True  # Typer's error does not keep the extra ones
        try:
            extra = parse(ctx, args)
        except errors.UsageError as error:
            error.ctx = error.ctx or ctx
            raise
        for parameter in command.params:  # Typer 0.16 lets a missing one through when Click is much newer
            if parameter.required and ctx.params.get(parameter.name) in (None, ()):
                raise errors.MissingParameter(ctx=ctx, param=parameter)
        if extra and not takes_more:
            message = _("Too many arguments: {extra}. Put quotes around a value that has spaces.")
            _refuse(ctx, message.format(extra=", ".join(map(repr, extra))))
        return extra

    def resolve_command(ctx: Any, args: list[str]) -> Any:
        if resolve is None or args[0] not in command.commands:
            message = _("There is no command {name}.").format(name=repr(args[0]))
            _refuse(ctx, message + suggestion(args[0], listed(command)))
        return resolve(ctx, args)

    command.format_help, command.parse_args, command.resolve_command = print_help, parse_args, resolve_command
    for below in getattr(command, "commands", {}).values():
        _adopt(below)


def _refuse(ctx: Any, message: str) -> NoReturn:
    advice = _("For help, run: {command}").format(command=f"{ctx.command_path} --help")
    raise UserError("\n".join([message, usage(ctx), advice]))


def _describe(error: Any) -> str:
    command = error.ctx.command
    options = {flag: option for option in command.params for flag in (*option.opts, *option.secondary_opts)}
    if isinstance(error, errors.NoSuchOption):
        known = [flag for flag in (*options, "--help") if flag.startswith("--")]
        message = _("There is no option {name}.").format(name=repr(error.option_name))
        return message + _option_suggestion(error.option_name, known)
    if isinstance(error, errors.BadOptionUsage):
        is_flag = error.option_name not in options or options[error.option_name].is_flag
        message = _("The option {name} takes no value.") if is_flag else _("The option {name} needs a value.")
        return message.format(name=error.option_name)
    if isinstance(error, errors.MissingParameter) and error.param:
        is_option = error.param.param_type_name == "option"
        message = _("The option {name} is missing.") if is_option else _("The argument {name} is missing.")
        return message.format(name=label(error.param))
    if isinstance(error, errors.BadParameter) and error.param:
        return _bad_value(error)
    return _("Name a command.") if listed(command) else str(error.message)


def _option_suggestion(typed: str, known: list[str]) -> str:
    """The dashes alone make any two short options look alike."""
    close = get_close_matches(typed.lstrip("-"), [flag.lstrip("-") for flag in known], n=1)
    return suggestion(f"--{close[0]}", known) if close else ""


def _bad_value(error: Any) -> str:
    name = label(error.param)
    kind, details = declared(error.ctx.command, error.param)
    if int in (kind, *get_args(kind)):
        least, most = getattr(details, "min", None), getattr(details, "max", None)
        message = {
            (False, False): _("{name} must be a whole number."),
            (True, False): _("{name} must be a whole number, {least} or more."),
            (False, True): _("{name} must be a whole number, {most} or less."),
            (True, True): _("{name} must be a whole number from {least} to {most}."),
        }[least is not None, most is not None]
        return message.format(name=name, least=least, most=most)
    if error.message.endswith("is not readable."):
        return _("You have no permission to read the file or folder given as {name}.").format(name=name)
    return _("The value of {name} cannot be used: {cause}").format(name=name, cause=error.message)
