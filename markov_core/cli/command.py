"""The command line: start the dashboard, or fit a file."""

import argparse
import sys
from collections.abc import Sequence

from markov_core.cli import fit, serve
from markov_core.cli.terminal import tell
from markov_core.errors import MarkovError


def main(arguments: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser(prog="markov-lab", description="Start the dashboard.")
    serve.configure(parser)
    commands = parser.add_subparsers(title="other commands", metavar="COMMAND")
    fit.configure(commands.add_parser("fit", help="fit a chain to files and print it as CSV"))
    options = parser.parse_args(arguments)
    try:
        options.run(options)
    except MarkovError as error:
        tell(f"markov-lab: {error}")
        sys.exit(1)
