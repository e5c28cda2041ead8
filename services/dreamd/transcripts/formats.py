"""Finds a file's format from its rows, whatever the file is called."""

from collections.abc import Iterator
from typing import IO, Any, Protocol

from dreamd.transcripts.chatgpt import ChatGpt
from dreamd.transcripts.claude_code import ClaudeCode
from dreamd.transcripts.codex import Codex
from dreamd.transcripts.message_lists import MessageLists
from dreamd.transcripts.rows import ROWS_TO_RECOGNISE, Row, read_rows
from dreamd.transcripts.transcript import Damage, Damaged, Transcript, TranscriptError

KNOWN_FORMATS = "Claude Code JSONL, Codex rollouts, ChatGPT exports, and OpenAI or Anthropic message lists"


class UnknownFormat(TranscriptError):
    pass


class _Reader(Protocol):
    def recognises(self, row: dict[str, Any], /) -> bool: ...

    def read(self, row: Row, /) -> Iterator[Transcript]:
        """Takes an object, and yields the conversations that it completes. Raises Damaged."""

    def finish(self) -> Iterator[Transcript]: ...


def read_stream(stream: IO[bytes], damage: Damage) -> Iterator[Transcript]:
    """The conversations that have messages. Raises TranscriptError, and nothing else for any content."""
    readers: list[_Reader] = [Codex(), ClaudeCode(), ChatGpt(damage), MessageLists(damage)]
    reader: _Reader | None = None
    unrecognised = 0
    for row in read_rows(stream, damage):
        if reader is None and isinstance(row.value, dict):
            reader = next((each for each in readers if each.recognises(row.value)), None)
        if reader is None:
            unrecognised += 1
            if unrecognised >= ROWS_TO_RECOGNISE:
                break
            continue
        try:
            if not isinstance(row.value, dict):
                raise Damaged("not an object")
            yield from (transcript for transcript in reader.read(row) if transcript.messages)
        except Damaged as reason:
            damage.note(row.line, str(reason))
    if reader:
        yield from (transcript for transcript in reader.finish() if transcript.messages)
    elif unrecognised or damage.rows:
        raise UnknownFormat("not a known transcript format" + (f" ({damage.first})" if damage.first else ""))
