"""Lists."""

from typing import Generic, Literal, Self, TypeVar

from pydantic import BaseModel, ConfigDict, Field, model_validator

from dreamd.contracts import limits
from dreamd.contracts.dreams import Status
from dreamd.contracts.fields import CallerId, Moment, Outgoing

Item = TypeVar("Item")


class Page(Outgoing, Generic[Item]):
    data: list[Item]
    first_id: str | None
    last_id: str | None
    has_more: bool


class PageQuery(BaseModel):
    """Lists run newest first: `after_id` leads to older items, `before_id` to newer ones."""

    limit: int = Field(default=20, ge=1, le=limits.PAGE_SIZE)
    after_id: CallerId | None = None
    before_id: CallerId | None = None

    @model_validator(mode="after")
    def _one_cursor(self) -> Self:
        if self.after_id and self.before_id:
            raise ValueError("give after_id or before_id, not both")
        return self


class DreamQuery(PageQuery):
    model_config = ConfigDict(extra="forbid")

    include_archived: Literal["true", "false"] = "false"
    status: Status | None = None
    identity_id: CallerId | None = None
    template_id: CallerId | None = None
    memory_store_id: CallerId | None = Field(default=None, description="The store that the dream read.")
    ended_after: Moment | None = None
    ended_before: Moment | None = None
