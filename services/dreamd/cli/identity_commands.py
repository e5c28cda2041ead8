"""`dreamd default-memory` and `dreamd identities`."""

from typing import TYPE_CHECKING, Annotated

import typer

from dreamd.cli.arguments import (
    IdentityArgument,
    StoreArgument,
    TemplateArgument,
    YesOption,
    confirm,
    usable_text,
)
from dreamd.cli.connecting import with_client
from dreamd.cli.data_folder import DataOption
from dreamd.cli.listing import JsonOption, print_fields, print_json
from dreamd.cli.terminal import safe

if TYPE_CHECKING:
    from dreamd.contracts.stores import Mount

default_memory = typer.Typer(help="The store that an agent uses for a person.", no_args_is_help=True)
identities = typer.Typer(help="Erase a person.", no_args_is_help=True)


@default_memory.command()
def get(
    identity: IdentityArgument,
    template: TemplateArgument,
    as_json: JsonOption = False,
    data: DataOption = None,
) -> None:
    """Show which store is a pair's Default Memory."""
    _show(with_client(data, lambda client: client.default_memory(identity, template).get_mount()), as_json)


@default_memory.command("set")
def set_(
    identity: IdentityArgument,
    template: TemplateArgument,
    store_id: StoreArgument,
    expect: Annotated[
        str | None,
        typer.Option(metavar="STORE_ID", callback=usable_text, help="Only in place of this store."),
    ] = None,
    as_json: JsonOption = False,
    data: DataOption = None,
) -> None:
    """Make a store a pair's Default Memory. An earlier one rolls it back."""
    mount = with_client(
        data,
        lambda client: client.default_memory(identity, template).set_mount(
            store_id, expected_store_id=expect
        ),
    )
    _show(mount, as_json)


@identities.command()
def erase(
    identity: IdentityArgument, yes: YesOption = False, as_json: JsonOption = False, data: DataOption = None
) -> None:
    """Delete a person's memories, sessions and reports, for good."""
    confirm(safe(f"Erase every memory, session and report of {identity}, for good?"), yes=yes)
    with_client(data, lambda client: client.erase_identity(identity))
    if as_json:
        print_json({"id": identity, "deleted": True, "type": "identity_deleted"})
    else:
        typer.echo(safe(f"Erased {identity}"))


def _show(mount: "Mount", as_json: bool) -> None:
    if as_json:
        print_json(mount)
    else:
        print_fields(
            {
                "store": mount.memory_store_id,
                "name": mount.name,
                "files": mount.entry_count,
                "since": mount.created_at,
            }
        )
