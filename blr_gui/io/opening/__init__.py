"""From a table, an example or the command line's options to a Project."""
