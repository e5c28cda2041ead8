"""The list of dreams."""

from datetime import UTC, date, datetime, time, timedelta
from typing import NamedTuple

from pydantic import ValidationError
from starlette.responses import Response

from dreamd.api.console.routing import Pages
from dreamd.api.console.visit import Visit
from dreamd.contracts.errors import Refused, invalid_field
from dreamd.contracts.pages import DreamQuery
from dreamd.postgres import overviews, queue, read_model
from dreamd.postgres.connection import Connection
from dreamd.postgres.overviews import DreamOverview

pages = Pages()

_AS_IN_THE_API = ("status", "identity_id", "template_id", "memory_store_id", "include_archived")
_CURSORS = ("after_id", "before_id")


class Listing(NamedTuple):
    rows: list[DreamOverview]
    has_newer: bool
    has_older: bool


async def listing(conn: Connection, workspace: str, query: DreamQuery) -> Listing:
    page = await read_model.page(conn, workspace, query)
    rows = await overviews.dreams(conn, workspace, [dream.id for dream in page.data])
    if query.before_id:
        return Listing(rows, page.has_more, True)
    return Listing(rows, bool(query.after_id), page.has_more)


def _midnight(given: dict[str, str], name: str, shift: timedelta) -> datetime | None:
    if name not in given:
        return None
    try:
        return datetime.combine(date.fromisoformat(given[name]), time(), UTC) + shift
    except (ValueError, OverflowError):
        raise Refused(invalid_field([name], "must be a date such as 2026-03-31")) from None


def _query_of(given: dict[str, str]) -> DreamQuery:
    """Both days are included."""
    fields = {name: given[name] for name in (*_AS_IN_THE_API, *_CURSORS) if name in given}
    ended = {
        "ended_after": _midnight(given, "from", -timedelta.resolution),
        "ended_before": _midnight(given, "to", timedelta(days=1)),
    }
    try:
        return DreamQuery.model_validate({**fields, **ended})
    except ValidationError as error:
        problem = error.errors()[0]
        raise Refused(invalid_field(problem["loc"], problem["msg"])) from None


@pages.route("GET", "/dreams")
async def list_dreams(visit: Visit) -> Response:
    found = await visit.backend.read(listing, visit.workspace, _query_of(visit.query))
    return await visit.page(
        "dreams.html",
        listing=found,
        filters=[name for name in (*_AS_IN_THE_API, "from", "to") if name in visit.query],
        queue=await visit.backend.read(queue.of_workspace, visit.workspace),
    )
