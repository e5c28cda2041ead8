"""One prepared model, loaded."""

import json
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import onnxruntime
from tokenizers import Tokenizer

from dreamd.consolidation.encoders import Vectors

Tokens = Sequence[int]


class Network:
    def __init__(self, name: str, folder: Path, *, threads: int, batch_tokens: int) -> None:
        card = json.loads((folder / "card.json").read_bytes())
        self.name = name
        self.digest: str = card["digest"]
        self.max_tokens: int = card["max_tokens"]
        self.batch_tokens = batch_tokens
        self._tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json")).compile()
        self._words = np.load(folder / "words.npy", mmap_mode="r")
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = threads
        # The cores are shared with the database and the broker: an idle thread must sleep.
        options.add_session_config_entry("session.intra_op.allow_spinning", "0")
        options.enable_mem_pattern = False  # It would keep a plan for every shape of batch.
        self._session = onnxruntime.InferenceSession(
            folder / "graph.onnx", options, providers=["CPUExecutionProvider"]
        )
        self.outputs: int = self.run([[0]]).shape[1]

    def tokenize(self, text: str, second: str | None = None) -> Tokens:
        """All of a text or a pair, between the model's own markers. A "[SEP]" in the text stays text."""
        whole = _encodable(text) if second is None else (_encodable(text), _encodable(second))
        return self._tokenizer.encode(whole, encode_special_tokens=True, padding=None, truncation=None).ids

    def run(self, rows: Sequence[Tokens]) -> Vectors:
        """Blocks. One row of results for each row of tokens."""
        ids = np.zeros((len(rows), max(map(len, rows))), np.int64)
        mask = np.zeros(ids.shape, np.float32)
        for number, row in enumerate(rows):
            ids[number, : len(row)] = row
            mask[number, : len(row)] = 1
        words = np.asarray(self._words[ids], np.float32)
        results: Vectors = self._session.run(None, {"words": words, "mask": mask})[0]
        return results


def _encodable(text: str) -> str:
    """Without lone surrogates, which the tokenizer refuses."""
    return text.encode(errors="replace").decode()
