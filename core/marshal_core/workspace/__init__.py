"""Opening, editing and saving a set of files."""
