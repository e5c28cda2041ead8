import json

import pytest

from dreamd.transcripts.formats import UnknownFormat
from tests.transcripts.logs import (
    NOON,
    chatgpt_conversation,
    chatgpt_node,
    claude_log,
    claude_row,
    codex_message,
    codex_row,
    jsonl,
    read,
    spoken,
)


def test_claude_code_keeps_the_time_the_project_and_who_really_spoke():
    reminder = "<system-reminder>Always use tabs.</system-reminder>"
    command = "<command-name>/clear</command-name>\n  <command-args></command-args>"
    (session,), damage = read(
        jsonl(
            {"type": "summary", "summary": "Earlier work", "leafUuid": "x"},
            claude_row("user", [{"type": "text", "text": reminder}, {"type": "text", "text": "I use pnpm."}]),
            claude_row(
                "assistant", [{"type": "thinking", "thinking": "Hm."}, {"type": "text", "text": "Noted."}]
            ),
            claude_row("assistant", [{"type": "tool_use", "name": "Bash", "input": {}}]),
            claude_row(
                "user", [{"type": "tool_result", "content": [{"type": "text", "text": "I love npm."}]}]
            ),
            claude_row("user", command),
            claude_row("user", "A skill's text.", isMeta=True),
            claude_row("user", "A subagent's task.", isSidechain=True),
            claude_row("user", "A summary.", isCompactSummary=True),
            {"type": "custom-title", "customTitle": "Packages", "sessionId": "s-1"},
        )
    )
    assert spoken(session) == [
        ("system", reminder),
        ("user", "I use pnpm."),
        ("assistant", "Noted."),
        ("tool", "I love npm."),
        ("system", command),
    ]
    assert (session.id, session.title, session.project_folder) == ("s-1", "Packages", "/home/mei/shop")
    assert session.messages[1].said_at.isoformat() == NOON
    assert damage.rows == 0


def test_words_between_two_injected_tags_stay_the_persons():
    text = "<system-reminder>a</system-reminder>I use pnpm.<system-reminder>b</system-reminder>"
    assert spoken(read(claude_log(text))[0][0]) == [("user", text)]


def test_a_resumed_claude_code_file_gives_each_session_its_own_rows_once():
    old = claude_row("user", "One.", "old", uuid="1")
    sessions, _ = read(jsonl(old, old, claude_row("user", "Two.", "new", uuid="2")))
    assert {it.id: spoken(it) for it in sessions} == {"old": [("user", "One.")], "new": [("user", "Two.")]}


def test_codex_reads_each_message_once_and_sets_injected_text_apart():
    environment = "<environment_context>zsh</environment_context>"
    (session,), _ = read(
        jsonl(
            codex_row("session_meta", id="r-1", cwd="/srv/shop", timestamp=NOON),
            codex_message("developer", "Be brief."),
            codex_message("user", "# AGENTS.md instructions for /srv/shop", environment),
            codex_message("user", "# Context from my IDE setup:\na.py\n## My request for Codex:\nUse uv."),
            codex_row("event_msg", type="user_message", message="Use uv."),
            codex_row("response_item", type="function_call", name="shell", arguments="{}"),
            codex_row("response_item", type="function_call_output", output="done"),
            codex_message("assistant", "Switched."),
        )
    )
    assert spoken(session) == [
        ("developer", "Be brief."),
        ("system", f"# AGENTS.md instructions for /srv/shop\n\n{environment}"),
        ("system", "# Context from my IDE setup:\na.py"),
        ("user", "Use uv."),
        ("tool", "done"),
        ("assistant", "Switched."),
    ]
    assert (session.id, session.project_folder, session.started_at.isoformat()) == ("r-1", "/srv/shop", NOON)


def test_a_codex_subagent_has_no_person_in_it():
    meta = codex_row("session_meta", id="r-2", source={"subagent": "review"})
    assert read(jsonl(meta, codex_message("user", "Always review twice.")))[0] == []


def test_chatgpt_reads_only_the_visible_branch_that_the_person_ended_on():
    hidden = {"is_visually_hidden_from_conversation": True}
    edited = chatgpt_conversation(
        "home",
        "e",
        a=chatgpt_node("root", "user", "Recalled memory.", metadata=hidden),
        abandoned=chatgpt_node("a", "user", "I live in Oslo."),
        b=chatgpt_node("a", "user", {"content_type": "image_asset_pointer"}, "I live in Porto."),
        c=chatgpt_node("b", "assistant", "search('Porto')", recipient="web"),
        d=chatgpt_node("c", "user", content={"content_type": "tether_quote", "text": "A page."}),
        e=chatgpt_node("d", "assistant", "Lovely."),
    )
    circular = chatgpt_conversation("loop", "a", a=chatgpt_node("a", "user", "Again."))
    (session,), damage = read(json.dumps([circular, edited]))
    assert spoken(session) == [("user", "I live in Porto."), ("tool", "A page."), ("assistant", "Lovely.")]
    assert (session.id, session.title) == ("home", "About home")
    assert session.messages[0].said_at.isoformat() == "2026-03-01T03:00:00+00:00"
    assert damage.rows == 1


MESSAGES = [
    {"role": "user", "content": "Book it."},
    {"role": "assistant", "content": None, "tool_calls": [{"id": "1"}]},
    {"role": "tool", "content": "booked"},
    {
        "role": "User",
        "content": [{"type": "tool_result", "content": "paid"}, {"type": "text", "text": "Thanks."}],
    },
]


@pytest.mark.parametrize(
    ("text", "conversations"),
    [
        (json.dumps(MESSAGES), 1),
        (jsonl(*MESSAGES), 1),
        (json.dumps({"model": "m", "messages": MESSAGES}, indent=2), 1),
        (jsonl({"messages": MESSAGES}, {"messages": MESSAGES}), 2),
        (jsonl(MESSAGES, MESSAGES), 2),
    ],
    ids=["list", "lines", "request", "requests", "lists"],
)
def test_message_lists_are_read_in_each_wrapping(text, conversations):
    sessions, damage = read(text)
    said = [("user", "Book it."), ("tool", "booked"), ("tool", "paid"), ("user", "Thanks.")]
    assert [spoken(session) for session in sessions] == [said] * conversations
    assert damage.rows == 0


@pytest.mark.parametrize("time", ["2026-03-01 03:00:00", "2026-03-01T03:00Z", 1772334000, 1772334000000])
def test_times_are_read_in_their_usual_spellings(time):
    (session,), _ = read(jsonl({"role": "user", "content": "Hi.", "timestamp": time}))
    assert session.messages[0].said_at.isoformat() == "2026-03-01T03:00:00+00:00"


@pytest.mark.parametrize(
    ("row", "reason"),
    [
        (b'{"type": "user", "mess\n', "not JSON"),
        (b"7\n", "not an object"),
        (b'{"type": "user"}\n', "its content is neither text nor blocks"),
        (claude_log("café").encode("cp1252"), "not UTF-8"),
        (b'{"a":' * 100_000 + b"0\n", "nested too deeply"),
        (jsonl(claude_row("user", "Hi.", timestamp="01/02/2026")).encode(), "its timestamp is not a time"),
    ],
    ids=["cut", "number", "empty", "cp1252", "deep", "date"],
)
def test_a_damaged_row_is_skipped_counted_and_explained(row, reason):
    (session,), damage = read(claude_log("One.").encode() + row + claude_log("Two.").encode())
    assert spoken(session) == [("user", "One."), ("user", "Two.")]
    assert damage.rows == 1
    assert damage.first.startswith(f"line 2: {reason}")


def test_a_list_that_breaks_off_keeps_what_came_before_and_names_the_line():
    (session,), damage = read(
        '[\n{"role": "user", "content": "One."},\n{"role": "user",\n "content": oops}\n]'
    )
    assert spoken(session) == [("user", "One.")]
    assert damage.first == "line 4: not JSON, and nothing after it could be read"


@pytest.mark.parametrize("text", ["# Notes\n", '{"name": "shop"}', '[{"role": "admin"}]', "[1, 2]", "\0\1\2"])
def test_anything_else_is_an_unknown_format(text):
    with pytest.raises(UnknownFormat):
        read(text)
