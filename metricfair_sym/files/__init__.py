"""Reading and writing the user's files: paths, tables, and outputs that lose nothing."""
