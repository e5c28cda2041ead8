"""Finding the service that a command talks to."""

import os
from collections.abc import Awaitable, Callable
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

from dreamd.cli.data_folder import data_folder, live_connection
from dreamd.cli.failures import CommandError, Exit

if TYPE_CHECKING:
    from dreamd.client import Client

_Result = TypeVar("_Result")


def find_service(data: Path | None) -> tuple[str, str] | None:
    """The URL and the API key: from the environment, else from the `dreamd up` on the data folder."""
    url, key = (os.environ.get(name, "").strip() for name in ("DREAMD_URL", "DREAMD_API_KEY"))
    if url:
        # Never the data folder's key: it would go to whatever host the URL names.
        if not key:
            raise CommandError("DREAMD_URL is set, so set DREAMD_API_KEY too", Exit.USAGE)
        return url, key
    connection = live_connection(data_folder(data))
    return (connection.url, key or connection.api_key) if connection else None


def client_for(url: str, api_key: str) -> "Client":
    from dreamd.client import Client

    try:
        return Client(url, api_key)
    except ValueError as error:
        raise CommandError(f"check DREAMD_URL and DREAMD_API_KEY: {error}", Exit.USAGE) from None


def with_client(data: Path | None, action: "Callable[[Client], Awaitable[_Result]]") -> _Result:
    """Run `action` against the service, which must be running."""
    import asyncio

    if not (service := find_service(data)):
        raise CommandError(
            f"no dreamd runs on {data_folder(data)}; start `dreamd up`, or set DREAMD_URL and DREAMD_API_KEY",
            Exit.UNAVAILABLE,
        )

    async def run() -> _Result:
        async with client_for(*service) as client:
            return await action(client)

    return asyncio.run(run())
