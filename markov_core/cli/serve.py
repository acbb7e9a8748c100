"""`markov-lab`: start the dashboard."""

import argparse
import os
import sys
from pathlib import Path


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--port", type=int, default=8501)
    parser.add_argument("--no-browser", action="store_true")
    parser.set_defaults(run=run)


def run(options: argparse.Namespace) -> None:
    script = Path(__file__).parents[2] / "dashboard.py"
    flags = [f"--server.port={options.port}", f"--server.headless={options.no_browser}"]
    os.execv(sys.executable, [sys.executable, "-m", "streamlit", "run", str(script), *flags])
