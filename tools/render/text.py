"""The one way from a result to its text. The module of each group registers its own results."""

from functools import singledispatch


@singledispatch
def render(result: object) -> str:
    """The result must have been masked. A sentence is its own text, and None has none."""
    if isinstance(result, str | None):
        return result or ""
    raise TypeError(f"{type(result).__name__} has no text.")


def joined(*lines: str | None) -> str:
    """Those that are not empty."""
    return "\n".join(filter(None, lines))
