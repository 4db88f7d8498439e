"""Sheets and batches."""
