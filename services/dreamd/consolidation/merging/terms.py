"""Reads a statement as terms that can be compared: words, names, numbers and the grammar between them."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from dreamd.consolidation.merging.figures import FIGURES, PERIODS, after_noon, figure_key, is_time
from dreamd.consolidation.merging.lexicon import MEANINGS, Kind, cues, meanings_of, stem

# Kinds that no rewording may change.
EXACT: frozenset[Kind] = frozenset({"name", "number", "value", "scoping", "limiting"})
CONTENT = EXACT | {"word"}


class Term(NamedTuple):
    kind: Kind
    # The same for synonyms and inflections.
    key: str
    text: str
    start: int
    clause: int


def _any_of(words: Iterable[str]) -> str:
    return "|".join(map(re.escape, sorted(words, key=lambda word: (-len(word), word))))


_HAN, _HIRAGANA, _KATAKANA = "\u3400-\u9fff々", "\u3041-\u309f", "\u30a1-\u30faー"
_UNSPACED = re.compile(f"[{_HAN}{_HIRAGANA}{_KATAKANA}]")
_LETTER = rf"[^\W{_HAN}{_HIRAGANA}{_KATAKANA}]"
_PHRASES = [word for word in MEANINGS if re.fullmatch(r"[a-z]+[ /'-][a-z /'-]*|'[a-z]+|k8s", word)]
_UNSPACED_CUES = [
    word for word in MEANINGS if _UNSPACED.match(word) and not re.fullmatch(f"[{_KATAKANA}]+", word)
]
# What follows the slash in "req/min" and "mon/thu", which are no paths.
_PERIOD = _any_of(
    word for word, found in MEANINGS.items() if word.isascii() and found and found[0][1] in PERIODS
)
_BELOW = frozenset(cues("below"))
_TOKEN = re.compile(
    rf"""{FIGURES}
      | (?P<per>/(?=(?:{_PERIOD})s?(?![\w/-]|\.\w))(?<=\w/))
      | (?P<rate>(?:[a-z]+|\d[\d,.]*)(?=/(?:{_PERIOD})s?(?![\w/-]|\.\w)))
      | (?P<phrase>(?=[a-z]*[ /'8-])(?:{_any_of(_PHRASES)})s?(?![a-z])
            | (?={_UNSPACED.pattern})(?:{_any_of(_UNSPACED_CUES)}))
      | (?P<number>(?:(?<![\w)])-|v)?\d+(?:,\d{{3}})*(?:\.\d+)*)(?:st|nd|rd|th|x)?(?![-_./:]?\d|[_/]{_LETTER})
      | (?P<code>(?:(?<!\w)(?:--?|~?/|\.)){_LETTER}+(?:[-_./:@]+{_LETTER}+)*
            | {_LETTER}+(?:(?:[_./@]|://|[-:](?=\d)){_LETTER}+)+(?:[-_./:@]{_LETTER}+)* | {_LETTER}+(?:\+\+|\#|/(?!\w)))
      | (?P<word>{_LETTER}+|[{_KATAKANA}]+|[{_HAN}{_HIRAGANA}])
      | (?P<stop>[,;.!。、()—–]|\ -\ )
      | (?P<symbol>[-=<>]>|[<>]=|[^\s"'“”‘「」『』《》*・\-\[\]])""",
    re.IGNORECASE | re.VERBOSE,
)


def normal(text: str) -> str:
    return unicodedata.normalize("NFKC", text).replace("’", "'")


def unspaced(text: str) -> bool:
    """Whether it starts in a script that is written without spaces."""
    return bool(_UNSPACED.match(text))


def read_terms(text: str) -> list[Term]:
    """`text` is `normal`. Chinese characters are terms one by one, so no dictionary is needed."""
    terms: list[Term] = []
    clause, mixed = 0, bool(_UNSPACED.search(text))
    for token in _TOKEN.finditer(text):
        opens = not terms or terms[-1].text in ".!:"
        for kind, key in _meanings(token, named=mixed or not opens, mixed=mixed):
            if kind == "number" and terms and terms[-1].text.lower() in _BELOW:
                terms[-1] = terms[-1]._replace(kind="value", key="most")
            clause += kind == "join"
            terms.append(Term(kind, key, token[0], token.start(), clause))
    while terms and terms[-1].kind == "join":
        terms.pop()
    return list(_without_endings(_on_the_long_clock(terms)))


def _meanings(token: re.Match[str], *, named: bool, mixed: bool) -> list[tuple[Kind, str]]:
    text, lower = token[0], token[0].lower()
    if figure := figure_key(token):
        return [("number", figure)]
    if token["per"]:
        return [("link", "per")]
    if digits := token["number"] or (token["rate"] and text[0].isdigit() and text):
        return [("number", re.sub(r"^0(?=\d$)|[,v]", "", digits.lower()))]
    if token["stop"]:
        return [("join", text)]
    known = meanings_of(lower)
    # A capital makes a name of a small word: "Plan A", "written in Go".
    capital = named and text.istitle() and text != "I"
    if known is not None and not (capital and all(kind in ("soft", "link") for kind, _ in known)):
        return known
    if token["code"] or token["symbol"] or any(map(str.isdigit, text)):
        return [("value", lower)]
    is_name = (named and text[0].isupper()) or text[1:] != lower[1:] or (mixed and text.isascii())
    return [("name" if is_name else "word", stem(lower) if text.isascii() else lower.rstrip("ー"))]


def _on_the_long_clock(terms: list[Term]) -> list[Term]:
    """Eleven in the evening is 23:00."""
    times = [at for at, term in enumerate(terms) if term.kind == "number" and is_time(term.key)]
    if len(times) == 1 and "m" not in (time := terms[times[0]]).text.lower():
        parts = {term.key for term in terms if term.kind == "scoping" and term.clause == time.clause}
        if parts & {"afternoon", "evening"} and "morning" not in parts:
            terms[times[0]] = time._replace(key=after_noon(time.key))
    return terms


def _without_endings(terms: list[Term]) -> Iterator[Term]:
    """Drops the kana that inflect the character before them."""
    inflects = -1
    for term in terms:
        if term.kind == "word" and re.fullmatch(f"[{_HIRAGANA}]", term.text) and term.start <= inflects:
            continue
        if re.search(f"[{_HAN}]", term.text):
            inflects = term.start + len(term.text) + 1
        elif term.kind in ("link", "equals", "join"):
            inflects = -1
        yield term


def keys(terms: Iterable[Term]) -> frozenset[str]:
    return frozenset(term.key for term in terms if term.kind in CONTENT)


def spell(terms: Iterable[Term]) -> str:
    return " ".join("".join(t.text if unspaced(t.text) else f" {t.text} " for t in terms).split())
