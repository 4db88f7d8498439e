"""Whoever speaks, and what it takes to get a reply from a model."""
