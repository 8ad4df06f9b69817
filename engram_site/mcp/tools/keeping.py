from pydantic import BaseModel

from engram_site.api.routes import ENDPOINTS
from engram_site.mcp.tool import Memory, Tool


class Kept(BaseModel):
    memories: list[Memory] = []
    conflicts: list[Memory] = []
    visible_to: list[str]
    affected: list[str] = []
    # When derivation had to wait for a worker: the source's id and status.
    id: str | None = None
    status: str | None = None


class Source(BaseModel):
    id: str
    status: str
    visible_to: list[str]


TOOLS = [
    Tool(
        "remember",
        ENDPOINTS["remember"],
        Kept,
        "Keep a lasting fact, decision or preference. It is recallable at once.",
    ),
    Tool(
        "record_conversation",
        ENDPOINTS["record_conversation"],
        Source,
        "Keep a transcript in a context. Sending it again adds only what is new.",
    ),
    Tool(
        "observe", ENDPOINTS["observe"], Source, "Pass a chat to a context's working memory. Only what lasts is kept."
    ),
]
