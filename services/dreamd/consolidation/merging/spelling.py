"""Spells one statement's words as another does. The models doubt that "tues 14:00" is "Tuesdays at 2pm"."""

from collections.abc import Iterator, Sequence

from dreamd.consolidation.merging.lexicon import meanings_of
from dreamd.consolidation.merging.terms import CONTENT, Term, keys

# Shorter words that differ by a letter are often two words: "desert" and "dessert", "trial" and "trail".
_LEAST_TYPO_LETTERS = 7

# Where a text is to change, and what to write there.
_Edit = tuple[int, int, str]


def respelled(text: str, terms: Sequence[Term], model: Sequence[Term]) -> str:
    """`text`, read as `terms`, with the abbreviations, figures and slips of `model` in place of its own."""
    spelt = {term.key: term for term in reversed(model) if term.kind in CONTENT}
    own = keys(terms)
    spare = [term for key, term in spelt.items() if key not in own]
    edits = list(_initials(terms, model, spare)) if spare else []
    for term in terms:
        if term.text in ("+", "&") and any(one.key == "and" for one in model):
            edits.append((term.start, _end(term), "and"))
        elif term.kind not in CONTENT:
            # In lower case, "go" reads as a verb.
            names = (one for one in spare if one.kind == "name" and one.text.lower() == term.text)
            edits += ((term.start, _end(term), name.text) for name in names if term.kind == "soft")
        elif other := spelt.get(term.key):
            if _is_other_spelling(term, other):
                edits.append((term.start, _end(term), other.text))
        elif other := next((one for one in spare if _same_time(term, one) or _is_typo(term, one)), None):
            edits.append((term.start, _end(term), other.text))
    limit = len(text)
    for start, end, word in sorted(edits, reverse=True):
        if end <= limit:
            text, limit = _with(text, start, end, word), start
    return text


def _end(term: Term) -> int:
    return term.start + len(term.text)


def _with(text: str, start: int, end: int, word: str) -> str:
    """Keeps "6h" from becoming "6hours", and "$5" from becoming "usd5"."""
    before, after = text[:start], text[end:]
    return f"{before}{_gap(before[-1:] + word[0])}{word}{_gap(word[-1] + after[:1])}{after}".strip()


def _gap(pair: str) -> str:
    return " " if pair.isalnum() and (pair.isascii() or pair.isnumeric()) else ""


def _is_other_spelling(term: Term, other: Term) -> bool:
    """Inflections stay, for they carry the tense."""
    mine, theirs = term.text.lower(), other.text.lower()
    if term.kind == "number" or mine == theirs:
        return mine != theirs or (other.kind == "name" and term.kind != "name")
    if meanings_of(mine) is None or not mine[0].isalpha():
        return False
    return _shared_start(mine, theirs) < 5 or len(mine) + 3 < len(theirs)


def _shared_start(one: str, other: str) -> int:
    differing = (at for at, (x, y) in enumerate(zip(one, other, strict=False)) if x != y)
    return next(differing, min(len(one), len(other)))


def _same_time(term: Term, other: Term) -> bool:
    """Whether one is "7" or "7.45" and the other "7:00" or "7:45"."""
    if term.kind != "number" or other.kind != "number":
        return False
    bare, time = sorted((term.key, other.key), key=lambda key: ":" in key)
    return time in (f"{bare}:00", bare.replace(".", ":"))


def _is_typo(term: Term, other: Term) -> bool:
    """A doubled letter, a stray "h" or two letters swapped, past the start of a long word that is no name."""
    short, long = sorted((term.text.lower(), other.text.lower()), key=len)
    if len(short) < _LEAST_TYPO_LETTERS or {term.kind, other.kind} != {"word"} or not long.isascii():
        return False
    at = _shared_start(short, long)
    if not 2 <= at < len(short) - 1 or min(len(term.key), len(other.key)) < _LEAST_TYPO_LETTERS:
        return False
    if len(short) == len(long):
        return short[at:] == long[at + 1] + long[at] + long[at + 2 :]
    return short[at:] == long[at + 1 :] and long[at] in (long[at - 1], "h")


def _initials(terms: Sequence[Term], model: Sequence[Term], spare: Sequence[Term]) -> Iterator[_Edit]:
    """Writes "PO" out where only the model has "purchase order"."""
    known = keys(model)
    for term in terms:
        if term.kind == "name" and term.text.isupper() and len(term.text) > 1 and term.key not in known:
            for at in range(len(model)):
                words = model[at : at + len(term.text)]
                if "".join(word.text[0] for word in words if word in spare).upper() == term.text:
                    yield term.start, _end(term), " ".join(word.text for word in words)
                    break
