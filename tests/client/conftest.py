import pytest

from dreamd.client import Client, KafkaClient


@pytest.fixture
async def client(stack, workspace):
    async with Client(stack.url, workspace.key) as opened:
        yield opened


@pytest.fixture
async def over_kafka(stack, workspace):
    settings = stack.settings
    options = {"workspace": workspace.name, "topic_prefix": settings.topic_prefix, "timeout": 60}
    async with KafkaClient(settings.kafka_bootstrap_servers, **options) as opened:
        yield opened
