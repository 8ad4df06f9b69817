"""The official TypeScript client and conformance suite of MCP, against a throw-away core."""
