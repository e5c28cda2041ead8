"""`python -m tests.chaos`."""

import argparse
import json
import logging
import shutil
import tempfile
from dataclasses import asdict
from functools import partial
from pathlib import Path

import uvloop

from tests.chaos.checker import CHECKS, figures, violations
from tests.chaos.run import run


def positive(text):
    if (number := int(text)) < 1:
        raise ValueError(text)
    return number


def main():
    parser = argparse.ArgumentParser(
        "python -m tests.chaos", description="Run dreams under faults, and check."
    )
    parser.add_argument("--seed", type=int, default=1, help="picks the workload and the faults")
    parser.add_argument("--dreams", type=positive, default=5000, help="at least this many")
    parser.add_argument("--faults", type=positive, default=50)
    parser.add_argument(
        "--without", choices=["fence", "swap"], help="take a safeguard out; the run should fail"
    )
    given = parser.parse_args()
    logging.getLogger("aiokafka").setLevel(logging.CRITICAL)
    folder = Path(tempfile.mkdtemp(prefix="dreamd-chaos-"))
    say = partial(print, flush=True)
    say(f"Seed {given.seed}. Logs and data are in {folder}, which is kept if the run fails.")
    history, after = uvloop.run(run(folder, given.seed, given.dreams, given.faults, given.without, say))
    for name, figure in figures(history, after).items():
        say(f"{figure:8,} {name}")
    broken = violations(history, after)
    for check in CHECKS:
        found = broken.get(check.__name__, [])
        say(f"{'FAILED' if found else 'ok':>8} {check.__name__.replace('_', ' ')}")
        for violation in found[:5] + [f"and {len(found) - 5} more"] * (len(found) > 5):
            say(f"{'':10} {violation}")
    if broken:
        kept = {"history": vars(history), "aftermath": vars(after)}
        (folder / "history.json").write_text(json.dumps(kept, default=_plain))
        raise SystemExit(1)
    shutil.rmtree(folder)


def _plain(value):
    return sorted(value) if isinstance(value, set) else asdict(value)


main()
