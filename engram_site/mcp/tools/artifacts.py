from pydantic import BaseModel

from engram_site.api.routes import ENDPOINTS
from engram_site.mcp.tool import Tool


class Saved(BaseModel):
    id: str = ""
    visible_to: list[str] = []


class Article(BaseModel):
    id: str = ""
    text: str = ""
    next_offset: int | None = None


TOOLS = [
    Tool("save_article", ENDPOINTS["save_article"], Saved, "Keep a Markdown article. With id: a new version."),
    Tool("read_article", ENDPOINTS["read_article"], Article, "Read one by id, title, or a memory's id."),
]
