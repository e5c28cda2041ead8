from tests.embedded.processes import complaint, run
from tests.harness.servers import run_sql


async def test_a_database_that_a_later_release_migrated_is_refused(database_url):
    await run_sql(database_url, "CREATE TABLE migrations AS SELECT 9999 AS number")

    result = run("serve", "api", port=0, database_url=database_url)

    assert "migration 9999, from a later dreamd" in complaint(result)
    tables = await run_sql(database_url, "SELECT tablename FROM pg_tables WHERE schemaname = 'public'")
    assert [name for (name,) in tables] == ["migrations"]
