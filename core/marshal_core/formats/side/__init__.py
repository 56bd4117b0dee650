"""Marshal's own files, which hold beside each source whatever that source does not."""
