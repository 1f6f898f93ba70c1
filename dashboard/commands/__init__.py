"""The subcommands of `locuslens`."""
