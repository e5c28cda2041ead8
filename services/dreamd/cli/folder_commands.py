"""The commands that work on a folder of memory files."""

from pathlib import Path
from typing import Annotated, Any

import typer
from typer.core import TyperCommand

from dreamd.cli.arguments import DreamArgument, TierName, path_argument
from dreamd.cli.data_folder import DataOption, data_folder
from dreamd.cli.folders import session_commands
from dreamd.cli.listing import JsonOption

app = typer.Typer()
app.add_typer(session_commands.app, name="sessions")

_LIST_OPTIONS = ("--sessions", "--skip")


class _WithLists(TyperCommand):
    """Lets one option take many values, as a shell pattern gives them: `--sessions logs/*.jsonl`."""

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        spelt_out: list[str] = []
        option = None
        for word in args:
            if word.startswith("-"):
                option = word.partition("=")[0]
            elif option in _LIST_OPTIONS and spelt_out[-1] != option:
                spelt_out.append(option)
            spelt_out.append(word)
        listed = next((word for word in spelt_out if word in _LIST_OPTIONS), None)
        try:
            return super().parse_args(ctx, spelt_out)
        except typer.BadParameter as error:
            if listed and (shown := error.format_message()).startswith("Missing argument"):
                ctx.fail(f"{shown} Put it before {listed}, which takes every word after it.")
            raise


_FolderArgument = Annotated[
    Path, typer.Argument(metavar="DIR", parser=path_argument, help="A folder of memory files.")
]


@app.command(cls=_WithLists)
def dream(
    directory: _FolderArgument,
    sessions: Annotated[
        list[Path] | None,
        typer.Option(
            metavar="PATH...",
            parser=path_argument,
            help="Transcripts to learn from: files, or folders of them.",
        ),
    ] = None,
    model: Annotated[TierName, typer.Option(case_sensitive=False, help="The tier.")] = TierName.auto,
    instructions: Annotated[str, typer.Option(metavar="TEXT", help="What to focus on, or to leave.")] = "",
    out: Annotated[
        Path | None,
        typer.Option(metavar="DIR", parser=path_argument, help="Write the result to a new folder."),
    ] = None,
    apply: Annotated[bool, typer.Option("--apply", help="Write the result in place, with a backup.")] = False,
    as_json: JsonOption = False,
    data: DataOption = None,
) -> None:
    """Tidy a memory folder, and learn from transcripts.

    Shows each change with its evidence, and writes nothing without --out or --apply. Ctrl-C cancels the dream.
    """
    from dreamd.cli.folders import flows
    from dreamd.cli.signals import run_interruptibly

    options = flows.DreamOptions(sessions or (), model.value, instructions, out, apply, as_json)
    run_interruptibly(lambda _: flows.dream(data_folder(data), directory, options))


@app.command(cls=_WithLists)
def apply(
    dream_id: DreamArgument,
    skip: Annotated[
        list[str] | None,
        typer.Option(metavar="CHANGE_ID...", help="Leave these out, now and in later dreams."),
    ] = None,
    as_json: JsonOption = False,
    data: DataOption = None,
) -> None:
    """Write what `dreamd dream` showed to its folder.

    Refuses if a file has changed since. Keeps a backup for `dreamd restore`.
    """
    from dreamd.cli.folders import flows
    from dreamd.cli.signals import run_interruptibly

    skipped = [name for value in skip or () for name in value.replace(",", " ").split()]
    run_interruptibly(lambda _: flows.apply(data_folder(data), dream_id, skipped, as_json=as_json))


@app.command()
def restore(
    directory: _FolderArgument,
    keep_edited: Annotated[
        bool, typer.Option("--keep-edited", help="Leave files that have changed since, and restore the rest.")
    ] = False,
    as_json: JsonOption = False,
    data: DataOption = None,
) -> None:
    """Take back the last dream applied to a folder.

    Run it again for the one before.
    """
    from dreamd.cli.folders import flows

    flows.restore(data_folder(data), directory, keep_edited=keep_edited, as_json=as_json)
