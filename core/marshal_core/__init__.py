"""Marshal as a library: ontologies, their files, and the reasoning that curates them."""
