import json
import os
import zipfile

import pytest

from dreamd.transcripts.files import Findings, check_transcripts, find_transcripts
from dreamd.transcripts.transcript import TranscriptError
from tests.transcripts.logs import chatgpt_conversation, chatgpt_node, claude_log, jsonl


def external_ids(*paths, findings=None):
    return [found.external_id for found in find_transcripts(paths, findings or Findings())]


def test_a_folder_is_searched_and_what_is_passed_over_is_named(tmp_path):
    (tmp_path / "deep").mkdir()
    (tmp_path / "deep/A.JSONL").write_text(claude_log("Hi.") + '{"cut')
    (tmp_path / "deep/loop").symlink_to(tmp_path)
    (tmp_path / "empty.jsonl").touch()
    (tmp_path / "notes.md").write_text("# Notes")
    (tmp_path / "user.json").write_text('{"email": "mei@example.com"}')
    os.mkfifo(tmp_path / "pipe.json")
    findings = Findings()
    assert external_ids(tmp_path, tmp_path / "deep/A.JSONL", findings=findings) == ["claude-code:s-1"]
    assert {path.name: why for path, why in findings.skipped.items()} == {
        "empty.jsonl": "no conversation in it",
        "pipe.json": "not a regular file",
        "user.json": "not a known transcript format",
    }
    assert [(path.name, damage.rows) for path, damage in findings.damaged.items()] == [("A.JSONL", 1)]


@pytest.mark.parametrize("content", ["", "[]", "# Notes", '{"name": "shop"}'])
def test_nothing_to_import_is_an_error_that_names_the_formats(tmp_path, content):
    (tmp_path / "chat.json").write_text(content)
    for path in (tmp_path / "chat.json", tmp_path):
        with pytest.raises(TranscriptError, match=r"Claude Code.*Codex.*ChatGPT.*OpenAI or Anthropic"):
            check_transcripts([path])


def test_an_empty_log_among_named_files_stops_nothing(tmp_path):
    empty, full = tmp_path / "empty.jsonl", tmp_path / "full.jsonl"
    empty.touch()
    full.write_text(claude_log("Hi."))
    for paths in ([empty, full], [full, empty]):
        check_transcripts(paths)
        assert external_ids(*paths) == ["claude-code:s-1"]


def test_a_conversation_without_an_id_is_known_by_its_file(tmp_path):
    first, second = tmp_path / "a.json", tmp_path / os.fsdecode(b"caf\xe9.json")
    for file in (first, second):
        file.write_text(jsonl({"role": "user", "content": "Hi."}))
    before = external_ids(first, second)
    first.write_text(first.read_text() * 2)
    assert external_ids(tmp_path) == before
    assert len(set(before)) == 2


def test_chatgpts_archive_is_read_without_unpacking(tmp_path):
    export = tmp_path / "export.zip"
    conversation = chatgpt_conversation("c-1", "a", a=chatgpt_node("root", "user", "Hi."))
    with zipfile.ZipFile(export, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("user.json", "{}")
        archive.writestr("conversations.json", json.dumps([conversation]))
    assert external_ids(export) == ["chatgpt:c-1"]
    export.write_bytes(export.read_bytes()[:-30])
    with pytest.raises(TranscriptError, match="the archive is damaged"):
        external_ids(export)
