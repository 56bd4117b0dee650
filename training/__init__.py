"""The data and the scripts that make the weights of the deed head. See README.md."""
