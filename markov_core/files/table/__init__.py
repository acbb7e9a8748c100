"""Bytes to cells: any file as a table with a header, a sample and a scan of its rows."""
