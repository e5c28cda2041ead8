"""The programs that read deploy/. None needs a container engine or a cluster."""

import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
DEPLOY = ROOT / "deploy"
DOCKERFILE = (DEPLOY / "Dockerfile").read_text()
IMAGE_PORT = int(re.search(r"DREAMD_PORT=(\d+)", DOCKERFILE)[1])


def attempt(program, *arguments, **variables):
    if not shutil.which(program):
        pytest.skip(f"needs the {program} command")
    command = [program, *map(str, arguments)]
    return subprocess.run(command, env=os.environ | variables, capture_output=True, text=True, check=False)


def output(program, *arguments, **variables):
    result = attempt(program, *arguments, **variables)
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout
