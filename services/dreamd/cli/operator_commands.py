"""The commands for whoever operates the service."""

import typer

app = typer.Typer()
