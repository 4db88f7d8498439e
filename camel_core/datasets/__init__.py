"""Many role-plays at once: task sheets, batches, a cluster to run them on, and the datasets they make."""
