"""The subcommands. Never imports Qt."""
