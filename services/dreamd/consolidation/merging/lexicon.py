"""The cue words of every language, from cues/*.toml. Stores mix languages, so all apply at once.

What a word is:

- `silent` words are skipped. `links`, `equals` and `joins` are grammar; a join also starts a new clause.
- `negation` reverses a clause.
- `soft` verbs say little by themselves, and `synonyms` are ordinary words with one meaning.
- `numbers`, `values`, `scoping` and `limiting` words must agree exactly. A scoping word in a heading says who or
  what the section is about. A limiting word weakens or narrows its whole statement.

What it may also be:

- `adding` starts a detail that leaves the words before it true; `narrowing` starts a condition.
- `lead_ins` start or end a clause that governs the next one.
- `towards` and `away` give a direction, `agent` marks who acts, and `degree` gives only a strength.
- `male` and `female` are pronouns, and `definite` is the article of a thing that there is one of.
- `unsaid` words go without saying in a terse note: "eat" in "no pork", "code" in "formatted with Black".
  So do `generic` nouns, unless they qualify another word.
- `implies` gives the words that make another needless: whoever drives has a car.
- `doers` and `deeds` are endings that make a noun of a verb.
- `orders` open an order, and `wishes` ask for something as one does.
- `below` makes a limit of the number after it.
- `copulas` let their two sides change places.
- `own` headings are about the user.
- `pointing` opens a statement that leans on its neighbours.
- `filler` headings say nothing of their entries, and `topics` only sort them, unless they are `opposites`.
  A `broad` topic is never the subject of its entries, as "Backups" can be.
- `as_of` marks the date on which a statement held. `clock` and `half_past` follow an hour.
"""

import tomllib
from collections import defaultdict
from functools import lru_cache
from importlib.resources import files
from typing import Literal

Kind = Literal[
    "link", "equals", "join", "negation", "soft", "word", "name", "number", "value", "scoping", "limiting"
]

_LANGUAGES = [
    tomllib.loads(file.read_text(encoding="utf-8"))
    for file in sorted((files(__package__) / "cues").iterdir(), key=lambda file: file.name)
    if file.name.endswith(".toml")
]
_LISTS: dict[str, Kind] = {"links": "link", "equals": "equals", "joins": "join", "negation": "negation"}
_TABLES: dict[str, Kind] = {
    "soft": "soft",
    "synonyms": "word",
    "numbers": "number",
    "values": "value",
    "scoping": "scoping",
    "limiting": "limiting",
}


def _split(words: str) -> list[str]:
    return [" ".join(word.split()) for word in words.split(",") if word.strip()]


def cues(name: str) -> list[str]:
    return [word for language in _LANGUAGES for word in _split(language.get(name, ""))]


def _table(name: str) -> list[tuple[str, str]]:
    """Each word with its key."""
    tables = (language.get(name, {}) for language in _LANGUAGES)
    return [(word, key) for table in tables for key, words in table.items() for word in _split(words)]


OPPOSITES = dict(_table("opposites"))
IMPLIES = _table("implies")
_SUFFIXES = cues("suffixes")


@lru_cache(maxsize=50_000)
def stem(word: str) -> str:
    """Crude, but the same for "pin", "pins" and "pinned"."""
    for suffix in _SUFFIXES:
        if word.endswith(suffix) and len(word) - len(suffix) >= 3:
            word = word.removesuffix(suffix)
            break
    if len(word) > 3 and word[-1] in ("e", "y", word[-2]):
        word = word[:-1]
    return word


def _meanings() -> dict[str, list[tuple[Kind, str]]]:
    meanings: dict[str, list[tuple[Kind, str]]] = defaultdict(list, {word: [] for word in cues("silent")})
    for name, kind in _LISTS.items():
        for word in cues(name):
            meanings[word].append((kind, "not" if kind == "negation" else word))
    for name, kind in _TABLES.items():
        for word, key in _table(name):
            meanings[word].append((kind, key))
    return {word: list(dict.fromkeys(found)) for word, found in meanings.items()}


# A cue word's kinds, each with the key that its synonyms share. "dislike" is a negation and the soft verb "like".
MEANINGS = _meanings()
_INFLECTED = {
    form: meanings
    for word, meanings in MEANINGS.items()
    if word.isascii() and len(word) > 2 and meanings
    if meanings[-1][0] in ("soft", "word", "negation")
    for root in {word, word.removesuffix("e"), word + word[-1], word.removesuffix("y") + "i"}
    for form in (f"{word}s", f"{root}es", f"{root}ed", f"{root}ing")
}


def meanings_of(word: str) -> list[tuple[Kind, str]] | None:
    """None for an ordinary word. `word` is in lower case."""
    for found in (MEANINGS.get(word), _INFLECTED.get(word), MEANINGS.get(word.removesuffix("s")) or None):
        if found is not None:
            return found
    return None
