"""Pieces of text at their places on a page become paragraphs and tables. PDFs and scans both come here."""
