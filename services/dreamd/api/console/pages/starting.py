"""Starting a dream on a pair or a store."""

from pydantic import ValidationError
from starlette.responses import Response

from dreamd.api.console.links import link
from dreamd.api.console.routing import Pages
from dreamd.api.console.visit import Visit, see
from dreamd.contracts.dreams import DreamRequest
from dreamd.contracts.errors import HTTP_STATUS, INVALID_DREAM_ID, Refused, invalid
from dreamd.contracts.fields import DREAM_ID
from dreamd.contracts.stores import StoreQuery
from dreamd.handling.commands import Command
from dreamd.postgres import overviews, stores
from dreamd.runtime.ids import new_id

pages = Pages()

_SUGGESTIONS = 100
_LABELS = {
    "identity_id": "Identity",
    "template_id": "Template",
    "memory_store_id": "Store",
    "session_ids": "Sessions",
    "instructions": "Instructions",
    "model": "Model",
}
_ADVICE = {
    "default_memory_not_found": "This pair has no memory yet. Check both names, or import a session for it.",
    "memory_store_not_found": "No store has this id. Pick one from the list, or copy its id from its page.",
}


async def _form(visit: Visit, given: dict[str, str], problem: str = "", status: int = 200) -> Response:
    unmanaged = StoreQuery(limit=_SUGGESTIONS, system_managed=False)
    return await visit.page(
        "start.html",
        status,
        given=given,
        problem=problem,
        # The form names its dream, so that posting it twice starts one.
        dream_id=new_id("drm"),
        pairs=await visit.backend.read(overviews.pairs, visit.workspace, ("", ""), _SUGGESTIONS),
        stores=(await visit.backend.read(stores.page, visit.workspace, unmanaged)).data,
    )


def _request_of(form: dict[str, str]) -> DreamRequest:
    inputs: list[dict[str, object]]
    if form.get("target") == "store":
        inputs = [{"type": "memory_store", "memory_store_id": form.get("memory_store_id", "").strip()}]
    else:
        names = {name: form.get(name, "") for name in ("identity_id", "template_id")}
        inputs = [{"type": "identity_template", **names}]
    if session_ids := form.get("session_ids", "").replace(",", " ").split():
        inputs.append({"type": "sessions", "session_ids": session_ids})
    # A browser sends each line break as CRLF.
    instructions = form.get("instructions", "").replace("\r\n", "\n")
    try:
        return DreamRequest.model_validate(
            {"inputs": inputs, "model": form.get("model"), "instructions": instructions}
        )
    except ValidationError as error:
        problem = error.errors()[0]
        label = next((text for name, text in _LABELS.items() if name in problem["loc"]), "The form")
        fault = "fill this in" if problem["input"] == "" else problem["msg"].removeprefix("Value error, ")
        raise Refused(invalid("invalid_request", f"{label}: {fault}.")) from None


@pages.route("GET", "/dreams/new")
async def start_form(visit: Visit) -> Response:
    return await _form(visit, visit.query)


@pages.route("POST", "/dreams/new")
async def start_dream(visit: Visit) -> Response:
    if not DREAM_ID.fullmatch(dream_id := visit.form.get("dream_id", "")):
        raise Refused(INVALID_DREAM_ID)
    try:
        request = _request_of(visit.form)
        await visit.backend.command(
            Command(visit.workspace, dream_id, request, visit.request.scope["traceparent"])
        )
    except Refused as refused:
        problem = _ADVICE.get(refused.refusal.code or "", refused.refusal.message)
        return await _form(visit, visit.form, problem, HTTP_STATUS[refused.refusal.type])
    return see(link("dreams", dream_id))
