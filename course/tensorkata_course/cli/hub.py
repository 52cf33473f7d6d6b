"""Commands for a class on JupyterHub."""

import typer


def register(app: typer.Typer, teach: typer.Typer) -> None:
    pass
