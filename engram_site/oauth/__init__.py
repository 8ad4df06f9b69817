"""OAuth 2.1 for MCP clients. The MCP SDK speaks the protocol, and the Explorer has the consent page."""
