"""What a page must know of the script that a text is written in."""

import re

HAN = "\u3005\u3400-\u4dbf\u4e00-\u9fff\uf900-\ufaff\U00020000-\U000323af"
HIRAGANA = "\u3041-\u309f"
KATAKANA = "\u30a1-\u30fa\u30fc-\u30ff\uff66-\uff9f"

_LANGUAGES = {
    "ja": re.compile(f"[{HIRAGANA}{KATAKANA}]"),
    "ko": re.compile("[\uac00-\ud7a3]"),
    "zh": re.compile(f"[{HAN}]"),
}
# Controls, overrides of direction, and tag characters: a model reads them, and a reviewer would not.
_UNSEEN = re.compile(
    "[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\u200b\u202a-\u202e\u2066-\u2069\U000e0000-\U000e007f]"
)


def language(text: str) -> str:
    """For `lang`, by which a browser picks Chinese or Japanese shapes for one character. Empty is unknown."""
    return next((name for name, script in _LANGUAGES.items() if script.search(text)), "")


def reveal(text: str) -> str:
    return _UNSEEN.sub(lambda found: f"‹U+{ord(found[0]):04X}›", text)
