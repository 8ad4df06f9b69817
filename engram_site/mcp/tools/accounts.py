from pydantic import BaseModel

from engram_site.api.routes import ENDPOINTS
from engram_site.mcp.tool import Tool


class Identity(BaseModel):
    name: str
    kind: str
    organization: str
    abilities: list[str]
    bound_project: str | None = None
    bound_context: str | None = None


TOOLS = [
    Tool("whoami", ENDPOINTS["whoami"], Identity, "Your name, abilities and binding."),
]
