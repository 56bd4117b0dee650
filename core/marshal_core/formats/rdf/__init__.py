"""RDF and OWL, read and exported but never rewritten."""
