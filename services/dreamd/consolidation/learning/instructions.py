"""Follows instructions that name topics to ignore or to keep to. No other kind can be followed locally."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

from dreamd.consolidation.encoders import Encoders
from dreamd.consolidation.host import Host
from dreamd.consolidation.learning.clauses import Clause, split_clauses
from dreamd.consolidation.learning.language import Language
from dreamd.consolidation.learning.statements import Statement
from dreamd.consolidation.learning.terms import coverage, terms_of
from dreamd.contracts.report import Notice

Order = Literal["ignore", "focus", "keep"]
_ORDERS: tuple[Order, ...] = ("ignore", "focus", "keep")
_MOST_TOPICS = 12


@dataclass(frozen=True)
class Topic:
    order: Order
    text: str
    language: Language


@dataclass(frozen=True)
class Instructions:
    topics: Sequence[Topic]
    notices: Sequence[Notice]


def parse_instructions(text: str) -> Instructions:
    topics: list[Topic] = []
    unfollowed: dict[int, None] = {}
    for clause in split_clauses(text):
        last = topics[-1].order if topics and clause.start and text[clause.start - 1] in "，、" else None
        found = list(_topics(clause, last))
        topics += found
        if not found or len(topics) > _MOST_TOPICS:
            unfollowed[clause.sentence + 1] = None
    message = (
        f"Sentence {', '.join(map(str, unfollowed))} of the instructions was not followed in full. Without an LLM,"
        f" instructions can only name topics to ignore or to focus on, {_MOST_TOPICS} at most."
    )
    notices = [Notice(code="instructions_not_followed", message=message)] if unfollowed else []
    return Instructions(topics[:_MOST_TOPICS], notices)


def _topics(clause: Clause, last: Order | None) -> Iterator[Topic]:
    language = clause.language
    for text in language["next_order"].split(clause.text):
        order = next((order for order in _ORDERS if language.has(order, text)), last)
        if order is None or language.has("manner", text):
            continue
        if order == "ignore" and language.has("exception", text):
            order, text = "focus", language["exception"].sub(" ", language["ignore"].sub(" ", text))
        bare = language["topic_filler"].sub(" ", language[order].sub(" ", text))
        for topic in language["list_separator"].split(bare):
            if terms_of(topic, language):
                yield Topic(order, " ".join(topic.split()), language)


async def allowed(
    statements: Sequence[Statement], topics: Sequence[Topic], models: Encoders, host: Host
) -> list[bool]:
    """A request to forget is heeded whatever the instructions say."""
    if not statements or all(topic.order == "keep" for topic in topics):
        return [True] * len(statements)
    texts = [statement.whole or statement.text for statement in statements]
    vectors = await models.embedder.embed([*texts, *(topic.text for topic in topics)], host)
    similarity = vectors[: len(texts)] @ vectors[len(texts) :].T
    questions = [(text, topic.language.about.format(topic=topic.text)) for text in texts for topic in topics]
    inferences = iter(await models.judge.infer(questions, host))
    focused = any(topic.order == "focus" for topic in topics)
    verdicts = []
    for statement, row in zip(statements, similarity, strict=True):
        scores = dict.fromkeys(_ORDERS, 0.0)
        for topic, cosine in zip(topics, row, strict=True):
            named = coverage(terms_of(topic.text, topic.language), statement.terms)
            # A middling entailment says little: the model gives one to most pairs in Japanese.
            score = float(cosine) + 0.3 * next(inferences).entailment ** 2 + 0.4 * named
            scores[topic.order] = max(scores[topic.order], score)
        wanted = max(scores["focus"], scores["keep"])
        ignored = scores["ignore"] > max(_ON_TOPIC, wanted)
        verdicts.append(statement.kind == "forget" or not (ignored or (focused and wanted < _NEAR_TOPIC)))
    return verdicts


_ON_TOPIC = 0.35
_NEAR_TOPIC = 0.25
