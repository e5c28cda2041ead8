from contextlib import AsyncExitStack

import pytest

from benchmarks.fake_llm import fake_llm
from tests.harness.background import Background
from tests.llm.dreaming import Dreamer


@pytest.fixture
async def server():
    background = Background(fake_llm())
    async with AsyncExitStack() as exits:
        exits.push_async_callback(background.stop)
        yield await background.start()


@pytest.fixture(params=["anthropic", "openai"])
def llm(request, server):
    """Once for each provider."""
    return Dreamer(server, request.param)


@pytest.fixture
def any_llm(server):
    """For what does not depend on the provider."""
    return Dreamer(server, "openai")


@pytest.fixture
def quick_retries(monkeypatch):
    monkeypatch.setattr("dreamd.consolidation.llm.calls._FIRST_WAIT_SECONDS", 0.001)
