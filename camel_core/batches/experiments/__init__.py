"""One sheet under several set-ups, and which of them is better."""
