"""A model's name for each provider, to show where its server has not listed its own."""

EXAMPLES = {
    "vertex": "gemini-3.8-flash",
    "gemini": "gemini-3.8-flash",
    "openai": "gpt-6-luna",
    "anthropic": "claude-sonnet-5-6",
    "ollama": "qwen3:4b",
}
