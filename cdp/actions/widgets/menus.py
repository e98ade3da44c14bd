"""Menus and trees, where several values are a path."""

from collections.abc import Sequence
from contextlib import suppress

from ...errors import ActionError, NotYet
from ...injected.records import Option, State
from ...page.document import Element
from ...page.settle.model import DEBOUNCE
from ..outcomes import ReadBack
from ..pointer import reach
from .listbox import Listbox
from .options import index_of, label_for, matching
from .popups import click_part, dismiss, press_key
from .widget import Check

_HOLDS_ITEMS = ("menubar", "tree")


def as_path(values: Sequence[str], options: list[Option]) -> Sequence[str]:
    return values[0].split(" > ") if len(values) == 1 and not matching(options, values[0]) else values


class Menu(Listbox):
    _was_clicked = False  # To open it, so another click closes it.

    @staticmethod
    def recognizes(state: State) -> bool:
        return state.kind == "menu"

    async def choose(self, values: Sequence[str]) -> Check:
        if not values:
            return await super().choose(values)
        options = await self._items_of(self.element, is_root=True)
        values = as_path(values, options)
        first = [options[at] for at in matching(options, values[0])]
        if first and first[0].chosen is not None and not first[0].branches and self.before.chooses:
            return await super().choose(values)  # Its items are checked, and lead nowhere.
        return await self.walk(values, options)

    async def walk(self, values: Sequence[str], options: list[Option]) -> Check:
        """`options` are those of the open top level."""
        action, parent, name, labels, top = self.action, self.element, self.name, list[str](), options
        try:
            while len(labels) < len(values):
                option = options[index_of(name, options, value := values[len(labels)])]
                item = Element(parent.document, option.id)
                try:
                    if len(labels) == len(values) - 1:
                        _, caption = await item.scripts.node_parts()
                        await click_part(action, Element(item.document, caption))
                    else:
                        item_name = action.name(await action.resolver.found(item))
                        options = await self._items_of(item, branches=option.branches)
                        parent, name = item, item_name
                except NotYet:
                    if action.deadline.passed or await item.scripts.is_on_show():
                        raise
                    options = await parent.scripts.choices(False)  # Some trees build a branch anew once it is open.
                    continue
                labels.append(label_for(option, value))
        except ActionError:
            await self._back_out(len(labels) + 1, top)
            raise

        async def check() -> ReadBack:
            """What the item has done shows in the changes."""
            return ReadBack("chosen", options=[" > ".join(labels)])

        return check

    async def open(self) -> list[Option]:
        return await self.offered() or await super().open()

    async def _items_of(self, item: Element, *, is_root: bool = False, branches: bool = True) -> list[Option]:
        """Open it if need be. An item that does not say that it has a submenu may be a command, and is not clicked."""
        action, scripts = self.action, item.scripts
        scripts.watch_popups(True)
        found = await action.resolver.found(item)
        options, role = await scripts.choices(True), found.description.role
        if options or role in _HOLDS_ITEMS:
            return options
        if is_root and "expanded" in found.description.states and role != "treeitem":
            await click_part(action, item)  # Its menu cannot be told from others until it opens again.
            await scripts.choices(True)
        if role == "treeitem":  # A click may only select it.
            if await scripts.focus_on(False):
                await press_key(action, item, "ArrowRight")
        elif not is_root or role == "link":  # A click might follow it.
            spot = await action.persist(lambda: reach(action, found, "opened"))
            action.before_input()
            await spot.document.input.move(spot.for_input)
            await action.settle(DEBOUNCE)
        if (options := await scripts.choices(False)) or not branches:
            return options
        if "expanded" not in (await action.resolver.found(item)).description.states:
            arrow, _ = await scripts.node_parts()
            await click_part(action, Element(item.document, arrow))
            await action.settle()
            self._was_clicked |= is_root

        async def attempt() -> list[Option]:
            if not (options := await scripts.choices(False)):
                raise NotYet(f"{action.name(found)} shows no items after a click.", "not_found", "look")
            return options

        return await action.persist(attempt)

    async def _back_out(self, depth: int, top: list[Option]) -> None:
        """Leave no menu open over the page."""
        if self.found.description.role in ("tree", "treeitem"):
            return
        for _ in range(depth):
            focused = await self.action.resolver.focused()
            if focused and focused.description.role.startswith("menu") and focused.element != self.element:
                await press_key(self.action, self.element, "Escape")
        await dismiss(self.action, self.element)
        if self._was_clicked and top:
            first = Element(self.element.document, top[0].id)
            await self.action.settle()
            if await self.action.ask(first.scripts.is_on_show()):
                with suppress(ActionError):
                    await click_part(self.action, self.element)
