"""Rows of cells, as people keep them, become a table that can be queried."""
