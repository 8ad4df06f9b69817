from datetime import datetime

from pydantic import BaseModel

from engram_site.api.routes import ENDPOINTS
from engram_site.mcp.tool import Tool


class Grant(BaseModel):
    id: str
    to: str


class Granted(BaseModel):
    grants: list[Grant]


class Revoked(BaseModel):
    id: str


class HandOff(BaseModel):
    id: str
    to: str
    expires_at: datetime


class Task(BaseModel):
    id: str
    context: str
    agent: str
    token: str
    expires_at: datetime


TOOLS = [
    Tool(
        "grant",
        ENDPOINTS["grant"],
        Granted,
        "Let named people or agents recall one memory, or yours in a context or project: name one of the three.",
    ),
    Tool("revoke", ENDPOINTS["revoke"], Revoked, "End a grant or hand-off.", destructive=True),
    Tool(
        "hand_off",
        ENDPOINTS["hand_off"],
        HandOff,
        "Give one user a read-only snapshot of memories or working notes, for ten minutes by default.",
    ),
    Tool(
        "delegate_task",
        ENDPOINTS["delegate_task"],
        Task,
        "Make a sub-agent whose token reads only the named memories, until the task ends.",
    ),
]
