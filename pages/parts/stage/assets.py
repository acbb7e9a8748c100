"""Serving the components' scripts and Plotly's, which a browser fetches once and keeps."""

import gzip
import zlib
from functools import cache
from pathlib import Path

import plotly
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from markov_core import plots

# Not `web.FOLDER`: the server should be listening before the mathematics is imported.
_FOLDERS = {"web": Path(plots.__path__[0], "web"), "stage": Path(__file__).with_name("js")}
_FILES = {
    f"{name}/{path.name}": path.read_bytes()
    for name, folder in _FOLDERS.items()
    for path in sorted(folder.glob("*.js"))
}
_FILES["style.css"] = b"".join(
    path.read_bytes() for folder in _FOLDERS.values() for path in sorted(folder.glob("*.css"))
)

ADDRESS = f"stage-assets/{plotly.__version__}-{zlib.crc32(b''.join(_FILES.values())):x}"
"""Relative to the page. It changes with the files, so that what a browser kept is never stale."""

EARLY_PLOTLY = f'<script type="module" src="{ADDRESS}/stage/plotly.js"></script>'
"""Has a browser load Plotly before any figure asks for it."""


@cache
def _compressed(name: str) -> bytes:
    """Once for all visitors: Streamlit would compress Plotly's 5 MB again for each of them."""
    from markov_core.plots.web import PLOTLY_SCRIPT

    body = PLOTLY_SCRIPT.read_bytes() if name == "plotly.js" else _FILES[name]
    return gzip.compress(body, compresslevel=1)


def _serve(request: Request) -> Response:
    name = request.path_params["name"]
    if name != "plotly.js" and name not in _FILES:
        return Response(status_code=404)
    headers = {"Content-Encoding": "gzip", "Cache-Control": "public, max-age=31536000, immutable"}
    kind = "text/css" if name.endswith(".css") else "text/javascript"
    return Response(_compressed(name), headers=headers, media_type=kind)


ROUTES = [Route("/{prefix:path}stage-assets/{version}/{name:path}", _serve)]
"""For `st.App`. They answer under any path prefix."""
