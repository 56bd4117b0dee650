"""BPMN 2.0 diagrams, read as procedures and written from them."""
