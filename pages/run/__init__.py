"""One run, of any pattern."""
