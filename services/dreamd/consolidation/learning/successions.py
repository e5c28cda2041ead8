"""Reads "we dropped X, it's Y now" as one change, so that Y takes X's place in the entry."""

from collections.abc import Sequence
from dataclasses import replace

from dreamd.consolidation.learning.kinds import certainly
from dreamd.consolidation.learning.reading import Heard
from dreamd.consolidation.learning.statements import Statement
from dreamd.consolidation.proposer import Turn


def succession(ending: Statement, heard: Sequence[Heard], turn: Turn) -> Statement | None:
    """`heard` is the clause that says `ending`, and the next if there is one. The result only edits."""
    language = ending.language
    for count in range(1, len(heard) + 1):
        last = heard[count - 1].clause
        if last.asked or any(language.has(cue, last.text) for cue in ("unsure", "once", "question")):
            return None
        said = "¬" * ending.denied + "; ".join(one.clause.text for one in heard[:count])
        if (text := language.rewrite("succession", said)) != said:
            quote = turn.cite(turn.text[heard[0].clause.start : last.end].strip())
            return replace(
                ending,
                text=text,
                kind="change",
                probabilities=certainly("change"),
                whole="",
                denied=False,
                follows=None,
                evidence=(*ending.evidence[:-1], quote),
            )
    return None
