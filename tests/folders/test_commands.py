"""The real command, in a process of its own."""

import json
import re
import signal
from uuid import uuid4

from tests.folders.disk import all_text, fill, snapshot
from tests.harness.samples import NEW_FACT, NEW_FACT_WORD, REPEATED_FACT, SMALL_TALK
from tests.transcripts.logs import claude_log


async def test_preview_apply_and_restore_with_no_service_running(person, kafka, database_url):
    own_servers = {
        "DREAMD_URL": "",
        "DREAMD_KAFKA_BOOTSTRAP_SERVERS": kafka,
        "DREAMD_DATABASE_URL": database_url,
        "DREAMD_TOPIC_PREFIX": f"test-{uuid4().hex[:12]}",
        "DREAMD_KAFKA_PARTITIONS": "1",
    }
    fill(person.logs, {"a.jsonl": claude_log(SMALL_TALK), "b\x1b.jsonl": claude_log(NEW_FACT, session="s-2")})
    before, logs = snapshot(person.memory), sorted(person.logs.iterdir())
    status, out, errors = await person.run("dream", person.memory, "--sessions", *logs, **own_servers)
    assert status == 0, errors
    assert f"  - {REPEATED_FACT}" in out
    assert re.search(rf'> ".*{NEW_FACT_WORD}.*" \(b\\x1b\.jsonl, message 1\)', out)
    assert snapshot(person.memory) == before

    dream_id = re.search(r"dreamd apply (drm_\w+)", out)[1]
    assert (await person.run("apply", dream_id, **own_servers))[0] == 0
    assert NEW_FACT_WORD in all_text(person.memory)
    assert (await person.run("restore", person.memory, **own_servers))[0] == 0
    assert snapshot(person.memory) == before


async def test_ctrl_c_cancels_the_dream(person, stack, workspace):
    gate, before = stack.gate(), snapshot(person.memory)
    process = await person.start("dream", person.memory, "--apply", "--instructions", gate.instructions)
    await gate.reached()
    process.send_signal(signal.SIGINT)
    _, errors = await process.communicate()
    (dream,) = await workspace.listed("/dreams")
    assert (process.returncode, dream["status"]) == (130, "canceled")
    assert errors.decode().endswith(f"Canceled {dream['id']}. Nothing was written.\n")
    assert snapshot(person.memory) == before


_INTERRUPTED_WHILE_PRINTING = """
import signal
from dreamd.cli import main
from dreamd.cli.folders import flows
flows.print_report = lambda *_, **__: signal.raise_signal(signal.SIGINT)
main.main()
"""


async def test_ctrl_c_while_the_diff_is_printed_applies_nothing(person):
    before = snapshot(person.memory)
    person.program = ("-c", _INTERRUPTED_WHILE_PRINTING)
    assert (await person.run("dream", person.memory, "--apply"))[0] == 130
    assert snapshot(person.memory) == before


async def test_sessions_are_imported_listed_and_deleted(person, workspace):
    fill(person.logs, {"a.jsonl": claude_log("One.", "Two.") + "{oops\n"})
    store = await workspace.store()
    status, out, errors = await person.run("sessions", "import", person.logs, "--store", store)
    assert (status, out.splitlines()[-1]) == (0, "2 new messages in 1 session.")
    assert errors == f"Skipped 1 damaged row of {person.logs}/a.jsonl (line 3: not JSON)\n"
    (session,) = json.loads((await person.run("sessions", "list", "--store", store, "--json"))[1])
    assert session["id"] in out
    assert (await person.run("sessions", "delete", session["id"], "--yes"))[0] == 0
    assert await workspace.listed("/sessions") == []
