"""A batch's conversations as a dataset."""
