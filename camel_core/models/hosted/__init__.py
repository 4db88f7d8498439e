"""Models behind a server, one file a protocol, each through its own LangChain package."""
