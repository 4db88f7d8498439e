"""The two halves of the Role-play page."""
