"""Token counts."""

from pydantic import BaseModel, ConfigDict


class Usage(BaseModel):
    """Tokens processed. Cached tokens are not counted again in `input_tokens`."""

    model_config = ConfigDict(frozen=True, json_schema_serialization_defaults_required=True)

    input_tokens: int = 0
    output_tokens: int = 0
    cache_creation_input_tokens: int = 0
    cache_read_input_tokens: int = 0


class ModelUsage(Usage):
    """One model's share, for billing."""

    provider: str
    model: str
    local: bool
