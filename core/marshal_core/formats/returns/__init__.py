"""Word and Markdown exports that come back from a reviewer: what was sent, and what the file now says."""
