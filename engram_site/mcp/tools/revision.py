from datetime import datetime

from pydantic import BaseModel

from engram_site.api.routes import ENDPOINTS
from engram_site.mcp.tool import Tool
from engram_site.mcp.tools.keeping import Kept


class Standing(BaseModel):
    id: str
    status: str
    activation: float


class Change(BaseModel):
    event: str
    status: str
    at: datetime


class Version(BaseModel):
    id: str
    text: str
    held_from: datetime
    held_until: datetime | None = None


class History(BaseModel):
    results: list[Change]
    versions: list[Version]


TOOLS = [
    Tool("correct", ENDPOINTS["correct"], Kept, "Replace the memory `id`, which is wrong or out of date, with `note`."),
    Tool("retire", ENDPOINTS["retire"], Standing, "Stop believing a memory. Its owner can restore it."),
    Tool("feedback", ENDPOINTS["feedback"], Standing, "Say that a memory helped or misled."),
    Tool("history", ENDPOINTS["history"], History, "A memory's changes, and what was believed when."),
]
