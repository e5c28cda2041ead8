"""The commands that work on a folder of memory files."""

import typer

app = typer.Typer()
