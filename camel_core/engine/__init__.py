"""Drives a run, in the foreground or on a worker."""
