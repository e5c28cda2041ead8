"""Showing users' text so that it cannot steer the terminal."""

import re
from collections.abc import Sequence
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from rich.console import Console

# Control characters, line separators, overrides of the writing direction, and lone surrogates.
UNSAFE = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")
_NAMED_AT_MOST = 20


def safe(text: object) -> str:
    """One line, in which each such character is spelt out, as in `\\x1b`."""
    return UNSAFE.sub(lambda found: ascii(found[0])[1:-1], str(text))


def safe_lines(text: str) -> list[str]:
    lines = re.split(r"\r?\n", text)
    return [safe(line.expandtabs(4)) for line in (lines if lines[-1] else lines[:-1])]


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def console(*, stderr: bool = False) -> "Console":
    """Reads no markup and breaks no lines. Colour comes from `style=`; text must have passed `safe`."""
    from rich.console import Console

    return Console(stderr=stderr, markup=False, emoji=False, highlight=False, soft_wrap=True)


def print_some(warnings: Sequence[str]) -> None:
    screen = console(stderr=True)
    for warning in warnings[:_NAMED_AT_MOST]:
        screen.print(safe(warning), style="yellow")
    if len(warnings) > _NAMED_AT_MOST:
        screen.print(f"and {len(warnings) - _NAMED_AT_MOST:,} more, which --json lists", style="yellow")
