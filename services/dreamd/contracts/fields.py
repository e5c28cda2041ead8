"""Field types that several messages share."""

import json
import re
from datetime import UTC, datetime
from typing import Annotated, Any

from pydantic import AfterValidator, AwareDatetime, BaseModel, ConfigDict, Field

from dreamd.contracts import limits

DREAM_ID = re.compile(r"drm_[0-9a-f]{32}")
# Valid in JSON and in Python, but not in UTF-8 or in Postgres.
UNSTORABLE = re.compile("[\x00\ud800-\udfff]")
_NOT_IN_PATH = re.compile(r"[\\\x00-\x1f\x7f-\x9f]")


class Incoming(BaseModel):
    """Sent by callers. A misspelt field is refused, not ignored."""

    model_config = ConfigDict(extra="forbid", frozen=True)


class Outgoing(BaseModel):
    """Sent by us. Readers ignore fields that they do not know."""

    model_config = ConfigDict(frozen=True, json_schema_serialization_defaults_required=True)


def absent_if_none(**options: Any) -> Any:
    """A field whose key is left out, not sent as null."""
    return Field(exclude_if=lambda value: value is None, **options)


def scrub(text: str) -> str:
    """Replace what cannot be stored, in text that must not be refused."""
    return UNSTORABLE.sub("\ufffd", text)


def storable(text: str) -> str:
    if UNSTORABLE.search(text):
        raise ValueError("must not hold a NUL character or a lone surrogate")
    return text


def at_most_bytes(limit: int) -> AfterValidator:
    def check(text: str) -> str:
        if len(text) > limit or len(storable(text).encode()) > limit:
            raise ValueError(f"must be at most {limit:,} bytes of UTF-8")
        return text

    return AfterValidator(check)


def check_path(path: str) -> str:
    if _NOT_IN_PATH.search(path):
        raise ValueError("must not hold a backslash or a control character")
    if {"", ".", ".."} & set(path.split("/")):
        raise ValueError("must be relative, with no empty, '.' or '..' segment")
    return path


def _check_json(value: Any, depth: int = 0) -> None:
    if depth > limits.JSON_DEPTH:
        raise ValueError(f"must not nest more than {limits.JSON_DEPTH} levels deep")
    if isinstance(value, str):
        storable(value)
    elif isinstance(value, dict | list):
        for item in [*value, *value.values()] if isinstance(value, dict) else value:
            _check_json(item, depth + 1)


def _check_metadata(metadata: dict[str, Any]) -> dict[str, Any]:
    _check_json(metadata)
    if len(json.dumps(metadata, ensure_ascii=False, allow_nan=False).encode()) > limits.METADATA_BYTES:
        raise ValueError(f"must be at most {limits.METADATA_BYTES:,} bytes of JSON")
    return metadata


def _check_year(moment: datetime) -> datetime:
    # The first and last years overflow when they are moved to UTC.
    if not 1 < moment.year < 9999:
        raise ValueError("must be in the years 2 to 9998")
    return moment


DreamId = Annotated[str, Field(pattern=f"^{DREAM_ID.pattern}$")]
CallerId = Annotated[str, Field(min_length=1, max_length=limits.ID_BYTES), at_most_bytes(limits.ID_BYTES)]
MemoryPath = Annotated[str, Field(min_length=1), at_most_bytes(limits.PATH_BYTES), AfterValidator(check_path)]
MemoryText = Annotated[str, at_most_bytes(limits.MEMORY_BYTES)]
Instructions = Annotated[str, Field(max_length=limits.INSTRUCTIONS_CHARS), AfterValidator(storable)]
Metadata = Annotated[dict[str, Any], AfterValidator(_check_metadata)]
# A caller's time, which keeps its offset.
Moment = Annotated[AwareDatetime, AfterValidator(_check_year)]
# One of our times, written with `Z`.
Timestamp = Annotated[AwareDatetime, AfterValidator(lambda moment: moment.astimezone(UTC))]
