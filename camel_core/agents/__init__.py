"""One speaker: its memory, its window, its calls and how its replies are read."""
