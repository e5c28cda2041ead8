import pytest

from tests.bad_input.served import serving
from tests.harness.background import Background


@pytest.fixture(scope="package")
async def served(kafka, postgres):
    """The four services as processes of their own, so that their memory and their logs can be read."""
    background = Background(serving(kafka, postgres))
    yield await background.start()
    await background.stop()
