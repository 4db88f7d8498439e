"""The fields of single patterns."""
