"""Likes and dislikes: which way a text leans, and about what."""

from dreamd.consolidation.learning.language import Language
from dreamd.consolidation.learning.terms import Term, terms_of


def stance_of(text: str, language: Language) -> int:
    """1 for a liking, -1 for a dislike and 0 for neither, going by the first word of taste."""
    found = [
        (match.start(), -match.end(), stance)
        for stance, pattern in ((1, language["liking"]), (-1, language["disliking"]))
        if (match := pattern.search(text))
    ]
    if not found:
        return 0
    start, end, stance = min(found)
    # Japanese negates after the word.
    around = text[-end : -end + 8] if language.code == "ja" else text[max(start - 25, 0) : start]
    return -stance if language.has("negation", around) else stance


def object_terms(text: str, language: Language) -> tuple[Term, ...]:
    """The terms of what is liked, without a category in brackets or a word such as "films"."""
    bare = language["aside"].sub(lambda aside: " " * len(aside[0]), text)
    specific = terms_of(bare, language, "disliking", "liking", "past", "taste_filler")
    return specific or terms_of(bare, language, "disliking", "liking", "past")


def has_object(text: str, language: Language) -> bool:
    return bool(terms_of(text, language, "disliking", "liking", "past", "taste_verb"))
