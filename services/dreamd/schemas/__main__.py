"""Write the schemas or, with --check, report those that differ from the code."""

import argparse
import json
import sys
from pathlib import Path

from dreamd.api.app import openapi_document
from dreamd.schemas.asyncapi import asyncapi_document
from dreamd.schemas.messages import json_schemas


def _generated(folder: Path) -> dict[Path, str]:
    documents = {f"json/{name}": schema for name, schema in json_schemas().items()}
    documents |= {"asyncapi": asyncapi_document(), "openapi": openapi_document()}
    return {folder / f"{name}.json": json.dumps(body, indent=2) + "\n" for name, body in documents.items()}


def main(arguments: list[str]) -> int:
    parser = argparse.ArgumentParser(prog="python -m dreamd.schemas", description=__doc__)
    parser.add_argument("folder", type=Path, nargs="?", default=Path("schemas"))
    parser.add_argument("--check", action="store_true", help="write nothing; exit with 1 on any difference")
    options = parser.parse_args(arguments)

    generated = _generated(options.folder)
    outdated = [path for path, text in generated.items() if not path.exists() or path.read_text() != text]
    # Never deleted here: a message type that was released must keep working.
    orphans = sorted(set(options.folder.glob("json/*.json")) - set(generated))
    for path in orphans:
        print(f"{path} describes no message in the code.", file=sys.stderr)
    for path in outdated:
        if options.check:
            print(f"{path} is out of date. Run: {parser.prog}", file=sys.stderr)
        else:
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(generated[path])
    return int(bool(orphans or (options.check and outdated)))


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
