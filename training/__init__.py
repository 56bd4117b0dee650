"""The data and the scripts that make the weights of the deed head and the tagging head. See README.md."""
