"""Messages for the person at the terminal."""

import sys


def tell(*sentences: object) -> None:
    """To standard error, with no control character from a file left for the terminal to obey."""
    for sentence in map(str, sentences):
        shown = (sign if sign.isprintable() else repr(sign)[1:-1] for sign in sentence)
        print("".join(shown), file=sys.stderr)
