"""Records what `transformers` computes, for test_reference.py.

Run it in an environment of its own that has `torch` and `transformers`, after changing a default model:

    python tests/models/record_reference.py EMBEDDING_FOLDER NLI_FOLDER
"""

import json
import sys
from pathlib import Path

import torch
import transformers

STORY = " ".join(f"On day {day} the crew painted room {day * 7} and then rested." for day in range(1, 14))
TEXTS = [
    "The nightly backup starts at 02:00.",
    "ok",
    "周末喜欢去海边骑自行车。",
    "請求書は毎月２５日にメールで送る。",
    "Run `make lint`  before pushing 🚀 to café/naïve",
    STORY[:350],
]
PAIRS = [
    ("Ines has two cats and a dog.", "Ines has a pet."),
    ("The cache is cleared hourly.", "The cache is never cleared."),
    ("Likes tea.", "Likes green tea."),
    ("tz utc", "timezone: UTC"),
    ("他住在成都。", "他家在成都附近。"),
    ("会議は１０時から。", "会議は午前中に始まる。"),
    # Far enough apart for the logarithmic position buckets.
    (STORY, "The crew painted room 14 in the morning."),
]


def publishers_tokenizer(folder):
    """AutoTokenizer builds a normalizer of its own for DeBERTa, which leaves full-width digits as they are."""
    return transformers.PreTrainedTokenizerFast(tokenizer_file=f"{folder}/tokenizer.json")


def record(embedding_folder, nli_folder):
    tokenizer = publishers_tokenizer(embedding_folder)
    model = transformers.AutoModel.from_pretrained(embedding_folder, dtype=torch.float32)
    for text in TEXTS:
        mean = model(**tokenizer(text, return_tensors="pt")).last_hidden_state[0].mean(0)
        yield {"text": text, "vector_start": [round(x, 5) for x in (mean / mean.norm())[:24].tolist()]}
    tokenizer = publishers_tokenizer(nli_folder)
    model = transformers.AutoModelForSequenceClassification.from_pretrained(nli_folder, dtype=torch.float32)
    for pair in PAIRS:
        tokens = tokenizer(*pair, return_tensors="pt")
        probabilities = model(**tokens).logits[0].softmax(0).tolist()
        yield {"pair": pair, "tokens": tokens.input_ids.shape[1], "inference": probabilities}


if __name__ == "__main__":
    with torch.no_grad():
        lines = [json.dumps(row, ensure_ascii=False) + "\n" for row in record(*sys.argv[1:])]
    Path(__file__).with_name("reference.jsonl").write_text("".join(lines), encoding="utf-8")
