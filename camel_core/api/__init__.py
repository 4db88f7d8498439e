"""The Python API: the same patterns and engine as the app, over the caller's own chat models."""
