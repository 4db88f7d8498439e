"""Reading a model's text: thoughts, fences, JSON, labels and guards. Nothing here calls a model."""
