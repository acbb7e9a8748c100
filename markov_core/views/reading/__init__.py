"""Reading a file of sequences on a page: its settings, and what comes of them."""
