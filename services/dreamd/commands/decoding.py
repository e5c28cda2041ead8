"""From a Kafka record to a command, a refusal or a dead letter."""

import hashlib
import json
from dataclasses import dataclass
from typing import Any

from aiokafka import ConsumerRecord
from pydantic import TypeAdapter, ValidationError

from dreamd.contracts import limits, messages
from dreamd.contracts.errors import INVALID_DREAM_ID, UNEXPECTED_BODY, Refusal, invalid, invalid_field
from dreamd.contracts.fields import UNSTORABLE, scrub
from dreamd.handling.commands import Action, Command
from dreamd.runtime.tracing import valid_traceparent

# A larger record is not even parsed to find out whom to answer.
_READABLE_BYTES = 1024 * 1024
_ID_CHARS = 4096

_COMMAND: TypeAdapter[messages.Command] = TypeAdapter(messages.Command)
_TOO_LARGE = invalid("command_too_large", f"A command is at most {limits.COMMAND_BYTES:,} bytes.")
_DATA_NOT_JSON = invalid("invalid_request_body", "The command's data is not valid JSON.")
_UNKNOWN_TYPE = invalid(
    "unknown_command_type",
    "The type must be dream.requested, dream.cancel-requested or dream.archive-requested.",
    "type",
)


class NotACloudEvent(Exception):
    """There is nobody to answer. The message names the cause and quotes nothing."""


@dataclass(frozen=True, slots=True)
class Received:
    """A CloudEvent, which gets a reply whatever it holds."""

    id: str
    source: str
    workspace: str
    subject: str | None
    traceparent: str | None
    command: Command | Refusal

    @property
    def key(self) -> bytes:
        return hashlib.sha256(f"{self.source}\0{self.id}".encode()).digest()


def decode(record: ConsumerRecord) -> Received:
    value: bytes = record.value or b""
    headers = {name.lower(): (text or b"").decode(errors="replace") for name, text in record.headers}
    refusal = _TOO_LARGE if len(value) > limits.COMMAND_BYTES else None
    event: dict[str, Any]
    if "ce_specversion" in headers and not headers.get("content-type", "").startswith(messages.CONTENT_TYPE):
        event = {name.removeprefix("ce_"): text for name, text in headers.items() if name.startswith("ce_")}
        try:
            event["data"] = _parse(value) if value and not refusal else None
        except NotACloudEvent:
            refusal = _DATA_NOT_JSON
    else:
        event = _parse(value)
    _check_envelope(event)
    traceparent = valid_traceparent(event.get("traceparent") or headers.get("traceparent"))
    return Received(
        id=event["id"],
        source=event["source"],
        workspace=_echoed(event.get("workspace")) or messages.DEFAULT_WORKSPACE,
        subject=_echoed(event.get("subject")),
        traceparent=traceparent,
        command=refusal or _command_of(event, traceparent),
    )


def _parse(value: bytes) -> Any:
    if len(value) > _READABLE_BYTES:
        raise NotACloudEvent(_TOO_LARGE.message)
    try:
        return json.loads(value)
    except (ValueError, RecursionError) as error:
        raise NotACloudEvent("The value is not valid JSON.") from error


def _check_envelope(event: Any) -> None:
    if not isinstance(event, dict):
        raise NotACloudEvent("The value is not a JSON object.")
    if event.get("specversion") != "1.0":
        raise NotACloudEvent('specversion is not "1.0".')
    for name in ("id", "source", "type"):
        text = event.get(name)
        if not isinstance(text, str) or not 0 < len(text) <= _ID_CHARS or UNSTORABLE.search(text):
            raise NotACloudEvent(f"{name} is not valid text of 1 to {_ID_CHARS:,} characters.")


def _echoed(attribute: Any) -> str | None:
    """As a reply repeats it, even where it is the reason for the rejection."""
    return scrub(attribute[: limits.ID_BYTES]) or None if isinstance(attribute, str) else None


def _command_of(event: dict[str, Any], traceparent: str | None) -> Command | Refusal:
    try:
        # In CloudEvents a null attribute is an absent one.
        given = _COMMAND.validate_python({name: value for name, value in event.items() if value is not None})
    except ValidationError as error:
        problem = error.errors(include_input=False, include_url=False)[0]
        match problem["loc"]:
            case ():
                return _UNKNOWN_TYPE
            case (_, "subject"):
                return INVALID_DREAM_ID
            case ("dream.requested", "data", *location):
                return invalid_field(location, problem["msg"])
            case (_, "data", *_):
                return UNEXPECTED_BODY
            case location:
                return invalid_field(location[1:], problem["msg"])
    action: Action
    if isinstance(given, messages.DreamRequested):
        action = given.data
    else:
        action = "archive" if isinstance(given, messages.ArchiveRequested) else "cancel-even-early"
    return Command(given.workspace, given.subject, action, traceparent)
