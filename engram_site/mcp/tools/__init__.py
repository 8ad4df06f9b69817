"""Every tool, by name. The list is paid for in each prompt, so it stays short."""

from engram_site.mcp.tool import Tool
from engram_site.topics import gather

TOOLS: dict[str, Tool] = {tool.name: tool for tool in gather(__name__, "TOOLS")}
