import pytest

from dreamd.postgres.database import open_database
from dreamd.postgres.migrate import NewerDatabase
from dreamd.runtime.settings import Settings
from tests.harness.servers import run_sql


async def test_a_database_that_a_later_release_migrated_is_refused(database_url):
    await run_sql(database_url, "CREATE TABLE migrations AS SELECT 9999 AS number")

    with pytest.raises(NewerDatabase, match="migration 9999"):
        async with open_database(Settings(database_url=database_url), service=True):
            pass

    tables = await run_sql(database_url, "SELECT tablename FROM pg_tables WHERE schemaname = 'public'")
    assert [name for (name,) in tables] == ["migrations"]
