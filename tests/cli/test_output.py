"""Users' text stays text, and times are read as people write them."""

import errno
import io
import json
import re
import subprocess
import sys
from contextlib import nullcontext
from datetime import UTC, datetime
from pathlib import Path

import pytest
from typer.main import get_command

from dreamd.cli import main, resource_commands
from dreamd.cli.arguments import moment
from dreamd.cli.failures import CommandError, report_failure
from dreamd.cli.listing import print_fields, print_json, print_table
from dreamd.cli.report_view import print_changes, print_report
from dreamd.contracts.report import Change, Report

ODD = "[red]a[/b] :smile: \x1b[2J\x9b\r\u202e\x07"
SPELT_OUT = r"[red]a[/b] :smile: \x1b[2J\x9b\r\u202e\x07"


def odd_report():
    evidence = [{"quote": ODD, "path": ODD}]
    edit = {"path": ODD, "offset": 0, "length": 0, "before": "old\r\n", "after": f"{ODD}\nnew\n"}
    return Report(
        input_memory_store_id="m",
        changes=[{"id": "c1", "op": "replace", "reason": ODD, "edits": [edit], "evidence": evidence}],
        conflicts=[{"reason": ODD, "evidence": evidence}],
        rejected=[{"op": "add", "code": "c", "reason": ODD, "text": ODD, "evidence": evidence}],
        notices=[{"code": "n", "message": ODD}],
        usage_by_model=[{"provider": ODD, "model": ODD, "local": False, "input_tokens": 1200}],
    )


@pytest.mark.parametrize(
    "show",
    [
        lambda: print_report(odd_report(), rejected=True),
        lambda: print_table(["NAME"], [[ODD]], empty=""),
        lambda: print_fields({"name": ODD}),
        lambda: report_failure(ExceptionGroup("", [CommandError(ODD)])),
    ],
)
def test_text_cannot_steer_the_terminal(show, capsys, monkeypatch):
    monkeypatch.setenv("FORCE_COLOR", "1")

    show()

    shown = re.sub(r"\x1b\[[0-9;]*m", "", "".join(capsys.readouterr()))
    assert SPELT_OUT in shown
    assert shown.replace("\n", "").isprintable()


def test_json_is_safe_to_show_and_loses_nothing(capsys):
    print_json([ODD, "山田\n\udcff"])

    shown = capsys.readouterr().out
    assert shown.replace("\n", "").isprintable()
    assert (json.loads(shown), "山田" in shown) == ([ODD, "山田\n\udcff"], True)


def test_a_diff_is_coloured_on_a_terminal(capsys, monkeypatch):
    monkeypatch.setenv("FORCE_COLOR", "1")
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.delenv("NO_COLOR", raising=False)

    print_report(odd_report())

    shown = capsys.readouterr().out
    assert "\x1b[31m  - old\x1b[0m" in shown
    assert "\x1b[32m  + new\x1b[0m" in shown
    assert re.findall("Conflict|Rejected|Notice|1,200 in", shown) == ["Conflict", "Notice", "1,200 in"]


def test_a_masked_secret_shows_its_place_and_an_equal_quote_shows_once(capsys):
    edit = {"path": "a.md", "offset": 12, "length": 40, "before": "[redacted]", "after": "[redacted]"}
    evidence = [{"quote": "Token", "path": "a.md"}] * 2

    print_changes([Change(id="c1", op="mask", reason="A secret.", edits=[edit], evidence=evidence)])

    lines = ["  - (a secret, at byte 12)", "  + [redacted]", '  > "Token" (a.md)', ""]
    assert capsys.readouterr().out.splitlines()[2:] == lines


def test_a_terminal_that_lacks_a_character_still_gets_the_text(monkeypatch):
    screen = io.TextIOWrapper(io.BytesIO(), "latin-1")

    def show(prog_name):
        print_json("é山")
        print_table(["NAME"], [["é山"]], empty="")

    monkeypatch.setattr(sys, "stdout", screen)
    monkeypatch.setattr(main, "app", show)
    monkeypatch.setattr(main, "explained_failures", nullcontext)
    monkeypatch.delenv("FORCE_COLOR", raising=False)
    main.main()

    as_json, _, row = screen.buffer.getvalue().splitlines()
    assert (json.loads(as_json), row) == ("é山", b"\xe9\\u5c71")


def test_a_full_disk_is_one_line(capsys):
    assert report_failure(OSError(errno.ENOSPC, "No space left")) == 1
    assert capsys.readouterr().err == "dreamd: cannot write: No space left\n"


def test_help_loads_nothing_slow():
    command = [sys.executable, "-X", "importtime", "-m", "dreamd", "--help"]
    shown = subprocess.run(command, capture_output=True, text=True, check=True)
    loaded = set(re.findall(r"\| +(\w+)$", shown.stderr, re.MULTILINE))

    assert "typer" in loaded
    assert loaded & {"aiokafka", "asyncpg", "fastapi", "httpx", "numpy", "rich", "structlog"} == set()


@pytest.mark.parametrize("text", ["2026-03-01T05:30Z", "2026-03-01 14:30+09:00", " 2026/03/01t05:30:00z "])
def test_spellings_of_one_time(text):
    assert moment(text) == datetime(2026, 3, 1, 5, 30, tzinfo=UTC)


def test_an_age_and_a_local_date():
    assert moment("1.5H") <= moment("90m ago") < moment("89m")
    assert moment("2026-03-01") == datetime(2026, 3, 1).astimezone()


def test_the_page_names_every_command():
    page = (Path(__file__).parents[2] / "docs/command-line.md").read_text()
    groups = get_command(resource_commands.app).commands.items()

    names = [f"{name} {verb}".strip() for name, group in groups for verb in getattr(group, "commands", [""])]

    assert [name for name in names if f"`{name}" not in page] == []
