"""The person's files."""
