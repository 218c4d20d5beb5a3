"""The agents' side: the MCP server, pre-tool hooks and client set-up."""
