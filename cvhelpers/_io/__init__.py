"""Read a table from a file. Start reading at `tables`."""
