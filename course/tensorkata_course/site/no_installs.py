"""An IPython extension for the browser, where nothing can be installed. Each way of trying is told so."""

from importlib import import_module
from typing import Any, NoReturn

from tensorkata_course.errors import UserError
from tensorkata_course.language import _


def load_ipython_extension(shell: Any) -> None:
    piplite: Any = import_module("piplite")  # JupyterLite turns `%pip install` into a call of this
    install, run_command = piplite.install, shell.system

    async def install_what_is_here(*arguments: Any, **options: Any) -> None:
        try:
            await install(*arguments, **options)
        except ValueError:
            _refuse()

    piplite.install = install_what_is_here
    shell.system = lambda command: _refuse() if "install" in command.split() else run_command(command)
    for name in ("pip", "conda", "mamba", "uv"):
        shell.register_magic_function(lambda _line: _refuse(), "line", name)


def _refuse() -> NoReturn:
    message = _(
        "Nothing can be installed in the browser. NumPy and the standard library are here, and the lessons need no "
        "more. For other packages, download this notebook and run it on your own computer."
    )
    raise UserError(message) from None
