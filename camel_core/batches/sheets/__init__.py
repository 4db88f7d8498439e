"""Task sheets: reading one, and having a model write one."""
