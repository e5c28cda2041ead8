"""Tables for people, and JSON for scripts."""

import json
import re
import sys
from collections.abc import AsyncIterator, Iterable, Mapping, Sequence
from datetime import UTC, datetime
from typing import Annotated, Any, TypeVar

import typer

from dreamd.cli.terminal import UNSAFE, console, safe

_Item = TypeVar("_Item")

JsonOption = Annotated[bool, typer.Option("--json", help="Print JSON, for scripts.")]
LimitOption = Annotated[int, typer.Option(min=0, metavar="N", help="Show at most this many; 0 shows all.")]

_COLOURS = {"completed": "green", "failed": "red", "running": "cyan", "canceled": "yellow"}


async def take(items: AsyncIterator[_Item], limit: int) -> list[_Item]:
    """The first `limit` items, or all for 0. Standard error says if there are more."""
    taken: list[_Item] = []
    async for item in items:
        if limit and len(taken) == limit:
            typer.echo(f"The list is cut at {limit:,}; --limit 0 shows all.", err=True)
            break
        taken.append(item)
    return taken


def print_json(value: object) -> None:
    text = json.dumps(
        value,
        indent=2,
        ensure_ascii=(sys.stdout.encoding or "utf-8").lower() != "utf-8",
        default=_plain,
    )
    typer.echo(UNSAFE.sub(_json_escape, text))


def _plain(value: Any) -> Any:
    if isinstance(value, datetime):
        return value.astimezone(UTC).isoformat().replace("+00:00", "Z")
    return value.model_dump(mode="json", warnings=False)


def _json_escape(found: re.Match[str]) -> str:
    return found[0] if found[0] == "\n" else f"\\u{ord(found[0]):04x}"


def print_table(headings: Sequence[str], rows: Iterable[Sequence[object]], *, empty: str) -> None:
    """No cell is cut or wrapped, so that an id can be copied. `empty` goes to standard error."""
    from rich.cells import cell_len
    from rich.text import Text

    table = [list(headings), *([shown(cell) for cell in row] for row in rows)]
    if len(table) == 1:
        typer.echo(empty, err=True)
        return
    widths = [max(map(cell_len, column)) for column in zip(*table, strict=True)]
    screen = console()
    for row in table:
        line = Text(style="bold" if row is table[0] else "")
        for heading, cell, width in zip(headings, row, widths, strict=True):
            line.append(cell, _COLOURS.get(cell) if heading == "STATUS" else None)
            line.append(" " * (width - cell_len(cell) + 2))
        line.rstrip()
        screen.print(line)


def print_fields(fields: Mapping[str, object]) -> None:
    """One thing, a field a line. Those that are None are left out."""
    width = max(map(len, fields))
    for name, value in fields.items():
        if value is not None:
            typer.echo(f"{name:{width}}  {shown(value)}")


def shown(value: object) -> str:
    """Times are local."""
    match value:
        case None | "":
            return "-"
        case bool():
            return "yes" if value else "no"
        case int():
            return f"{value:,}"
        case datetime():
            return f"{value.astimezone():%Y-%m-%d %H:%M:%S}"
    return safe(value)
