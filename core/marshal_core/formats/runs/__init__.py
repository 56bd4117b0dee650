"""Run files, and folders of them."""
