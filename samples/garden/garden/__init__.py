"""Plans the watering of a garden."""
