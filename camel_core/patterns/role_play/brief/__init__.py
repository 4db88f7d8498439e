"""A brief: the AI user holds the person's requirements, asks for one a turn, and accepts only on evidence."""
