"""The local models' settings, read from DREAMD_* variables."""

import os
from pathlib import Path

from platformdirs import user_cache_path
from pydantic import Field
from pydantic_settings import BaseSettings, SettingsConfigDict

EMBEDDING_MODEL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
NLI_MODEL = "MoritzLaurer/mDeBERTa-v3-base-xnli-multilingual-nli-2mil7"
PINNED_REVISIONS = {
    EMBEDDING_MODEL: "e8f8c211226b894fcb81acc59f3b34ba3efd5f42",
    NLI_MODEL: "b5113eb38ab63efdd7f280f8c144ea8b13f978ce",
}


class LocalModelSettings(BaseSettings):
    model_config = SettingsConfigDict(
        env_prefix="DREAMD_", env_ignore_empty=True, use_attribute_docstrings=True, frozen=True
    )

    embedding_model: str = EMBEDDING_MODEL
    """A BERT sentence embedder: its name on huggingface.co, or a local folder."""
    embedding_revision: str | None = None
    """The commit to download. Unset, it is a pinned one for the default model and `main` for any other."""
    nli_model: str = NLI_MODEL
    """A DeBERTa-v3 inference model: its name on huggingface.co, or a local folder."""
    nli_revision: str | None = None
    """The commit to download. Unset, it is a pinned one for the default model and `main` for any other."""
    model_threads: int = Field(default=min(4, os.cpu_count() or 1), ge=1)
    """Cores that the local models may use. Too few slow a large dream; more than are free slow them all."""
    model_cache_dir: Path = Field(default_factory=lambda: user_cache_path("dreamd") / "models")
    """Where models are kept ready to run. Unset, it is `dreamd/models` in the user's cache folder."""
