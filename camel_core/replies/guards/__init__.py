"""Guards check the form of a reply, and never its meaning. They call no model."""
