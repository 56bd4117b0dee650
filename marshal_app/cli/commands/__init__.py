"""One module a subcommand. `main.COMMANDS` lists them."""
