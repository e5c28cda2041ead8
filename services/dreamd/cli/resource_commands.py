"""The commands that manage what the service holds."""

import typer

app = typer.Typer()
