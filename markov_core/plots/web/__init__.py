"""The scripts that draw figures and play films in a browser, with or without a server."""

from pathlib import Path

import plotly

FOLDER = Path(__file__).parent
PLOTLY_SCRIPT = Path(plotly.__file__).parent / "package_data" / "plotly.min.js"
