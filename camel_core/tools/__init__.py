"""What agents can use: one file a tool, and the sandbox."""
