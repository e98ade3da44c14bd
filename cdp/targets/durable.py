"""Targets that still find their element tomorrow, when its ref, id, class and position have all changed."""

from collections.abc import Iterator
from contextlib import suppress

from ..errors import ActionError, UsageError
from ..page.document import Element
from ..snapshot.describe import Description, guess
from ..snapshot.refs import RefKind
from ..snapshot.view import View
from .resolver import Found, Resolver
from .syntax import leading_ref
from .words import NAME_LIMIT


async def without_ref(view: View, target: str) -> str:
    """A target that starts with a ref, made durable. Any other is the caller's own choice, and stays."""
    if not leading_ref(target):
        return target
    found = await Resolver(view).one(target, hidden=True)
    if found.kind is RefKind.ITEM:
        link = Element(found.element.document, await found.element.scripts.main_link())
        found = await Resolver(view).found(link)
    return await _durable(view, found)


async def _durable(view: View, found: Found) -> str:
    """The plainest target that matches this element and no other. Only the last resort counts positions."""
    resolver = Resolver(view)
    ways = [f"{scope}{own}" for scope in await _scopes(view, found) for own in _own_steps(found.description)]
    for target in (*ways, *(f"{way} >> enabled" for way in ways)):
        with suppress(ActionError, UsageError):
            if await _visible(resolver, target) == [found.element]:
                return target
    for target in (*ways, f"css={found.description.facts.tag}"):
        for suffix in ("", " >> hidden"):
            with suppress(ActionError, UsageError, ValueError):
                matches = await resolver.all(target)
                position = [each.element for each in matches if suffix or each.match.visible].index(found.element)
                return f"{target}{suffix} >> nth={position}"
    raise ActionError(
        f"{found.description.title()} cannot be told from other elements, so it cannot be recorded.", "ambiguous"
    )


async def _visible(resolver: Resolver, target: str) -> list[Element]:
    return [each.element for each in await resolver.all(target) if each.match.visible]


def _quoted(text: str) -> str:
    return '"' + text.replace("\\", "\\\\").replace('"', r"\"") + '"'


def _own_steps(about: Description) -> Iterator[str]:
    if about.name and about.ax_role:
        yield f"role={about.ax_role}[name={_quoted(about.name[:NAME_LIMIT])}]"
    if about.name:
        yield _quoted(about.name[:NAME_LIMIT])
    elif about.ax_role or about.facts.tag in ("canvas", "iframe"):
        yield f"role={about.role}"
    if not about.name and (guessed := guess(about.facts.hint)):
        yield _quoted(guessed)


async def _scopes(view: View, found: Found) -> list[str]:
    """Steps to put before the element's own: its row, its section, its dialog, its frame."""
    facts = found.description.facts
    anchors = [text for text in facts.anchor[:1] if text != found.description.name]  # A label around it is no row.
    row = [f"{text} >> " for text in anchors if ">>" not in text]
    # A row's name comes first: the only Delete button today may be someone else's tomorrow.
    scopes = [*(f"{_quoted(text)} >> " for text in anchors), *row, "", "dialog >> "]
    scopes += [f"{_quoted(text)} >> " for text in facts.place.split("|") if text]
    if owner := await view.tab.owner(found.element.document):
        (frame,) = await view.describe([owner], [RefKind.GROUP])
        if frame and frame.name:
            scopes += [f"role=iframe[name={_quoted(frame.name)}] >> {scope}" for scope in scopes]
    return scopes
