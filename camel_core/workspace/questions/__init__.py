"""Reads a question about a table, by plain code."""
