"""The tools of the coordinate tier: screenshots, and what lies at a point."""

import asyncio
import base64
import re
from contextlib import suppress
from copy import replace
from itertools import groupby
from typing import Annotated

from ...cdp.actions import inspect
from ...cdp.driver.records import Format
from ...cdp.errors import ActionError, NotYet, UsageError
from ...cdp.page.document import Element
from ...cdp.page.geometry import Box, boxes, drawn_part, ink_boxes
from ...cdp.snapshot.items import ACTIONABLE, unfolded
from ...cdp.snapshot.reader import Reading
from ...cdp.snapshot.screenshot import INLINE_SIDE, Layout, Overlay, capture, layout_of, whole_pixels
from ...cdp.targets.search import forget_stalls, query
from ...cdp.text import quote
from ..results import Pictured
from ..runtime.call import PageCall
from ..runtime.registry import LOAD_SECONDS, WAIT_SECONDS, about, tool
from ..runtime.reply import Image
from .clicking import Pixels, offset_of

_MAX_LABELS = 200


@tool("core", "writes", LOAD_SECONDS / 2)
async def browser_screenshot(
    call: PageCall,
    target: str | None = None,
    full_page: bool = False,
    format: Format | None = None,
    mask: Annotated[list[str] | None, about("Targets to black out", max_length=100)] = None,
    annotate: Annotated[bool, about("Draw refs")] = False,
    name: Annotated[str | None, about("Keep as screenshot://NAME")] = None,
    save_as: str | None = None,
) -> Pictured:
    """Picture the viewport, an element or the page. One pixel is one CSS pixel."""
    if name is not None and not re.fullmatch(r"[A-Za-z0-9][A-Za-z0-9._-]{0,99}", name):
        raise UsageError(
            "A screenshot's name has letters, digits, dots, dashes and underscores only. save_as takes a path."
        )
    form = format or ("jpeg" if (save_as or "").lower().endswith((".jpg", ".jpeg")) else "png")
    _, (layout, area, cut_from) = await asyncio.gather(
        call.open_tab.session.raise_tab(call.open_tab), _area(call, target, full_page)
    )
    overlay = Overlay(await _masks(call, mask or []))
    covered = await _cover_secrets(call, overlay)
    labels = await _annotate(call, overlay, layout, area) if annotate else []
    top = max(area.y, min(layout.viewport.y, area.y + area.height - INLINE_SIDE))
    crop = Box(area.x, top, min(area.width, INLINE_SIDE), min(area.height, INLINE_SIDE))
    image = Image(await _capture(call, layout, crop, form, overlay), f"image/{form}")
    call.images.append(image)
    path = None
    if save_as is not None:
        whole = image.base64 if crop == area else await _capture(call, layout, area, form, overlay)
        path = str(call.engine.policy.save(save_as, base64.b64decode(whole)))
    if name is not None:
        call.engine.keep_screenshot(name, image)
    return Pictured(
        round(area.width),
        round(area.height),
        path,
        name,
        crop,
        layout.viewport,
        crop != area,
        covered,
        labels,
        cut_from,
    )


async def _capture(call: PageCall, layout: Layout, area: Box, form: Format, overlay: Overlay) -> str:
    async with call.open_tab.session.drawing(call.open_tab):
        return await capture(call.tab, layout, area, form, overlay)


async def _area(call: PageCall, target: str | None, full_page: bool) -> tuple[Layout, Box, Box | None]:
    """With the whole box of a target, if the area has only a part of it."""
    if target is None:
        layout = await layout_of(call.tab)
        return layout, layout.page if full_page else layout.viewport, None
    found = await call.resolver.one(target)
    if await found.element.scripts.reveal() or found.element.document.frame.parent_id:
        await call.tab.main.scripts.drawn()
    layout, (box,) = await layout_of(call.tab), await boxes(call.tab, [found.element])
    area = box and whole_pixels(layout.in_page(await drawn_part(call.tab, found.element, box)), layout.page)
    if not box or not area or area.width < 1 or area.height < 1:
        raise ActionError(f"{quote(target)} takes up no room on the page. Picture something around it.", "unreachable")
    is_cut = box.width - area.width >= 1 or box.height - area.height >= 1
    return layout, area, layout.in_page(box) if is_cut else None


async def _masks(call: PageCall, targets: list[str]) -> list[Box]:
    """A mask that matched nothing would leave on show what it was meant to hide."""
    elements: list[Element] = []
    for target in targets:
        if not (matches := await call.resolver.all_near(target)):
            raise NotYet(
                f"The mask {quote(target)} matches nothing, so no picture was taken. Correct or remove it.", "not_found"
            )
        elements += [each.element for each in matches]
    return await _covering(call, elements)


async def _covering(call: PageCall, elements: list[Element]) -> list[Box]:
    """An element that is hidden itself may still have content on show."""
    covered: list[Box] = []
    for _, own in groupby(elements, lambda element: element.document):
        with suppress(NotYet):  # Their frame is hidden.
            covered += await ink_boxes(call.tab, list(own))
    return covered


async def _cover_secrets(call: PageCall, overlay: Overlay) -> int:
    """The fields that would show a secret or a password."""
    documents = [Element(each, 0) for each in call.tab.documents()] if call.tab.has_secret_fields else []
    forget_stalls(call.tab)
    fields = [each.element for each in await query(documents, "secrets")]
    overlay.masks = [*overlay.masks, *await _covering(call, fields)]
    return len(fields)


async def _annotate(call: PageCall, overlay: Overlay, layout: Layout, area: Box) -> list[str]:
    view, is_viewport = call.view, area == layout.viewport
    items = unfolded(await view.items(None, Reading(), fold=False))
    controls = [item for item in items if item.kind in ACTIONABLE and (item.in_view or not is_viewport)]
    placed = zip(controls, await boxes(call.tab, await view.elements(controls)), strict=True)
    frame = area._replace(x=area.x - layout.viewport.x, y=area.y - layout.viewport.y)
    shown = [(item, box) for item, box in placed if box and box.overlaps(frame)][:_MAX_LABELS]
    lines = [line async for line in view.listing([(0, item) for item, _ in shown])]
    overlay.labels = [(view.ref(item), box) for item, box in shown]
    return lines


@tool("default", "reads", WAIT_SECONDS)
async def browser_inspect(
    call: PageCall,
    target: str | None = None,
    x: Pixels = None,
    y: Pixels = None,
    relative: bool = False,
    screenshot: bool = False,
) -> inspect.Inspected:
    """A target's matches with box, state and cover; a frame's facts; or what a click at x, y would hit."""
    if offset := offset_of(x, y, relative):
        result = await inspect.inspect_point(call.view, target, offset)
    elif target is None:
        result = inspect.Inspected([], frame=await inspect.inspect_document(call.view, call.tab.main))
    else:
        result = await inspect.inspect_target(call.view, target)
    if not screenshot:
        return result
    overlay = Overlay(marks=[result.point] if result.point else [])
    await call.open_tab.session.raise_tab(call.open_tab)
    covered = await _cover_secrets(call, overlay)
    layout = await layout_of(call.tab)
    area = layout.viewport._replace(
        width=min(layout.viewport.width, INLINE_SIDE), height=min(layout.viewport.height, INLINE_SIDE)
    )
    call.images.append(Image(await _capture(call, layout, area, "png", overlay), "image/png"))
    return replace(result, covered=covered)
