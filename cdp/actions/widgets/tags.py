"""A text field that turns what is typed into tags."""

from collections.abc import Sequence
from functools import partial

from ...errors import ActionError
from ...page.document import Element
from ...page.settle.model import STEP
from ...text import quote
from ..outcomes import ReadBack
from .options import is_same
from .popups import click_part, press_key
from .text import TextField
from .widget import Check, Edit, Widget


async def remove_tags(field: Widget, kept: Sequence[str]) -> None:
    """All but these, each by its own button."""
    action, element = field.action, field.element
    tried: set[str] = set()
    while tags := [
        tag for tag in await action.ask(element.scripts.tags_of()) or () if not any(is_same(tag.label, k) for k in kept)
    ]:
        if tags[0].label in tried:
            raise ActionError(
                f"{field.name} still has the tag {quote(tags[0].label)} after a click on its button.", "not_kept"
            )
        tried.add(tags[0].label)
        await click_part(action, Element(element.document, tags[0].id))
        await action.settle()


async def end_tag(field: Widget, value: str) -> bool:
    """Make a tag of the text in a field. False if the page does not."""
    scripts = field.element.scripts
    await scripts.hold_submits(True)  # A key could overtake it.
    try:
        for key in ("Enter", ","):
            await press_key(field.action, field.element, key)
            if not (await scripts.field_state()).value.strip(" ,"):
                return await scripts.has_tag(value)
    finally:
        await field.action.ask(scripts.hold_submits(False))
    return False


class Tags(TextField):
    """Nothing marks one. A field is taken for one when it is given a list."""

    async def choose(self, values: Sequence[str]) -> Check:
        for value in values:
            if not await self.element.scripts.has_tag(value):
                await self.type(Edit(value))
                await self.action.settle(STEP)
                if not await end_tag(self, value):
                    await self.type(Edit(self.before.value))
                    raise ActionError(f"{self.name} made no tag of {quote(value)}. It may take one value.", "not_kept")
        await remove_tags(self, values)
        return partial(self._verify_tags, list(values))

    async def _verify_tags(self, values: list[str]) -> ReadBack:
        if missing := await self.action.ask(self.element.scripts.not_shown(values)):
            raise ActionError(f"{self.name} did not keep the tag {quote(missing[0])}.", "not_kept")
        return ReadBack("chosen", options=values)
