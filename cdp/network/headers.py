"""HTTP headers as users write them."""

import re

_LINE = re.compile(r"\s*([\w!#$%&'*+.^`|~-]+)[ \t]*:[ \t]*([^\x00-\x08\x0a-\x1f\x7f]*)", re.ASCII)


def parse_header(line: str) -> tuple[str, str]:
    """The error does not repeat the line, which may hold a credential."""
    if not (match := _LINE.fullmatch(line)):
        raise ValueError("write each header like 'Name: value', on one line")
    return match[1], match[2].rstrip()
