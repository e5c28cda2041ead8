"""The service for one call: the running one, or else the embedded one, started for the purpose."""

from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager
from pathlib import Path

from dreamd.cli.connecting import client_for, find_service
from dreamd.cli.terminal import console
from dreamd.client import Client


@asynccontextmanager
async def service_client(data: Path) -> AsyncIterator[Client]:
    async with AsyncExitStack() as exits:
        service = find_service(data) or await _start_embedded(exits, data)
        yield await exits.enter_async_context(client_for(*service))


async def _start_embedded(exits: AsyncExitStack, data: Path) -> tuple[str, str]:
    console(stderr=True).print("Starting dreamd for this call. With `dreamd up` running, there is no wait.")

    from dreamd.cli.environment import read_settings
    from dreamd.cli.stack import running_stack
    from dreamd.runtime.logs import configure_logging

    settings = read_settings()
    configure_logging(settings.log_level if "log_level" in settings.model_fields_set else "error")
    connection = await exits.enter_async_context(running_stack(data, settings))
    return connection.url, connection.api_key
