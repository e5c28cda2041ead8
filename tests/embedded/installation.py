"""`make test-install`: the committed package, installed as a user would, runs outside the checkout."""

import subprocess
import sys

import pytest

from tests.embedded.processes import FREE_PORTS, api, completed_dream, read_connection, started


@pytest.mark.parametrize("source", ["wheel", "git"])
async def test_an_installed_dreamd_runs_a_dream(source, tmp_path, pytestconfig):
    subprocess.run([sys.executable, "-m", "venv", tmp_path / "venv"], check=True)
    pip = [tmp_path / "venv/bin/python", "-m", "pip", "--quiet"]
    package = f"git+{pytestconfig.rootpath.as_uri()}"
    if source == "wheel":
        subprocess.run([*pip, "wheel", "--no-deps", "--wheel-dir", tmp_path, package], check=True)
        [package] = tmp_path.glob("dreamd-*.whl")
    subprocess.run([*pip, "install", "--no-compile", package], check=True)

    program = [tmp_path / "venv/bin/dreamd"]
    with started(tmp_path / "up.log", "up", "--data", "data", *FREE_PORTS, program=program) as up:
        await up.says("dreamd is ready")
        connection = read_connection(tmp_path / "data")
        with api(connection["url"], connection["api_key"]) as http:
            await completed_dream(http)
        up.process.terminate()
        assert await up.status() == 0
