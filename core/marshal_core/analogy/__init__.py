"""Structure-mapping and SAGE generalisation."""
