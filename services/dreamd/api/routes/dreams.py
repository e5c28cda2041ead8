"""Dreams."""

from typing import Annotated

from fastapi import Query, Request

from dreamd.api.guard import guarded_router
from dreamd.api.parameters import NO_BODY, Backend, DreamIdPath, Once, Workspace
from dreamd.contracts.dreams import Dream, DreamRequest, Progress
from dreamd.contracts.errors import Refused, not_found
from dreamd.contracts.fields import CallerId
from dreamd.contracts.messages import EventList
from dreamd.contracts.pages import DreamQuery, Page
from dreamd.contracts.report import Report
from dreamd.contracts.undoing import Reversal, RevertRequest
from dreamd.handling import reports, undoing
from dreamd.handling.commands import Command, handle_and_project
from dreamd.postgres import dreams, event_log, read_model
from dreamd.runtime.ids import new_id

router = guarded_router("Dreams")


@router.post("/dreams", status_code=201)
async def create_dream(
    given: DreamRequest, request: Request, workspace: Workspace, backend: Backend, once: Once
) -> Dream:
    command = Command(workspace, new_id("drm"), given, request.scope["traceparent"])
    cap = backend.settings.max_pending_dreams
    dream = await once.create(Dream, lambda conn: handle_and_project(conn, command, cap))
    backend.doorbell.ring("dreamd_pending")
    return dream


@router.get("/dreams")
async def list_dreams(
    query: Annotated[DreamQuery, Query()], workspace: Workspace, backend: Backend
) -> Page[Dream]:
    return await backend.read(read_model.page, workspace, query)


@router.get("/dreams/{dream_id}")
async def get_dream(dream_id: DreamIdPath, workspace: Workspace, backend: Backend) -> Dream:
    if dream := await backend.read(read_model.get, workspace, dream_id):
        return dream
    raise Refused(not_found("dream"))


@router.post("/dreams/{dream_id}/cancel", dependencies=NO_BODY)
async def cancel_dream(dream_id: DreamIdPath, workspace: Workspace, backend: Backend) -> Dream:
    return await backend.command(Command(workspace, dream_id, "cancel"))


@router.post("/dreams/{dream_id}/archive", dependencies=NO_BODY)
async def archive_dream(dream_id: DreamIdPath, workspace: Workspace, backend: Backend) -> Dream:
    return await backend.command(Command(workspace, dream_id, "archive"))


@router.get("/dreams/{dream_id}/events")
async def list_dream_events(
    dream_id: DreamIdPath,
    workspace: Workspace,
    backend: Backend,
    after_version: Annotated[int, Query(ge=0, lt=2**31)] = 0,
) -> EventList:
    await backend.read(reports.state, workspace, dream_id)
    events = await backend.read(event_log.of_dream, dream_id, after_version)
    return EventList.model_validate_json(f'{{"data": [{",".join(events)}]}}')


@router.get("/dreams/{dream_id}/progress")
async def get_dream_progress(dream_id: DreamIdPath, workspace: Workspace, backend: Backend) -> Progress:
    if progress := await backend.read(dreams.progress, workspace, dream_id):
        return progress
    raise Refused(not_found("dream"))


@router.get("/dreams/{dream_id}/report")
async def get_dream_report(dream_id: DreamIdPath, workspace: Workspace, backend: Backend) -> Report:
    return await backend.read(reports.report, workspace, dream_id)


@router.post("/dreams/{dream_id}/changes/{change_id}/undo", dependencies=NO_BODY)
async def undo_change(
    dream_id: DreamIdPath, change_id: CallerId, workspace: Workspace, backend: Backend
) -> Reversal:
    return await backend.write(undoing.undo_change, workspace, dream_id, change_id)


@router.post("/dreams/{dream_id}/revert")
async def revert_dream(
    dream_id: DreamIdPath,
    workspace: Workspace,
    backend: Backend,
    given: RevertRequest | None = None,
    dry_run: Annotated[bool, Query(description="The same as in the body.")] = False,
) -> Reversal:
    return await backend.write(undoing.revert, workspace, dream_id, dry_run or bool(given and given.dry_run))
