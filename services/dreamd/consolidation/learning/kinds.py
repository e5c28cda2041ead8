"""Tells what kind of thing a clause says."""

import re
import unicodedata
import zlib
from collections.abc import Sequence
from itertools import pairwise
from typing import Literal, get_args

import numpy as np

from dreamd.consolidation.encoders import Vectors
from dreamd.consolidation.learning.clauses import without_quotations
from dreamd.consolidation.learning.language import Cue, Language
from dreamd.consolidation.learning.network import network, softmax, sum_rows, weights

Lasting = Literal["fact", "change", "rule", "like", "dislike", "ended", "todo", "done", "forget"]
LASTING: tuple[Lasting, ...] = get_args(Lasting)
KINDS = (*LASTING, "request", "question", "suppose", "chat", "passing")
BUCKETS = 1 << 15
# Sets how much the embedding weighs beside the words.
VECTOR_SCALE = 2

# Embedding it shows whether the embedder is the one that the weights were trained on.
PROBE = "the library closes early on sundays"

_TOKEN = re.compile(r"[a-z]+|\d+|[^\W\d_]|[□%/:]")
_CUES: tuple[Cue, ...] = (
    "change", "addition", "negation", "standing", "once", "unsure", "unchanged", "liking", "disliking",
    "past", "forget", "here", "personal", "pronoun", "question", "leaning", "old_value", "task_list",
    "occasion", "equation", "polite",
)  # fmt: skip


def plain_form(text: str) -> str:
    """Careful and careless typing look the same to the classifier."""
    return " ".join(unicodedata.normalize("NFKC", text).lower().replace("'", "").replace(",", " ").split())


def word_features(text: str, language: Language) -> list[int]:
    """Hashed words, word pairs, endings and cues. A Chinese or Japanese character counts as a word."""
    bare = without_quotations(text)
    tokens = ["0" if token.isdigit() else token for token in _TOKEN.findall(plain_form(bare))]
    cues = [f"cue {cue}" for cue in _CUES if language.has(cue, bare)]
    for known in language.with_english:
        cues += [f"value {kind}" for kind, _ in known.vocabulary.labels_in(bare)]
        cues += [f"subject {group}" for group, _ in known.subjects.labels_in(bare)]
        cues += ["attribute" for _ in known.attributes.labels_in(bare)]
    features = {
        *tokens,
        *map(" ".join, pairwise(["^", *tokens, "$"])),
        *(f"-{token[-2:]}" for token in tokens if len(token) > 4),
        *(f"{token[:4]}-" for token in tokens if len(token) > 4),
        f"^ {' '.join(tokens[:2])}",
        f"{' '.join(tokens[-2:])} $",
        f"length {language.code} {len(tokens).bit_length()}",
        # Twice, since a cue stands for many words that training never saw.
        *cues,
        *(f"{cue} again" for cue in cues),
    }
    return sorted({zlib.crc32(feature.encode(errors="replace")) % BUCKETS for feature in features})


def by_words(features: Sequence[Sequence[int]]) -> Vectors:
    """A row of probabilities, in the order of KINDS, for each clause. It needs no model."""
    return softmax(_word_logits(features))


def by_meaning(features: Sequence[Sequence[int]], vectors: Vectors) -> Vectors:
    logits = sum_rows(weights()["meaning.table"], features) + network("meaning").logits(
        vectors * VECTOR_SCALE
    )
    return blended(_word_logits(features), logits)


def blended(word_logits: Vectors, meaning_logits: Vectors) -> Vectors:
    """An embedding mostly tells the topic, so on an unfamiliar one the words must keep a say."""
    return softmax(0.4 * word_logits + 0.7 * meaning_logits)


def _word_logits(features: Sequence[Sequence[int]]) -> Vectors:
    return sum_rows(weights()["words.table"], features) + weights()["words.bias"]


def fits(probe: Vectors) -> bool:
    """Whether the embedder that gave this vector for PROBE is the one that the weights expect."""
    expected = weights()["probe"]
    return probe.shape == expected.shape and float(probe @ expected) > 0.99


def as_lasting(probabilities: Vectors) -> Vectors:
    """For a clause that says "from now on": it is then hardly a one-off request or small talk."""
    weighted = probabilities * np.array([20 if kind in LASTING else 1 for kind in KINDS], np.float32)
    return np.asarray(weighted / weighted.sum())


def certainly(kind: Lasting) -> Vectors:
    return np.array([kind == one for one in KINDS], np.float32)


def likeliest(probabilities: Vectors) -> Lasting:
    return LASTING[int(probabilities[: len(LASTING)].argmax())]


def lasting_share(probabilities: Vectors) -> float:
    return float(np.sum(probabilities[: len(LASTING)]))
