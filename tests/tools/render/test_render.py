"""The texts that a browser is slow to give, or gives only by accident."""

import pytest
from tabwire.cdp.actions.inspect import Inspected, Match
from tabwire.cdp.browser.downloads import Cancelled, Download
from tabwire.cdp.page.console import ConsoleMessage
from tabwire.tools import Downloaded, Evaluated, Extracted, Fetched, Logged, Requests, Trace
from tabwire.tools.render.groups import render

URL = "http://a.localhost/a.zip"
WARNING = ConsoleMessage(7, "warning", "Careful", "app.js:3")


@pytest.mark.parametrize(
    ("result", "text"),
    [
        (
            Download("a.zip", URL, "completed", 9, 9, "/out/1f", "unnamed", "Permission denied"),
            'Download "a.zip": completed, 9 bytes, at /out/1f. It could not be given its name: Permission denied.',
        ),
        (
            Downloaded([Download("a.zip", URL, received=1000, total=5000)], waited=30),
            f'- "a.zip": in progress, 1,000 of 5,000 bytes, from {URL}\n'
            "Still in progress after 30 s. Call again to wait longer.",
        ),
        (Cancelled(URL), f"The download from {URL} was cancelled, and no file was kept."),
        (
            Logged([WARNING], total=1200, dropped=5),
            "5 older messages were dropped.\nThe last 1 of 1,200; narrow them by level or pattern.\n"
            "[warning] Careful (app.js:3)",
        ),
        (Evaluated({"a": ["é", None]}, console=[WARNING]), '{"a":["é",null]}\nConsole:\n[warning] Careful'),
        (Extracted(["A"], [{"A": "=1"}], False, "csv", 40, 9000), "A\n'=1\n(1 row of 40 drawn of about 9,000)"),
        (Fetched(200, "OK", [], []), "HTTP 200 OK\n\nThe body is larger than 10,000,000 bytes. Use save_as."),
        (Fetched(204, "", [], [], 0, ""), "HTTP 204\n\n"),
        (Requests([], total=3, offset=9, dropped=1), "3 requests; 0 from offset 9. 1 older request dropped."),
        (
            Inspected([Match("- link", hidden="frame")], 25, "Go"),
            '25 matches for "Go"\n- link; hidden with its frame\n- … 5 more',
        ),
        (
            Trace(False, "/out/t.json", 2, complete=False),
            "Saved the trace (2 values masked) to /out/t.json\nThe buffer filled up, so it ends early.",
        ),
    ],
)
def test_text(result, text):
    assert render(result) == text
