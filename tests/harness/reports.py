"""Applies a report as a caller would, with none of the product's code."""


def replay(report, files):
    contents = {path: text.encode() for path, text in files.items()}
    edits = [edit for change in report["changes"] for edit in change["edits"]]
    # From the end, so that offsets stay true. Insertions at one offset keep the report's order.
    for edit in sorted(edits, key=lambda edit: (edit["offset"], edit["length"]))[::-1]:
        old, start = contents.get(edit["path"], b""), edit["offset"]
        contents[edit["path"]] = old[:start] + edit["after"].encode() + old[start + edit["length"] :]
    return {path: content.decode() for path, content in contents.items() if content or files.get(path) == ""}
