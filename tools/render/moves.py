"""What has moved, and what was sorted."""

from ...cdp.snapshot.diff import PageChanges
from ...cdp.snapshot.places import Moved, Reordered, SortedBy
from ...cdp.text import count, quote
from .text import joined, render


def rearranged(changes: PageChanges) -> list[str]:
    rest = changes.moved_count - len(changes.moved)
    more = f"{count(rest, 'more element')} moved." if rest else ""
    return [*map(_moved, changes.moved), more, *map(_sorted, changes.sorted_by)]


def _moved(move: Moved) -> str:
    places = []
    if move.container:
        places.append(f"in {quote(move.container)}")
    elif move.position:
        places.append("in container {} of {}".format(*move.position))
    if move.after or move.before:
        places.append(f"after {quote(move.after)}" if move.after else f"before {quote(move.before or '')}")
    return f"Moved: {quote(move.text)} is now {', '.join(places) or 'elsewhere'}."


def _sorted(sort: SortedBy) -> str:
    if not sort.direction:
        return f"No longer sorted by {quote(sort.column)}."
    return f"Sorted by {quote(sort.column)}{'' if sort.direction == 'other' else f', {sort.direction}'}."


@render.register
def _reordered(listing: Reordered) -> str:
    return joined(f"New order{f' in {quote(listing.container)}' if listing.container else ''}:", *listing.lines)
