"""Downloads, in listings, notices and failures."""

from ...cdp.browser.downloads import Cancelled, Download, NotBegun
from ...cdp.errors import ActionError
from ...cdp.text import clip, one_line, quote
from ..results import Downloaded
from .text import joined, render

_PROBLEMS = {
    "closed": "The browser closed.",
    "interrupted": "It was interrupted or cancelled, and no file was kept.",
    "remote": "It is on the browser's machine; http_request with use_cookies and save_as brings it here.",
    "unnamed": "It could not be given its name: {}.",
}


def download_line(download: Download) -> str:
    total = f" of {download.total:,}" if download.total > download.received else ""
    place = f"at {download.path}" if download.path else f"from {clip(one_line(download.url), 120)}"
    problem = f". {_PROBLEMS[download.problem].format(download.reason)}" if download.problem else ""
    return f"{quote(download.name)}: {download.state}, {download.received:,}{total} bytes, {place}{problem}"


@render.register
def _download(download: Download) -> str:
    return f"Download {download_line(download)}{'. browser_downloads can wait for it.' if download.running else ''}"


@render.register
def _not_begun(_: NotBegun) -> str:
    return "The page asked for a download that has not begun. browser_downloads can wait for it."


@render.register
def _cancelled(download: Cancelled) -> str:
    source = f"from {clip(one_line(download.url), 120)}"
    name = source if download.name is None else f"{quote(download.name)}, at {download.received:,} bytes,"
    return f"The download {name} was cancelled, and no file was kept."


@render.register
def _downloaded(result: Downloaded) -> str:
    late = f"Still in progress after {result.waited:g} s. Call again to wait longer." if result.waited else ""
    return joined(*_listing(result.downloads), late) or "No downloads."


def not_saved(own: Download | None, others: list[Download], seconds: float) -> ActionError:
    """Why an action has no file to save."""
    if own:
        advice = ". Give a longer timeout_ms, or wait with browser_downloads." if own.running else ""
        return ActionError(f"Nothing was saved. Download {download_line(own)}{advice}", "download_failed")
    if others:
        head = "Nothing was saved: an earlier action may have started each of these."
        return ActionError(joined(head, *_listing(others)), "ambiguous")
    return ActionError(
        f"No download began within {seconds:g} s, so nothing was saved. If the browser shows the "
        "file instead, as it does a PDF, fetch its URL with http_request, use_cookies and save_as.",
        "timeout",
    )


def _listing(downloads: list[Download]) -> list[str]:
    return [f"- {download_line(each)}" for each in downloads]
