"""`make test-checker`: real runs in which the workers lack one safeguard. See launcher.py."""

import pytest

from tests.chaos.checker import violations
from tests.chaos.run import run


@pytest.mark.timeout(1200)
@pytest.mark.parametrize(
    ("without", "check"), [("fence", "only_the_holder_writes"), ("swap", "swaps_compare_first")]
)
async def test_the_checker_fails_a_run(tmp_path, without, check):
    history, after = await run(tmp_path, seed=1, dreams=80, faults=["freeze worker"], without=without)

    broken = violations(history, after)

    print({name: found[:3] for name, found in broken.items()})
    assert check in broken
