"""The tools of MCP servers, from the `mcpServers` file that other programs read too."""
