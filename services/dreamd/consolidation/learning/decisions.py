"""Decides what each statement does to the store, in the order in which they were said."""

from collections.abc import Sequence

import numpy as np

from dreamd.consolidation.encoders import Encoders, Vectors
from dreamd.consolidation.learning import matching
from dreamd.consolidation.learning.comparison import Pair, by_inference, by_overlap
from dreamd.consolidation.learning.drafting import Draft
from dreamd.consolidation.learning.editing import parts_of, revised, without
from dreamd.consolidation.learning.notes import search_keys
from dreamd.consolidation.learning.statements import ENOUGH_TO_ADD, Statement
from dreamd.consolidation.learning.subjects import Cast
from dreamd.consolidation.learning.terms import coverage, shared, terms_of, weight
from dreamd.consolidation.learning.wording import entry_text, task_text

# Overwriting a true fact is worse than missing a change, so an even chance only lists a conflict.
ENOUGH_TO_REPLACE = 0.6
_ENOUGH_FOR_CONFLICT = 0.35
# The inference model is asked only about this many pairs a statement, and only where overlap leaves doubt.
_MOST_INFERENCES = 2
_DOUBTFUL = (0.08, 0.97)


class Decider:
    def __init__(self, draft: Draft, cast: Cast, models: Encoders) -> None:
        self._draft, self._cast, self._models = draft, cast, models

    async def heed(self, statement: Statement, vector: Vectors) -> None:
        if statement.kind == "forget":
            return await self._forget(statement, vector)
        notes = self._draft.notes
        self._cast.meet(statement.text, statement.language)
        spoken = f"{statement.text} {statement.context if statement.has('leaning') or len(statement.terms) < 3 else ''}"
        near = notes.near(search_keys(spoken, statement.language), vector)
        pairs = [Pair(statement, note, float(notes.vector(note) @ vector), self._cast) for note in near]
        settled = (
            await self._task(statement, pairs)
            or await self._taste(statement, [pair for pair in pairs if not pair.other_subject])
            or await self._fact(statement, [pair for pair in pairs if not pair.other_subject])
        )
        if not settled:
            await self._add(statement, pairs)

    async def _task(self, statement: Statement, pairs: Sequence[Pair]) -> bool:
        found = matching.same_task(statement, pairs)
        if statement.kind == "todo":
            if not found and statement.lasting >= ENOUGH_TO_ADD and statement.whole and statement.terms:
                near = self._draft.task_list(statement.language)
                await self._draft.add(statement, task_text(statement, labelled=not near), near)
            return True
        if found and statement.chance("done", "ended") > 0.25:
            await self._draft.finish(statement, found.note)
            return True
        return False

    async def _taste(self, statement: Statement, pairs: Sequence[Pair]) -> bool:
        if not statement.stance or (statement.lasting < ENOUGH_TO_ADD and not statement.has("past")):
            return False
        found = matching.same_taste([pair for pair in pairs if not pair.note.entry.history])
        for pair in (pair for pair in found if pair.note.stance != statement.stance):
            note, language = pair.note, pair.note.language
            liked = matching.liked_in(note)
            if note.entry.columns or (
                coverage(liked, statement.terms) < 0.7 and language.has("conjunction", note.text)
            ):
                named = shared(terms_of(note.entry.body, language), matching.taste_terms(statement))
                if (rest := without(note.entry.body, language, named, bool(note.entry.columns))) is None:
                    self._draft.conflict(statement, note)
                else:
                    await self._draft.rewrite(statement, note, rest)
                return False
            # "I used to like X" with nothing more says only that the entry is over.
            bare = statement.has("past") and statement.whole == statement.text
            filed = not language.has("liking", note.text) and not language.has("disliking", note.text)
            await self._draft.rewrite(statement, note, "" if bare or filed else entry_text(statement))
            if filed:
                return False
        return bool(found)

    async def _fact(self, statement: Statement, pairs: Sequence[Pair]) -> bool:
        pairs = [pair for pair in pairs if not pair.note.entry.history and not pair.note.is_task]
        if not pairs or (statement.has("past") and statement.stance):
            return False
        chances = await self._judge(pairs)
        if statement.lasting < ENOUGH_TO_ADD:
            chances *= 0.5 + statement.lasting
        best = pairs[int(chances[:, 1].argmax())]
        if chances[:, 1].max() < _ENOUGH_FOR_CONFLICT or (
            statement.stance and best.note.stance and not statement.has("change")
        ):
            return self._is_known(statement, pairs, chances[:, 2])
        copies = [pair for pair in pairs if pair is best or _is_copy(pair, best)]
        tied = any(
            pair not in copies and pair.fit >= best.fit and chance > chances[:, 1].max() - 0.15
            for pair, chance in zip(pairs, chances[:, 1], strict=True)
        )
        body = revised(best) if chances[:, 1].max() >= ENOUGH_TO_REPLACE and not tied else None
        if body is None:
            if statement.lasting >= ENOUGH_TO_ADD:
                self._draft.conflict(statement, best.note)
            return False
        for pair in copies:
            if (new := revised(pair)) is not None:
                await self._draft.rewrite(statement, pair.note, new)
        return True

    async def _judge(self, pairs: Sequence[Pair]) -> Vectors:
        features = np.array([pair.features(pairs) for pair in pairs], np.float32)
        chances = by_overlap(features)
        likeliest = np.argsort(-chances[:, 1])[:_MOST_INFERENCES]
        if doubtful := [at for at in likeliest if _DOUBTFUL[0] < chances[at, 1] < _DOUBTFUL[1]]:
            inferences = await self._models.judge.infer(
                [pairs[at].question for at in doubtful], self._draft.host
            )
            chances[doubtful] = by_inference(features[doubtful], inferences)
        return chances

    def _is_known(self, statement: Statement, pairs: Sequence[Pair], chances: Vectors) -> bool:
        for pair, chance in zip(pairs, chances, strict=True):
            adds_value = any(term.kind not in ("word", "character") for term in pair.only_said)
            if not pair.opposed and not adds_value and chance > (0.2 if not pair.only_said else 0.7):
                return True
        return False

    async def _add(self, statement: Statement, pairs: Sequence[Pair]) -> None:
        if statement.lasting < ENOUGH_TO_ADD or not statement.whole or statement.kind == "done":
            return
        if weight(statement.terms) < 1 or (statement.has("past") and statement.whole == statement.text):
            return
        if (before := statement.follows) and self._draft.heeded(before):
            await self._draft.extend(before, statement)
            return
        kin = [
            pair.note for pair in pairs if statement.stance and pair.note.stance and not pair.other_subject
        ]
        near = next(
            (note for note in kin if note.entry.path and note.language.has("liking", note.text)), None
        )
        await self._draft.add(statement, entry_text(statement), near)

    async def _forget(self, statement: Statement, vector: Vectors) -> None:
        notes, topic = self._draft.notes, matching.to_forget(statement)
        if not topic:
            found = self._draft.just_added(statement)
        else:
            found = matching.forgotten(topic, notes.holding(term.key[:5] for term in topic))
        for note in found:
            terms = terms_of(note.entry.body, note.language)
            several = len(parts_of(note.entry.body, note.language)) > 1 and note.entry.kind != "pending"
            rest = (
                without(note.entry.body, note.language, shared(terms, topic), is_row=False) if several else ""
            )
            await self._draft.rewrite(statement, note, "" if note.entry.columns else rest or "")
        if topic and not found:
            self._draft.nothing_to_forget(statement)


def _is_copy(pair: Pair, best: Pair) -> bool:
    """Another wording of the same fact, which would otherwise outlive the change."""
    one, other = pair.note, best.note
    apart = one.entry.path == other.entry.path and one.setting != other.setting
    nested = max(coverage(one.terms, other.terms), coverage(other.terms, one.terms)) == 1
    return (
        nested
        and not apart
        and pair.fit >= best.fit - 0.5
        and min(coverage(one.terms, other.terms), coverage(other.terms, one.terms)) > 0.7
    )
