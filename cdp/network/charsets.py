"""A response's bytes as text, as a browser decodes them."""

import re
from contextlib import suppress

lazy from w3lib.encoding import html_to_unicode

_TEXT = re.compile(r"^text/|json|xml$|javascript")


def decoded(data: bytes, content_type: str) -> str | None:
    """None for binary data."""
    kind, _, parameters = map(str.strip, content_type.lower().partition(";"))
    is_labelled, is_markup = "charset=" in parameters, kind.endswith(("html", "xml"))
    if not is_labelled and not is_markup:  # Only markup declares its encoding inside.
        with suppress(UnicodeError):
            text = data.decode("utf-8-sig")
            return text if _TEXT.search(kind) or "\0" not in text else None
    if kind and not is_labelled and not _TEXT.search(kind):
        return None
    text = html_to_unicode(content_type, data)[1]
    if _TEXT.search(kind) or (not re.search("[\0\ufffd]", text) and (is_labelled or text.lstrip().startswith("<"))):
        return text
    return None
