"""Tasks with files whose results plain code can score. The cases are model-written, about invented things."""
