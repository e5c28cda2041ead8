"""Fixtures for every test. Each server, and the models, start only when a test first needs them.

Imports stand inside the fixtures, so that a test of a pure function loads none of the services.
"""

import os
from contextlib import AsyncExitStack

import hypothesis
import pytest
import structlog

pytest.register_assert_rewrite("tests.harness")

# The same examples each time, so that a failure is the change's doing. `make fuzz` draws new ones.
hypothesis.settings.register_profile(
    "dreamd",
    derandomize="DREAMD_TEST_EXAMPLES" not in os.environ,
    deadline=None,
    suppress_health_check=[hypothesis.HealthCheck.too_slow],
)
hypothesis.settings.load_profile("dreamd")

# The default renderer inspects every frame's locals, native objects included, which is slow and unsafe.
_renderer = structlog.dev.ConsoleRenderer(colors=False, exception_formatter=structlog.dev.plain_traceback)
structlog.configure(processors=[*structlog.get_config()["processors"][:-1], _renderer])


async def _open(exits, context):
    from tests.harness.background import Background

    background = Background(context)
    value = await background.start()
    exits.push_async_callback(background.stop)
    return value


@pytest.fixture(scope="session", autouse=True)
def _no_llm_from_the_shell():
    """Or the tests would call, and pay for, the provider that a developer has configured."""
    with pytest.MonkeyPatch.context() as patch:
        for name in [name for name in os.environ if name.upper().startswith("DREAMD_LLM_")]:
            patch.delenv(name)
        yield


@pytest.fixture(scope="session")
async def kafka():
    """A broker's `host:port`."""
    from tests.harness.servers import kafka_server

    async with AsyncExitStack() as exits:
        yield await _open(exits, kafka_server())


@pytest.fixture(scope="session")
async def postgres():
    """A superuser's URL."""
    from tests.harness.servers import postgres_server

    async with AsyncExitStack() as exits:
        yield await _open(exits, postgres_server())


@pytest.fixture
async def database_url(postgres):
    """An empty database for this test alone."""
    from tests.harness.servers import empty_database

    async with empty_database(postgres) as url:
        yield url


@pytest.fixture(scope="session")
async def consolidator():
    """The real consolidator, on the local models."""
    from dreamd.worker.consolidator import load_consolidator

    return await load_consolidator()


@pytest.fixture(scope="session")
async def stack(kafka, postgres, consolidator):
    """All four services, shared. Tests keep apart by workspace."""
    from tests.harness.stack import running_stack

    async with running_stack(kafka, postgres, consolidator, usage_event_seconds=0.2) as shared:
        yield shared


@pytest.fixture
async def workspace(stack):
    """A new workspace on the shared stack."""
    return await stack.workspace()


@pytest.fixture
async def paused(workspace):
    """The same workspace, with its dreams held in `pending`."""
    await workspace.post("/queue/pause")
    return workspace


@pytest.fixture
async def new_stack(kafka, postgres, consolidator):
    """`await new_stack("api", "worker", lease_seconds=1)`: these services, or all, for this test alone."""
    from tests.harness.stack import SERVICES, running_stack

    async with AsyncExitStack() as exits:

        async def start(*services, **settings):
            context = running_stack(kafka, postgres, consolidator, services or SERVICES, **settings)
            return await exits.enter_async_context(context)

        yield start
