"""The examples run, and the README quotes nothing else."""

import asyncio
import os
import re
import sys
from pathlib import Path

from tests.harness.samples import UNTIDY
from tests.harness.waiting import PATIENCE_SECONDS

ROOT = Path(__file__).parents[2]


async def run_example(stack, key, name, *arguments):
    """Its exit status and output. Only the topic prefix is changed, since the broker may be shared."""
    source = (ROOT / "examples" / name).read_text().replace('"dreamd.', f'"{stack.settings.topic_prefix}.')
    environment = os.environ | {
        "KAFKA": stack.settings.kafka_bootstrap_servers,
        "DATABASE_URL": stack.settings.database_url,
        "DREAMD_URL": stack.url,
        "DREAMD_API_KEY": key,
        "no_proxy": "127.0.0.1",
    }
    pipes = {"stdout": asyncio.subprocess.PIPE, "stderr": asyncio.subprocess.STDOUT}
    process = await asyncio.create_subprocess_exec(
        sys.executable, "-c", source, *arguments, env=environment, **pipes
    )
    try:
        output, _ = await asyncio.wait_for(process.communicate(), PATIENCE_SECONDS)
    finally:
        if process.returncode is None:
            process.kill()
    return process.returncode, output.decode().splitlines()


async def test_publish_subscribe_and_query(new_stack):
    stack = await new_stack()
    workspace = await stack.workspace("default")
    await workspace.mount(await workspace.store(UNTIDY), "idn_42", "tmpl_support")

    def run(*command):
        return run_example(stack, workspace.key, *command)

    _, [dream_id] = await run("publish.py", "idn_42", "tmpl_support")
    assert await run("subscribe.py", dream_id) == (0, ["pending", "running", "completed"])
    dream = await workspace.ended(dream_id)
    assert await run("query.py", dream_id) == (0, [f"completed {dream['outputs']}", "1 completed"])

    _, [rejected_id] = await run("publish.py", "idn_unknown", "tmpl_support")
    assert await run("subscribe.py", rejected_id) == (
        1,
        ["There is no such default memory in this workspace."],
    )


def lines_of(code):
    return "\n" + "".join(f"{line.strip()}\n" for line in code.splitlines() if line.strip())


def test_every_python_block_in_the_readme_is_part_of_an_example():
    examples = [lines_of(path.read_text()) for path in (ROOT / "examples").rglob("*.py")]
    blocks = re.findall(r"^```python\n(.*?)^```", (ROOT / "README.md").read_text(), re.DOTALL | re.MULTILINE)

    assert blocks
    for block in blocks:
        assert any(lines_of(block) in example for example in examples), block
