"""Loading, with a tiny BERT of random weights as the local folder."""

import json
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from http.server import BaseHTTPRequestHandler, HTTPServer

import numpy as np
import pytest
from safetensors.numpy import save_file
from tokenizers import Tokenizer, models

from dreamd.models.checkpoint import ModelUnavailable, Source
from dreamd.models.local import load_local_models
from dreamd.models.network import Network
from dreamd.models.prepared import prepare
from dreamd.models.settings import EMBEDDING_MODEL, PINNED_REVISIONS, LocalModelSettings

WIDTH = 8
CONFIG = {
    "model_type": "bert",
    "hidden_act": "gelu",
    "hidden_size": WIDTH,
    "num_attention_heads": 2,
    "num_hidden_layers": 1,
    "layer_norm_eps": 1e-12,
}


def write_weights(folder, seed=0):
    layer = "encoder.layer.0"
    dense = [f"attention.self.{role}" for role in ("query", "key", "value")]
    dense += ["attention.output.dense", "intermediate.dense", "output.dense"]
    norms = ["embeddings", f"{layer}.attention.output", f"{layer}.output"]
    shapes = {
        f"embeddings.{table}_embeddings.weight": (64, WIDTH) for table in ("word", "position", "token_type")
    }
    shapes |= {f"{layer}.{name}.weight": (WIDTH, WIDTH) for name in dense}
    shapes |= {f"{layer}.{name}.bias": (WIDTH,) for name in dense}
    shapes |= {f"{name}.LayerNorm.{part}": (WIDTH,) for name in norms for part in ("weight", "bias")}
    random = np.random.default_rng(seed)
    tensors = {name: random.random(shape, np.float32) for name, shape in shapes.items()}
    save_file(tensors, folder / "model.safetensors")


@pytest.fixture
def folder(tmp_path):
    folder = tmp_path / "tiny model"
    folder.mkdir()
    (folder / "config.json").write_text(json.dumps(CONFIG))
    Tokenizer(models.WordLevel({"?": 0}, unk_token="?")).save(str(folder / "tokenizer.json"))
    write_weights(folder)
    return folder


def prepared(folder):
    return prepare(Source(str(folder), "main", "DREAMD_EMBEDDING_MODEL"), "bert", folder.parent / "cache")


def loaded(folder):
    return Network("tiny", prepared(folder), threads=1, batch_tokens=64)


def refusal(folder):
    with pytest.raises(ModelUnavailable) as raised:
        load_local_models(
            LocalModelSettings(embedding_model=str(folder), model_cache_dir=folder.parent / "cache")
        )
    return str(raised.value)


def test_a_local_folder_runs_and_new_weights_change_its_identity(folder):
    before = loaded(folder)
    assert before.run([[1, 2, 3]]).shape == (1, WIDTH)
    assert loaded(folder).digest == before.digest
    write_weights(folder, seed=1)
    assert loaded(folder).digest != before.digest


def test_many_may_prepare_at_once_over_what_a_killed_process_left(folder):
    expected, ready = loaded(folder).run([[1, 2]]), prepared(folder)
    (ready / "graph.onnx").write_bytes(b"cut short")
    ready.rename(ready.with_suffix(".partial"))
    with ThreadPoolExecutor(4) as pool:
        assert set(pool.map(prepared, [folder] * 4)) == {ready}
    assert np.array_equal(loaded(folder).run([[1, 2]]), expected)


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("config.json", json.dumps(CONFIG | {"model_type": "mpnet"}), "its model_type is 'mpnet'"),
        ("config.json", json.dumps(CONFIG | {"num_hidden_layers": 2}), "weights have no encoder.layer.1"),
        ("config.json", "[]", "config.json"),
        ("config.json", "{", "config.json"),
        ("1_Pooling/config.json", '{"pooling_mode_cls_token": true}', "mean pooling"),
        ("model.safetensors", "version https://git-lfs", "model.safetensors"),
    ],
)
def test_a_model_that_cannot_run_is_refused_with_the_cause(folder, name, content, cause):
    (folder / name).parent.mkdir(exist_ok=True)
    (folder / name).write_text(content)
    message = refusal(folder)
    assert "DREAMD_EMBEDDING_MODEL" in message
    assert cause in message
    assert not [path for path in (folder.parent / "cache").iterdir() if path.is_dir()]


def test_a_missing_file_or_folder_is_named(folder):
    (folder / "model.safetensors").unlink()
    assert "has no model.safetensors" in refusal(folder)
    assert "is not a folder" in refusal(folder.with_name("mistyped"))


def test_an_embedder_is_refused_as_the_judge(folder):
    settings = LocalModelSettings(
        embedding_model=str(folder), nli_model=str(folder), model_cache_dir=folder.parent / "cache"
    )
    with pytest.raises(ModelUnavailable, match=r"DREAMD_NLI_MODEL .* only 'deberta-v2'"):
        load_local_models(settings)


@pytest.fixture
def load_beside_an_empty_hub(tmp_path):
    """Loads in a new process. Gives its error output and the paths that it asked the hub for."""
    asked = []

    class Hub(BaseHTTPRequestHandler):
        def do_GET(self):
            asked.append(self.path)
            self.send_error(404)

        do_HEAD = do_GET

    def load(**variables):
        variables |= {"HF_ENDPOINT": f"http://127.0.0.1:{hub.server_port}", "HF_HUB_CACHE": str(tmp_path)}
        code = "from dreamd.models.local import load_local_models; load_local_models()"
        run = subprocess.run(
            [sys.executable, "-c", code], env=os.environ | variables, capture_output=True, text=True
        )
        return run, asked

    with HTTPServer(("127.0.0.1", 0), Hub) as hub, ThreadPoolExecutor(1) as pool:
        pool.submit(hub.serve_forever, 0.05)
        yield load
        hub.shutdown()


def test_a_failed_download_names_the_model_and_the_way_round(load_beside_an_empty_hub, tmp_path):
    run, asked = load_beside_an_empty_hub(DREAMD_MODEL_CACHE_DIR=str(tmp_path / "cache"))
    message = run.stderr.splitlines()[-1]
    assert f"Could not download the model {EMBEDDING_MODEL}" in message
    assert "set DREAMD_EMBEDDING_MODEL to a folder" in message
    assert any(PINNED_REVISIONS[EMBEDDING_MODEL] in path for path in asked)


def test_a_filled_cache_needs_no_network(load_beside_an_empty_hub):
    load_local_models()
    run, asked = load_beside_an_empty_hub()
    assert (run.returncode, asked) == (0, [])
