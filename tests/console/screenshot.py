"""Runs a real dream and photographs its page for the docs: `python -m tests.console.screenshot`."""

import asyncio
from pathlib import Path

from dreamd.runtime.logs import configure_logging
from dreamd.worker.consolidator import load_consolidator
from tests.console import sample
from tests.console.browsing import chromium
from tests.harness.servers import kafka_server, postgres_server
from tests.harness.stack import running_stack

IMAGE = Path(__file__).parents[2] / "docs/images/console.png"
WIDTH = 1120


async def main():
    configure_logging("warning")
    async with (
        kafka_server() as kafka,
        postgres_server() as postgres,
        running_stack(kafka, postgres, await load_consolidator()) as stack,
        chromium() as browser,
    ):
        workspace = await stack.workspace("default")
        dream = await sample.dream_on(workspace, sample.ENGLISH, model="lite")
        page = await browser.new_page(viewport={"width": WIDTH, "height": 1400}, device_scale_factor=1.5)
        await page.goto(f"{stack.url}/console/dreams/{dream['id']}")
        await page.get_by_label("API key").fill(workspace.key)
        await page.keyboard.press("Enter")
        await page.wait_for_url(f"**/dreams/{dream['id']}")
        changes = await page.locator("#changes").bounding_box()
        height = changes["y"] + changes["height"] + 24
        await page.screenshot(path=IMAGE, clip={"x": 0, "y": 0, "width": WIDTH, "height": height})


if __name__ == "__main__":
    asyncio.run(main())
