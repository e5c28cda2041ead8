"""Looks for text in every row of every table."""


async def tables_holding(stack, text):
    """Their names. Text inside a `bytea` counts too."""
    names = await stack.sql("SELECT tablename FROM pg_tables WHERE schemaname = 'public'")
    query = "SELECT FROM {} t WHERE strpos(t::text, $1) > 0 OR strpos(t::text, $2) > 0 LIMIT 1"
    return {name for (name,) in names if await stack.sql(query.format(name), text, text.encode().hex())}
