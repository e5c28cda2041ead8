"""Streams the JSON values of a file: one for each line of JSONL, or for each item of a document's list."""

import io
import json
import re
from collections.abc import Iterator
from typing import IO, Any, NamedTuple

from dreamd.transcripts.transcript import Damage, TranscriptError

# Room for a row that carries an attachment in base64.
ROW_CHARS = 64 * 1024 * 1024
# A large file of something else is given up on after so many rows.
ROWS_TO_RECOGNISE = 1000
_CHUNK_CHARS = 64 * 1024
# A list, or an object that goes on past its first line.
_DOCUMENT = re.compile(r"\s*+(?:\[\s*+(?:[{\]]|$)|\{(?:[^\n]*[{\[,])?[ \t]*+\n)")
_BETWEEN_VALUES = re.compile(r"[\s,\ufeff]*+")
_UNDECODED = re.compile("[\udc80-\udcff]")
_NOT_UTF8 = "not UTF-8"
_TOO_DEEP = "nested too deeply"
_DECODER = json.JSONDecoder()


class Row(NamedTuple):
    line: int
    value: Any
    # Which of the file's outermost lists it stands in, counted from 1. Outside any, 0.
    list_number: int = 0


def read_rows(stream: IO[bytes], damage: Damage) -> Iterator[Row]:
    encoding = json.detect_encoding(stream.read(4))
    stream.seek(0)
    with io.TextIOWrapper(stream, encoding, errors="surrogateescape") as text:
        try:
            is_document = _DOCUMENT.match(text.read(_CHUNK_CHARS))
            text.seek(0)
            yield from _Document(text, damage).rows() if is_document else _lines(text, damage)
        except UnicodeError:
            raise TranscriptError(f"it starts as {encoding.upper()} text, but does not go on so") from None


def _too_long(line: int) -> TranscriptError:
    return TranscriptError(f"line {line} starts a row of more than {ROW_CHARS:,} characters")


def _lines(text: IO[str], damage: Damage) -> Iterator[Row]:
    give_up_at: int | None = damage.rows + ROWS_TO_RECOGNISE
    for number, line in enumerate(iter(lambda: text.readline(ROW_CHARS + 1), ""), 1):
        if damage.rows == give_up_at:
            return
        if len(line) > ROW_CHARS:
            raise _too_long(number)
        # Files that were joined together have a byte order mark in the middle.
        line = line.lstrip("\ufeff").strip()
        if not line:
            continue
        if not line.isascii() and _UNDECODED.search(line):
            damage.note(number, _NOT_UTF8)
            continue
        try:
            value = json.loads(line)
        except RecursionError:
            damage.note(number, _TOO_DEEP)
        except ValueError:
            damage.note(number, "not JSON")
        else:
            give_up_at = None
            yield Row(number, value)


class _Document:
    """Holds one item at a time, because an export can be a single line of gigabytes."""

    def __init__(self, text: IO[str], damage: Damage) -> None:
        self._text, self._damage = text, damage
        self._held, self._at, self._line = "", 0, 1
        # What was read past the last object. Gaps and stray values count towards the next one's limit.
        self._since_item = 0

    def rows(self) -> Iterator[Row]:
        lists, in_list = 0, False
        while mark := self._next_mark():
            if mark == ("]" if in_list else "["):
                in_list = not in_list
                lists += in_list
                self._at += 1
                continue
            line = self._line
            if (decoded := self._decode()) is None:
                return
            value, end = decoded
            if _UNDECODED.search(self._held, self._at, end):
                self._damage.note(line, _NOT_UTF8)
            else:
                yield Row(line, value, lists if in_list else 0)
            self._move_to(end)
            if isinstance(value, dict):
                self._since_item = len(self._held) - end
        if in_list:
            self._damage.note(self._line, "the file is cut short")

    def _next_mark(self) -> str:
        while True:
            if gap := _BETWEEN_VALUES.match(self._held, self._at):
                self._move_to(gap.end())
            if self._at < len(self._held) or not self._read_more():
                return self._held[self._at : self._at + 1]

    def _decode(self) -> tuple[Any, int] | None:
        """None at a fault, since nothing shows where the next item would start."""
        while True:
            line, reason = self._line, "not JSON"
            try:
                return _DECODER.raw_decode(self._held, self._at)
            except json.JSONDecodeError as error:
                # No token holds a line break, so a fault before one is not just the end of what is held.
                if self._held.find("\n", error.pos) < 0:
                    line += self._held.count("\n", self._at)
                    if self._read_more():
                        continue
                else:
                    line += self._held.count("\n", self._at, error.pos)
            except RecursionError:
                reason = _TOO_DEEP
            except ValueError:
                reason = "a number is too long"
            self._damage.note(line, f"{reason}, and nothing after it could be read")
            return None

    def _move_to(self, at: int) -> None:
        self._line += self._held.count("\n", self._at, at)
        self._at = at

    def _read_more(self) -> bool:
        """Doubles what is held, so that a long item is decoded only a few times."""
        if self._since_item > ROW_CHARS:
            raise _too_long(self._line)
        held = len(self._held) - self._at
        more = self._text.read(min(max(held, _CHUNK_CHARS), ROW_CHARS + 1 - self._since_item))
        self._since_item += len(more)
        self._held, self._at = self._held[self._at :] + more, 0
        return bool(more)
