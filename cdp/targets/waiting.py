"""Waiting for a page to reach a state."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from fnmatch import fnmatchcase
from typing import Literal

from ..errors import ActionError, NotYet
from ..page.loading import PATIENCE, wait_for_load
from ..page.retry import persist
from ..snapshot.view import View
from ..text import Pattern, as_typed, quote
from ..timing import Deadline
from .resolver import Resolver
from .syntax import leading_ref, parse
from .words import has_words

State = Literal["visible", "hidden", "enabled"]


@dataclass(frozen=True)
class Condition:
    """All the given parts must hold. `state` applies to the target and the text."""

    target: str | None = None
    text: str | None = None
    url: str | None = None
    title: str | None = None
    state: State = "visible"

    @classmethod
    def parse(cls, words: str) -> Condition:
        """A target, `url=…` or `title=…`"""
        prefix, _, rest = words.partition("=")
        if prefix in ("url", "title"):
            _fits(rest, "", _has_part)  # A bad pattern must fail before the action, as must a bad target.
            return cls(url=rest) if prefix == "url" else cls(title=rest)
        parse(words)
        return cls(target=words)


async def wait_until(view: View, condition: Condition, deadline: Deadline) -> None:
    tab, top = view.tab, view.tab.main

    async def check() -> None:
        if condition.url is not None and not _fits(condition.url, tab.url, _has_part):
            raise NotYet(f"the URL is {quote(tab.url)}, not {quote(condition.url)}", "timeout")
        if tab.activity.navigation:
            raise NotYet(f"the tab is still loading {quote(tab.activity.navigation.url)}", "timeout")
        if condition.title is not None and not _fits(
            condition.title, title := await tab.main.scripts.document_title(), _has_words
        ):
            raise NotYet(f"the title is {quote(title)}, not {quote(condition.title)}", "timeout")
        if condition.target is not None:
            await _check_state(view, condition.target, condition.state, is_text=False)
        if condition.text is not None:
            await _check_state(view, condition.text, condition.state, is_text=True)

    try:
        await persist(tab, check, deadline, patient=True)
    except NotYet as error:
        raise NotYet(
            f"Waited {deadline.seconds:g} s, but {error}. Look at the page, or wait longer.", "timeout"
        ) from None
    if tab.main is not top:
        await wait_for_load(tab, Deadline(PATIENCE))


async def _check_state(view: View, words: str, state: State, *, is_text: bool) -> None:
    resolver = Resolver(view)
    try:
        matches = await (resolver.with_text(words) if is_text else resolver.all(words))
    except ActionError:
        if state != "hidden" or not view.refs.was_issued(leading_ref(words)):
            raise
        return  # What the ref stood for is gone.
    visible = [each for each in matches if each.match.visible]
    if state == "hidden" and visible:
        raise NotYet(f"{quote(words)} is still visible", "timeout")
    if state == "visible" and not visible and not resolver.stalled() and await _is_on_screen(resolver, words):
        return
    if not visible and (stalled := resolver.stalled()):
        raise NotYet(f"{quote(words)} could not be looked for: {stalled[0]}", "timeout")
    if state != "hidden" and not visible:
        raise NotYet(f"{quote(words)} is {'hidden' if matches else 'not on the page'}", "timeout")
    controls = [each for each in visible if each.match.clickable] or visible
    if state == "enabled" and not any(each.match.enabled for each in controls):
        raise NotYet(f"{quote(words)} is still disabled", "timeout")


async def _is_on_screen(resolver: Resolver, words: str) -> bool:
    """Of a terminal that has the focus. It may be painted, where no search of the DOM finds it."""
    found = await resolver.focused()
    if not found or not found.description.is_terminal:
        return False
    return has_words((await found.element.scripts.whole_text()).text, words)


def _has_part(url: str, part: str) -> bool:
    """Any part, but none of a number: /item/1 is not /item/10."""
    edge = r"(?:(?<!\d)|(?!\d))"
    return bool(re.search(edge + re.escape(part) + edge, url))


def _has_words(title: str, words: str) -> bool:
    return not words or (as_typed(words) in as_typed(title) and has_words(title, words))


def _fits(wanted: str, actual: str, has_part: Callable[[str, str], bool]) -> bool:
    """`wanted` is a part, a glob with `*`, or a /regex/ that holds a character special to one."""
    if has_part(actual, wanted):
        return True
    if len(wanted) > 2 and wanted[0] == wanted[-1] == "/" and any(char in wanted for char in "\\^$|[(+"):
        return Pattern(wanted[1:-1]).matches(actual)
    return "*" in wanted and fnmatchcase(actual, "*" + wanted.replace("[", "[[]").replace("?", "[?]"))
