"""RDF and OWL: reading them, editing their files in place, and exporting them."""
