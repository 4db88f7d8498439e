"""Checks of a text, each of which could fail."""
