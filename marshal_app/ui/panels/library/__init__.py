"""Similar procedures: finding, comparing and reusing them."""
