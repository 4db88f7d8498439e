"""Guards read a reply and say what, if anything, is wrong with it. They call no model."""
