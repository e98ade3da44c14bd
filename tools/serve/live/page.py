"""The live view's one page."""

import base64
import hashlib
from collections.abc import Mapping
from functools import cache
from importlib.resources import files

from starlette.responses import HTMLResponse, Response


def response(status: int = 200, headers: Mapping[str, str] | None = None) -> Response:
    html, policy = _assembled()
    safety = {"Content-Security-Policy": policy, "Referrer-Policy": "no-referrer", "Cache-Control": "no-store"}
    return HTMLResponse(html, status, {**safety, **(headers or {})})


@cache
def _assembled() -> tuple[str, str]:
    """The page with its style and script inside, and a policy that lets nothing else run."""
    folder = files(__package__)
    html, style, script = (folder.joinpath(f"view.{kind}").read_text("utf-8") for kind in ("html", "css", "js"))
    html = html.replace("<style></style>", f"<style>{style}</style>")
    html = html.replace('<script type="module"></script>', f'<script type="module">{script}</script>')
    sources = f"style-src {_hash(style)}; script-src {_hash(script)}; img-src data:; connect-src 'self'"
    return html, f"default-src 'none'; {sources}; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"


def _hash(source: str) -> str:
    return f"'sha256-{base64.b64encode(hashlib.sha256(source.encode()).digest()).decode()}'"
