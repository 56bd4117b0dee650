"""The screens of the rail, one package each. No screen imports another."""
