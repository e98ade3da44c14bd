// What a scroll moves, and how.

import { intersect, isInViewport, overlaps, roomOf, scrolls, viewportBox } from "./boxes.js";
import { is, known, rootElement } from "./dom.js";
import { onScreen, topDialog } from "./modal.js";
import { elementOf, idOf } from "./numbers.js";
import { GRIDS } from "./selectors.js";
import { isSurfaceBox, surfaceOf, viewportOf } from "./surfaces.js";
import { elementAt, lineage, queryAll, within } from "./tree.js";
import { isVisible } from "./visibility.js";

const FAR = 1e7; // Further than anything scrolls.

/** @param {Element} element */
export const canScroll = (element) => element !== rootElement() && scrolls(element, getComputedStyle(element));

/** Where a scroll with no target starts: in an open modal, else the page (null), else its largest scroller. */
function mainScroller() {
  const page = pageScroller();
  const { element: dialog, blocking } = topDialog();
  if (!blocking && (page.scrollHeight > innerHeight + 4 || page.scrollWidth > innerWidth + 4)) return null;
  return largestScroller(blocking ? known(dialog) : document, onScreen) ?? (blocking ? dialog : null);
}

/** @param {Element} element */
const clientArea = (element) => element.clientWidth * element.clientHeight;

/** @param {Element[]} elements */
const largest = (elements) => elements.sort((a, b) => clientArea(b) - clientArea(a))[0];

/**
 * @param {Element | Document} scope
 * @param {(element: Element) => boolean} test
 */
const largestScroller = (scope, test = isVisible) =>
  largest(queryAll(scope, "*").filter((each) => canScroll(each) && test(each)));

/**
 * The part of a grid or an editor that scrolls its rows, if that does not do so itself.
 * @param {Element} element
 */
const rowScroller = (element) =>
  (is(element, GRIDS) || isSurfaceBox(element)) && !canScroll(element) && largestScroller(element);

const pageScroller = () => document.scrollingElement ?? rootElement();

/**
 * Offer a scroll to the page's scripts, as editors and slide shows need it. True if one took it over.
 * @param {Element | null} target
 * @param {Element} scroller
 * @param {number[]} deltas
 */
function turnWheel(target, scroller, [deltaX, deltaY]) {
  const { left, top, right, bottom } = intersect(target?.getBoundingClientRect() ?? viewportBox(), viewportBox());
  const [clientX, clientY] = [(left + right) / 2, (top + bottom) / 2];
  const hit = elementAt(clientX, clientY);
  const axis = deltaY ? 1 : 0;
  const clips = (/** @type {Element} */ each) => getComputedStyle(each).overflow === "hidden" && roomOf(each, axis) > 4;
  const hasNoBar = roomOf(scroller, axis) <= 4;
  const isClipped = () => lineage(hit).some((each) => !within(scroller, each) && clips(each));
  if (!hit || !(hasNoBar || (target && isClipped()))) return false;
  const legacy = { wheelDeltaX: -3 * deltaX, wheelDeltaY: -3 * deltaY }; // As from a touchpad.
  const options = {
    deltaX,
    deltaY,
    ...legacy,
    clientX,
    clientY,
    view: window,
    bubbles: true,
    cancelable: true,
    composed: true,
  };
  return !hit.dispatchEvent(new WheelEvent("wheel", options)) || hasNoBar;
}

/** @param {number} id */
export function isScroller(id) {
  const element = elementOf(id);
  if (!id || !element) return !id || null;
  const surface = surfaceOf(element);
  if (surface && (isSurfaceBox(element) || viewportOf(surface) !== element)) return true;
  return canScroll(element) || Boolean(rowScroller(element));
}

/** The largest frame in view, on a page that has nothing of its own to scroll; else 0. */
export function frameToScroll() {
  if (mainScroller() || roomOf(pageScroller(), 1) > 4) return 0;
  const frames = queryAll(document, "iframe, frame").filter((each) => isInViewport(each) && isVisible(each));
  return frames.length ? idOf(largest(frames)) : 0;
}

/**
 * Where a scroller (0: the page) is, and its room. A reversed one, as in a chat, counts from its top too.
 * @param {number} id
 */
export function scrollPosition(id) {
  const scroller = id ? elementOf(id) : pageScroller();
  if (!scroller) return null;
  const [roomX, roomY] = [roomOf(scroller, 0), roomOf(scroller, 1)];
  const { display, flexDirection } = getComputedStyle(scroller);
  const isReversed = id && display.endsWith("flex") && flexDirection === "column-reverse";
  const y = Math.round(scroller.scrollTop) + (isReversed ? roomY : 0);
  return { x: Math.round(scroller.scrollLeft), y, roomX, roomY };
}

/**
 * Scroll the nearest thing around the element that can go that way.
 * @param {number} id
 * @param {{ to: "top" | "bottom" | "view" | null, dx: number | null, dy: number | null }} how
 */
export function scrollFrom(id, { to, dx, dy }) {
  const element = elementOf(id);
  if (!element) return null;
  const page = pageScroller();
  const start = id ? (to !== "view" && rowScroller(element)) || element : mainScroller();
  const isStrip = dx === null && dy === null && start && canScroll(start) && roomOf(start, 1) <= 4;
  const axis = to !== "view" && (isStrip || (dx && !dy)) ? 0 : 1;
  const around = lineage(start).slice(to === "view" ? 1 : 0);
  const scroller = around.find((each) => canScroll(each) && roomOf(each, axis) > 4) ?? page;
  const inner = scroller === page ? 0 : idOf(scroller);
  const before = scrollPosition(inner);
  if (to === "view") {
    element.scrollIntoView({ block: "center", inline: "nearest", behavior: "instant" });
    const withEdges = { left: -1, top: -1, right: innerWidth + 1, bottom: innerHeight + 1 }; // For what has no size.
    return { inner, before, outOfView: !overlaps(element.getBoundingClientRect(), withEdges) };
  }
  const screen = 0.9 * (axis ? scroller.clientHeight : scroller.clientWidth);
  const forward = to ? { top: -FAR, bottom: FAR }[to] : screen;
  const across = getComputedStyle(scroller).direction === "rtl" ? -forward : forward;
  const [left, top] = to || (dx === null && dy === null) ? (axis ? [0, forward] : [across, 0]) : [dx ?? 0, dy ?? 0];
  const wheeled = turnWheel(id ? element : null, scroller, [left, top]);
  if (!wheeled) scroller.scrollBy({ left, top, behavior: "instant" });
  return { inner, before, wheeled };
}
