"""Finds where one clause ends and the next begins when no punctuation says so."""

import re
import zlib
from collections.abc import Iterator, Sequence
from dataclasses import replace

from dreamd.consolidation.learning import kinds
from dreamd.consolidation.learning.clauses import Clause, outline_of, trim
from dreamd.consolidation.learning.network import softmax, sum_rows, weights
from dreamd.consolidation.learning.terms import terms_of, weight

_TOKEN = re.compile(r"[^\s,，、぀-鿿]+|[぀-鿿]")
_COMMA = re.compile(r"[,，、]")
_SHORTEST = 2
_MOST_CUTS = 3
_ASKING = [kinds.KINDS.index("request"), kinds.KINDS.index("question")]


def gaps(text: str) -> Iterator[tuple[int, bool, list[int]]]:
    """For each place between two words: its offset, whether a comma stands there, and its hashed features."""
    tokens = list(_TOKEN.finditer(text))
    words = ["^", *(re.sub(r"\d+", "0", token[0].lower().replace("'", "")) for token in tokens), "$", "$"]
    for at in range(_SHORTEST, len(tokens) - _SHORTEST + 1):
        if not (between := text[tokens[at - 1].end() : tokens[at].start()]) and tokens[at - 1][0].isascii():
            continue
        if tokens[at - 1][0].isdigit() and not tokens[at][0].isascii() and not _COMMA.search(between):
            continue
        comma = bool(_COMMA.search(between))
        before, last, first, second, third = words[at - 1 : at + 4]
        features = (
            f"<{last}", f"<{before} {last}", f"<-{last[-2:]}", f">{first}", f">{first} {second}", f">>{second}",
            f">{first} {second} {third}", f">>>{third}", f"<<{before}", f"{last}|{first}", f"comma {comma}",
        )  # fmt: skip
        hashed = [zlib.crc32(feature.encode(errors="replace")) % kinds.BUCKETS for feature in features]
        yield tokens[at].start(), comma, hashed


def split_run_on(clause: Clause, turn: str, cuts: int = _MOST_CUTS) -> Sequence[Clause]:
    """Cuts only where both sides then read as clauses. In careful writing, only at a comma."""
    said, language = turn[clause.start : clause.end].replace("’", "'"), clause.language
    offset = said.find(clause.text)
    careful = language.code == "en" and turn[:1].isupper() and turn.rstrip().endswith((".", "!", "?"))
    found = [(at, features) for at, comma, features in gaps(outline_of(clause.text)) if comma or not careful]
    if not found or not cuts or offset < 0:
        return [clause]
    chances = softmax(sum_rows(weights()["gaps.table"], [f for _, f in found]) + weights()["gaps.bias"])[:, 1]
    for best in (-chances).argsort()[:2]:
        at = found[best][0]
        left, right = trim(clause.text[:at], language), trim(clause.text[at:], language)
        if (
            (chances[best] < 0.35 and (careful or not _COMMA.search(clause.text, at - 2, at)))
            or not left
            or not right
            or language["opening"].match(left)
            or language["occasion"].fullmatch(left)
            or language["continuing"].match(right)
        ):
            continue
        if _stand_apart(left, right, clause, float(chances[best]), careful):
            cut = clause.start + offset + at
            halves = replace(clause, text=left, end=cut, asked=False), replace(clause, text=right, start=cut)
            return [piece for half in halves for piece in split_run_on(half, turn, cuts - 1)]
    return [clause]


def _stand_apart(left: str, right: str, clause: Clause, chance: float, careful: bool) -> bool:
    rows = kinds.by_words([kinds.word_features(side, clause.language) for side in (left, right)])
    (lasts, goes_on), (asks, then_asks) = map(kinds.lasting_share, rows), rows[:, _ASKING].sum(axis=1)
    at_comma = clause.text[len(left) : len(left) + 1] in ",，、"
    if clause.language.has("question", left):
        return at_comma and goes_on > 0.7 and not clause.asked
    if careful and then_asks < 0.5 and goes_on < 0.8:
        # Most commas of careful writing only separate the items of a list.
        return False
    complete = at_comma or weight(terms_of(left, clause.language)) > 1
    if lasts > 0.5 and (then_asks > 0.5 or (chance > 0.8 and goes_on < 0.2 and complete)):
        return True
    if clause.asked or goes_on < 0.6:
        return False
    if at_comma and (clause.language.has("announcement", left) or (chance > 0.4 and lasts < 0.3)):
        return True
    return chance > (0.6 if at_comma else 0.85) and (lasts > 0.7 or asks > 0.6)
