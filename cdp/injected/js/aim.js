// Choosing what to click, and bringing it under the mouse.

import { action, noteInput } from "./action.js";
import { elementBox } from "./boxes.js";
import { dom, is, isFrame, known } from "./dom.js";
import { labelElements } from "./labels.js";
import { topDialog } from "./modal.js";
import { lastScroll, restyled, willEnd } from "./mutations.js";
import { elementOf, idOf, nodeOf } from "./numbers.js";
import { guardPress } from "./press.js";
import { boxesOf, findPoint, isTouchScreen, pointIn } from "./reach.js";
import { CONTROLS, MODALS } from "./selectors.js";
import { drawn, pause } from "./tasks.js";
import { textOf } from "./text.js";
import { focused, lineage, queryAll } from "./tree.js";
import { isDisabled } from "./values.js";
import { imageOf, isVisible } from "./visibility.js";
/** @import { Aim, Offset } from "./reach.js" */

/**
 * @typedef {object} AimOptions
 * @property {Offset | null} offset
 * @property {boolean} needsEnabled
 * @property {boolean} reveal Scroll even if the element is in reach.
 * @property {boolean} guard Watch the press that follows.
 */

/** @type {WeakMap<Element, unknown>} */
const focusTried = new WeakMap(); // In which action.
const HEADINGS = "h1, h2, h3, h4, [role=heading]";

/**
 * Whether the element moves. It is watched for some frames only when there is a reason to think so.
 * @param {Element} element
 */
async function isMoving(element) {
  const now = performance.now();
  const finite = lineage(element)
    .flatMap((each) => each.getAnimations())
    .filter(willEnd);
  const moves = (/** @type {Animation} */ each) =>
    /transform|translate|scale|rotate|top|left|right|bottom|margin|height|width/.test(
      /** @type {KeyframeEffect} */ (each.effect).getKeyframes().flatMap(Object.keys).join(),
    );
  if (
    !finite.some(moves) &&
    now - lastScroll > 50 &&
    !lineage(element).some((each) => now - (restyled.get(each) ?? -Infinity) < 50)
  )
    return false;
  const place = () => JSON.stringify(element.getBoundingClientRect());
  const before = place();
  await drawn();
  return place() !== before;
}

/**
 * A skip link waits off the screen, or cut to nothing, until it has the focus.
 * @param {Element} element
 * @param {Aim} found
 */
function mayShowOnFocus(element, { problem }) {
  if (!is(element, "a[href], button") || !isVisible(element) || topDialog().blocking) return false;
  const { clip, clipPath } = getComputedStyle(element);
  const isCut = clip !== "auto" || clipPath !== "none" || element.getBoundingClientRect().width <= 1;
  return problem === "offscreen" || problem === "hidden" || (problem === "covered" && isCut);
}

/**
 * @param {number} id
 * @param {AimOptions} how
 * @returns {Promise<Aim>}
 */
export async function aim(id, how) {
  const element = elementOf(id);
  if (!element) return { problem: "gone" };
  const found = await aimAt(element, how);
  if (!how.guard || !found.problem || focusTried.get(element) === action || !mayShowOnFocus(element, found))
    return found;
  focusTried.set(element, action);
  /** @type {HTMLElement} */ (element).focus({ preventScroll: true });
  await drawn();
  const transitions = lineage(element, 3).flatMap((each) => each.getAnimations().filter(willEnd));
  await Promise.race([Promise.allSettled(transitions.map((each) => each.finished)), pause(1000)]);
  const shown = await aimAt(element, how);
  return shown.problem && focused() === element && is(element, "a[href^='#']:not([href='#'])")
    ? { problem: "keyboard" }
    : shown;
}

/**
 * @param {Element} element
 * @param {AimOptions} how
 * @returns {Promise<Aim>}
 */
async function aimAt(element, { offset, needsEnabled, reveal, guard }) {
  if (needsEnabled && isDisabled(element)) return { problem: "disabled" };
  if (!boxesOf(element).length || !(isVisible(element) || labelElements(element).length)) return { problem: "hidden" };
  if (await isMoving(element)) return { problem: "moving" };
  /** @type {Aim} */
  let found = reveal ? {} : findPoint(element, offset);
  let scrolled = false;
  const anchor = element.getClientRects().length
    ? element
    : (labelElements(element)[0] ?? imageOf(/** @type {HTMLAreaElement} */ (element)) ?? element);
  // The middle is clear of most sticky bars; the edges are for those that take half the screen.
  for (const block of /** @type {const} */ (["center", "end", "start"])) {
    if ("x" in found || (found.cover && is(nodeOf(found.cover), MODALS))) break;
    anchor.scrollIntoView({ block, inline: "center", behavior: "instant" });
    if (offset && findPoint(element, offset).problem === "offscreen") {
      const [x, y] = pointIn(element, offset);
      scrollBy({ left: x - innerWidth / 2, top: y - innerHeight / 2, behavior: "instant" });
    }
    scrolled = true;
    found = findPoint(element, offset);
  }
  if (action && scrolled) action.aimedAt = element;
  if (guard && "x" in found) guardPress(element);
  const overFrame = "x" in found && document.elementsFromPoint(known(found.x), known(found.y)).some(isFrame);
  return { ...found, scrolled, overFrame, touch: isTouchScreen() };
}

/**
 * Scroll only as far as it takes to show the element. True if that moved it.
 * @param {number} id
 */
export function reveal(id) {
  const before = String(elementBox(id));
  elementOf(id)?.scrollIntoView({ block: "nearest", inline: "nearest", behavior: "instant" });
  return before !== String(elementBox(id));
}

/**
 * A point given from the viewport's corner, scrolled to if it lies beyond the viewport.
 * @param {Offset} point
 */
export function bringIntoView({ x, y, relative }) {
  if (relative) return [Math.min(x * innerWidth, innerWidth - 1), Math.min(y * innerHeight, innerHeight - 1), false];
  const [left, top] = [scrollX, scrollY];
  const beyond = (/** @type {number} */ at, /** @type {number} */ size) => (at < 0 || at >= size ? at - size / 2 : 0);
  scrollBy({ left: beyond(x, innerWidth), top: beyond(y, innerHeight), behavior: "instant" });
  return [x - (scrollX - left), y - (scrollY - top), scrollX !== left || scrollY !== top];
}

/**
 * What a click on a row or card means: its most prominent link, else the thing itself.
 * @param {number} id
 */
export function mainLink(id) {
  const item = elementOf(id);
  if (!item) return null;
  const links = queryAll(item, "a[href], [role=link]").filter(isVisible);
  const sameAddress = Map.groupBy(links, (link) => link.getAttribute("href"));
  // A title is a heading, or is written largest, or leads where the picture does, or comes first.
  const ranks = links.map((link) => [
    Boolean(link.closest(HEADINGS) ?? link.querySelector(HEADINGS)),
    textOf(link) ? Math.max(...[link, ...link.children].map((each) => parseFloat(getComputedStyle(each).fontSize))) : 0,
    known(sameAddress.get(link.getAttribute("href"))).length,
    /\p{L}{2}/u.test(textOf(link)),
  ]);
  const [best] = [...links.keys()].sort(
    (a, b) => ranks[b].map((rank, at) => Number(rank) - Number(ranks[a][at])).find(Boolean) ?? 0,
  );
  return idOf(links[best] ?? item);
}

/** @param {number} id */
export const controlsIn = (id) =>
  elementOf(id) &&
  queryAll(known(elementOf(id)), CONTROLS)
    .filter(isVisible)
    .map(idOf);

/** @param {number} id */
export function domClick(id) {
  const element = elementOf(id);
  if (!element || isDisabled(element)) return false;
  noteInput();
  const own = dom(element);
  if (own.click) own.click();
  else element.dispatchEvent(new MouseEvent("click", { bubbles: true, cancelable: true, composed: true }));
  return true;
}
