"""Plain values with no I/O. Only these cross between processes."""
