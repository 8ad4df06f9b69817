"""A tool is a REST endpoint under a short name. Its result is the reply, less what a model would not use."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from pydantic import BaseModel

from accounts.actor import Actor
from actions.base import Reply
from engram_site.api.endpoint import Endpoint


@dataclass(frozen=True)
class Tool:
    name: str
    endpoint: Endpoint
    result: type[BaseModel]
    description: str
    destructive: bool = False
    # Whether its output schema also describes what the result lists.
    spelled_out: bool = False

    def is_open_to(self, actor: Actor) -> bool:
        return self.endpoint.abilities <= actor.abilities and (self.endpoint.for_subjects or not actor.service_id)

    def call(self, actor: Actor, arguments: Mapping[str, Any]) -> dict[str, Any]:
        data = dict(arguments)
        reply = self.endpoint.call(actor, data, data.pop("id", None) if self.endpoint.takes_id else None, alone=True)
        compact = self.result.model_validate_json(reply.as_json() if isinstance(reply, Reply) else b"{}")
        return compact.model_dump(mode="json", exclude_unset=True, exclude_none=True)


class Memory(BaseModel):
    id: str
    text: str
    owner: str
    borrowed: bool
    project: str | None = None
    speaker: str | None = None
    occurred_at: datetime
    disputed_by: list[str] = []
