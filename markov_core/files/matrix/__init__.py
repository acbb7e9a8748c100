"""Reading a transition matrix from a file or from pasted text."""
