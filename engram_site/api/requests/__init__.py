"""What each endpoint takes. MCP tools and the Explorer's forms are checked by the same serializers."""
