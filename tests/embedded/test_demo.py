import re
import subprocess
import sys

from tests.embedded.processes import environment


def test_the_demo_shows_a_merge_an_addition_and_a_correction(pytestconfig):
    command = [sys.executable, "-m", "examples.demo"]
    demo = subprocess.run(
        command, cwd=pytestconfig.rootpath, env=environment(), capture_output=True, text=True
    )
    assert demo.returncode == 0, demo.stdout + demo.stderr
    assert re.findall(r"dream\.status-changed +(\w+)", demo.stdout) == ["pending", "running", "completed"]
    assert sorted(re.findall(r"^  (add|merge|replace|remove) ", demo.stdout, re.M)) == [
        "add",
        "merge",
        "replace",
    ]
    for line in (r"-- Lives in Lisbon", r"\+- .*Porto", r"\+- .*peanuts"):
        assert re.search(f"^  {line}", demo.stdout, re.M), demo.stdout
