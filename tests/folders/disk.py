"""Making folders, and seeing all that is in them."""

import os
import stat


def fill(root, files):
    root.mkdir(parents=True, exist_ok=True)
    for path, content in files.items():
        (root / path).parent.mkdir(parents=True, exist_ok=True)
        (root / path).write_bytes(content.encode() if isinstance(content, str) else content)
    return root


def snapshot(root):
    """Every entry's mode, and its bytes or where it points."""
    found = {}
    for folder, folders, names in os.walk(root):
        for path in (root / folder / name for name in (*folders, *names)):
            mode = path.lstat().st_mode
            content = (
                path.readlink() if stat.S_ISLNK(mode) else path.read_bytes() if stat.S_ISREG(mode) else None
            )
            found[str(path.relative_to(root))] = (mode, content)
    return found


def all_text(root):
    return "".join(path.read_text() for path in sorted(root.rglob("*.md")))
