"""What a run is: its spec, its events, and the transcript read from them."""
