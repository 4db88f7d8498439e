"""Specs, events, and the state that is read from them."""
