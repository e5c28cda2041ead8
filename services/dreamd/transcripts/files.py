"""Finds the transcripts in files, folders and ChatGPT's zip archives."""

import hashlib
import os
import re
import zipfile
import zlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import IO, NamedTuple

from dreamd.transcripts.formats import KNOWN_FORMATS, UnknownFormat, read_stream
from dreamd.transcripts.transcript import Damage, Transcript, TranscriptError

_SUFFIXES = (".json", ".jsonl", ".ndjson")
_EXPORTED = re.compile(r"(?:.*/)?conversations(?:-\d+)?\.json")
_PLAIN_ID = re.compile(r"[\w.-]{1,128}", re.ASCII)
# A password raises RuntimeError, and a wrong offset ValueError.
_ZIP_FAULTS = (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ValueError)


class Found(NamedTuple):
    path: Path
    # Stays the same as the conversation grows.
    external_id: str
    transcript: Transcript


@dataclass
class Findings:
    """What a search passed over."""

    skipped: dict[Path, str] = field(default_factory=dict)
    damaged: dict[Path, Damage] = field(default_factory=dict)


def transcript_files(path: Path) -> list[Path]:
    """Links to folders are not followed, so no walk is endless."""
    if not path.is_dir():
        return [path]
    found = (Path(folder, name) for folder, _, names in os.walk(path) for name in names)
    return sorted(file for file in found if file.suffix.lower() in _SUFFIXES)


def find_transcripts(paths: Sequence[Path], findings: Findings) -> Iterator[Found]:
    """One conversation at a time. A named file that cannot be read is an error; one in a folder is skipped."""
    seen: set[Path] = set()
    for path in paths:
        for file in transcript_files(path):
            if (real := Path(os.path.realpath(file))) in seen:
                continue
            seen.add(real)
            try:
                yield from _read_file(file, real, findings)
            except (TranscriptError, OSError) as error:
                reason = (isinstance(error, OSError) and error.strerror) or str(error)
                if file == path:
                    advice = f"; dreamd reads {KNOWN_FORMATS}" if isinstance(error, UnknownFormat) else ""
                    raise TranscriptError(f"{file}: {reason}{advice}") from None
                findings.skipped[file] = reason


def check_transcripts(paths: Sequence[Path]) -> None:
    """Raises for a mistaken path, so that a caller can stop before it has imported anything."""
    any_found = False
    for path in paths:
        findings = Findings()
        if next(find_transcripts([path], findings), None):
            any_found = True
        # A shell pattern also matches logs in which nothing was said yet.
        elif path.is_dir() or (path == paths[-1] and not any_found):
            why = next((f" ({damage.first})" for damage in findings.damaged.values()), "")
            raise TranscriptError(f"{path}: no conversation found{why}; dreamd reads {KNOWN_FORMATS}")


def _read_file(file: Path, real: Path, findings: Findings) -> Iterator[Found]:
    if not file.is_file():
        raise TranscriptError("not a regular file" if file.exists() else "no such file or folder")
    damage, count = Damage(), 0
    with file.open("rb") as stream:
        transcripts = (
            _unzipped(stream, damage) if file.suffix.lower() == ".zip" else read_stream(stream, damage)
        )
        for count, transcript in enumerate(transcripts, 1):
            name = transcript.id or f"{real}\0{count}"
            if not _PLAIN_ID.fullmatch(name):
                name = hashlib.sha256(name.encode(errors="surrogateescape")).hexdigest()[:32]
            yield Found(file, f"{transcript.format}:{name}", transcript)
    if damage.rows:
        findings.damaged[file] = damage
    elif not count:
        findings.skipped[file] = "no conversation in it"


def _unzipped(stream: IO[bytes], damage: Damage) -> Iterator[Transcript]:
    try:
        with zipfile.ZipFile(stream) as archive:
            names = sorted(filter(_EXPORTED.fullmatch, archive.namelist()))
            if not names:
                raise UnknownFormat("the archive holds no conversations.json")
            for name in names:
                yield from read_stream(archive.open(name), damage)
    except _ZIP_FAULTS:
        raise TranscriptError("the archive is damaged or has a password") from None
