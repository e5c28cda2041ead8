"""Bringing the service up to date with a folder and its transcripts, and dreaming over them."""

import asyncio
from collections.abc import Collection, Sequence
from contextlib import suppress
from pathlib import Path

from dreamd.cli.folders.importing import Imports, Owner, import_transcripts
from dreamd.cli.folders.reading import Folder
from dreamd.cli.folders.records import Records, Standing
from dreamd.cli.folders.transfer import push
from dreamd.cli.following import follow
from dreamd.cli.terminal import console, safe
from dreamd.client import Client, DreamdError, RefusedError
from dreamd.contracts.dreams import Dream, Tier
from dreamd.contracts.stores import Store

_CANCEL_SECONDS = 10


async def sync_store(client: Client, records: Records, folder: Folder) -> Standing:
    """Make the folder's store equal to its files."""
    standing = records.record.standing
    store = await _store(client, standing.store_id) if standing else None
    if not (standing and store) or store.status == "archived" or store.superseded_by:
        if standing:
            _warn("The service no longer has this folder's store, so transcripts are read from their start.")
        store = await client.stores.create(
            safe(records.root.name)[:200] or "/", description="Kept by `dreamd dream`."
        )
        standing = Standing(store_id=store.id, owner_id=store.id)
    elif not await _store(client, standing.owner_id):
        standing = Standing(store_id=store.id, owner_id=store.id, read=standing.read)
    records.record.standing = standing
    records.save()
    # Without `left_alone`, so that a memory goes too once its file is a link, or too large.
    await push(client, store.id, Folder(folder.files), delete=True)
    return standing


async def sync_sessions(
    client: Client, records: Records, standing: Standing, paths: Sequence[Path]
) -> Imports:
    """The store owns the sessions, so a dream reads what is unread of any number of them."""
    sent = records.record.sessions
    held = {session.id async for session in client.sessions.list(memory_store_id=standing.owner_id)}
    for name in [name for name in sent if sent[name].session_id not in held]:
        del sent[name]
    try:
        imports = await import_transcripts(client, paths, Owner(memory_store_id=standing.owner_id), sent)
    finally:
        records.save()
    await withdraw_sessions(
        client, records, keep={*standing.read, *(it.session_id for it in imports.sessions)}
    )
    return imports


async def withdraw_sessions(client: Client, records: Records, keep: Collection[str]) -> None:
    """Delete those that only a preview has read, or a mistaken path would feed every later dream."""
    sessions = records.record.sessions
    for name in [name for name, sent in sessions.items() if sent.session_id not in keep]:
        await client.sessions.delete(sessions.pop(name).session_id)
    records.save()


async def run_dream(client: Client, store_id: str, model: Tier, instructions: str) -> Dream:
    """The dream once it has ended. Cancelling this cancels the dream."""
    creating = asyncio.ensure_future(
        client.dreams.create(memory_store_id=store_id, model=model, instructions=instructions)
    )
    try:
        # Shielded, because a dream whose id never arrived could not be canceled.
        return await follow(client, (await asyncio.shield(creating)).id)
    except asyncio.CancelledError:
        with suppress(DreamdError, TimeoutError):
            async with asyncio.timeout(_CANCEL_SECONDS):
                canceled = await client.dreams.cancel((await creating).id)
                _warn(f"Canceled {canceled.id}. Nothing was written.")
        raise


async def record_skips(client: Client, dream_id: str, change_ids: Sequence[str]) -> None:
    """Undo them in the output store, whose lineage then keeps later dreams from proposing them."""
    for change_id in change_ids:
        try:
            await client.dreams.undo(dream_id, change_id)
        except RefusedError as refusal:
            if refusal.type not in ("not_found_error", "conflict_error"):
                raise
            _warn(f"{change_id} is skipped, but may be proposed again: {refusal.message}")


async def _store(client: Client, store_id: str) -> Store | None:
    try:
        return await client.stores.get(store_id)
    except RefusedError as refusal:
        if refusal.type == "not_found_error":
            return None
        raise


def _warn(message: str) -> None:
    console(stderr=True).print(safe(message), style="yellow")
