"""Each file format as rows of cells: text, printed lists, records and workbooks."""
