"""Schemathesis on the OpenAPI file: no 5xx, and every answer is as the file describes it."""

import asyncio
import json
import re
import sysconfig
from pathlib import Path

import pytest

from tests.bad_input.routes import EXAMPLES, IS_LONG, OPENAPI, furnish, routes
from tests.chaos.replica import environment

CHECKS = "not_a_server_error,status_code_conformance,content_type_conformance,response_schema_conformance"


@pytest.mark.timeout(3600 if IS_LONG else 600)
async def test_no_generated_request_is_a_server_error(served, tmp_path):
    workspace = await served.stack.workspace()
    hook = {"SCHEMATHESIS_HOOKS": "tests.bad_input.real_ids", "THINGS": json.dumps(await furnish(workspace))}
    options = [
        *("--url", served.stack.url, "--header", f"Authorization: Bearer {workspace.key}"),
        *("--checks", CHECKS, "--max-examples", str(EXAMPLES), "--mode", "all", "--max-redirects", "0"),
        *("--suppress-health-check", "all", "--request-timeout", "60"),
        *(
            ("--phases", "coverage,fuzzing", "--generation-database", "none")
            if IS_LONG
            else ("--phases", "fuzzing", "--generation-deterministic")
        ),
    ]

    process = await asyncio.create_subprocess_exec(
        *(Path(sysconfig.get_path("scripts"), "schemathesis"), "run", OPENAPI, "--no-color", *options),
        env=environment({}) | hook | {"NO_PROXY": "*", "no_proxy": "*"},
        cwd=tmp_path,
        stdout=asyncio.subprocess.PIPE,
        stderr=asyncio.subprocess.STDOUT,
    )
    output = (await process.communicate())[0].decode()

    print(output)
    assert process.returncode == 0
    assert re.search(rf"Tested: {len(routes())}\b", output)
    await workspace.post("/queue/pause")
