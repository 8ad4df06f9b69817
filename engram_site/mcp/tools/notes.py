from pydantic import BaseModel

from engram_site.api.routes import ENDPOINTS
from engram_site.mcp.tool import Tool


class Proposed(BaseModel):
    id: str


TOOLS = [Tool("propose_note", ENDPOINTS["propose_note"], Proposed, "Propose a team note. A person must approve it.")]
