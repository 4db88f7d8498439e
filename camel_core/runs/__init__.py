"""The engine that drives a pattern, and the store that keeps its log."""
