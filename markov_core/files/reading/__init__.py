"""The steps from a file to `Sequences`: a table, a plan for its columns, then the states."""
