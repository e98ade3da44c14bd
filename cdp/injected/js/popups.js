// What a field has opened: a list, a calendar, a dialog. Few pages tie it to the field, so it is known by being new.

import { action } from "./action.js";
import { dom, is, isElement, isFrame, known, referredBy, rootElement } from "./dom.js";
import { onScreen } from "./modal.js";
import { watchedRoots } from "./mutations.js";
import { elementOf, idOf } from "./numbers.js";
import { CONTROLS, DIALOGS, MODALS } from "./selectors.js";
import { isWordy, textOf } from "./text.js";
import { childrenOf, closest, elementAt, lineage, queryAll, within } from "./tree.js";
import { isVisible } from "./visibility.js";

const NEAR = 40; // Pixels between a field and its popup.
const TEXT_INPUTS = "input:is(:not([type]), [type=text], [type=search]):read-write";
const EDGES = [0, 0.5, 1].flatMap((x) => [0, 0.5, 1].map((y) => [x, y]));

/** @type {{ owner: unknown, stirred: Set<Node> } | null} */
let popupWatch = null;

/** @param {boolean} afresh Forget what has appeared earlier in this action. */
export function watchPopups(afresh) {
  if (afresh) popupWatch?.stirred.clear();
  if (!action || popupWatch?.owner === action) return;
  const { stirred } = (popupWatch = { owner: action, stirred: new Set() });
  const observer = new MutationObserver((records) => {
    for (const { type, target, addedNodes } of records)
      for (const node of type === "attributes" ? [target] : addedNodes) stirred.add(node);
  });
  for (const root of [document, ...watchedRoots()])
    observer.observe(root, { subtree: true, childList: true, attributes: true });
  action.listeners.signal.addEventListener("abort", () => (observer.disconnect(), (popupWatch = null)));
}

/**
 * The floating boxes at or just below an element.
 * @param {Element} element
 * @param {Element} field
 * @returns {Element[]}
 */
function layersAt(element, field, depth = 3) {
  const { position, display } = getComputedStyle(element);
  if (display === "none") return [];
  const floats = /absolute|fixed/.test(position) && !within(field, element);
  if (floats && element.getBoundingClientRect().height > 12) return onScreen(element) ? [element] : [];
  const children = depth ? childrenOf(element).filter(isElement).slice(0, 30) : [];
  return children.flatMap((child) => layersAt(child, field, depth - 1));
}

/** @param {Element} element */
function fillsViewport(element) {
  const { width, height } = element.getBoundingClientRect();
  return width > 0.9 * innerWidth && height > 0.9 * innerHeight;
}

/**
 * @param {Element} layer
 * @param {Element} field
 */
function isBeside(layer, field) {
  const own = lineage(field, 3).find((each) => each.getBoundingClientRect().height > 8) ?? field;
  const [a, b] = [layer, own].map((each) => each.getBoundingClientRect());
  return Math.max(a.left - b.right, b.left - a.right, a.top - b.bottom, b.top - a.bottom) < NEAR;
}

/**
 * The lists that a field names as its own, or holds.
 * @param {Element} field
 */
export const tiedTo = (field) => [...referredBy(field, "aria-controls"), ...referredBy(field, "aria-owns")];

/**
 * @param {Element} field
 * @returns {Element | undefined}
 */
export function popupFor(field) {
  const isPage = (/** @type {Node} */ each) => each === document.body || each === rootElement();
  const stirred = [...(popupWatch?.stirred ?? [])].filter((each) => dom(each).isConnected && !isPage(each));
  const elements = [...stirred.filter(isElement).slice(-500), ...document.querySelectorAll(":popover-open")];
  const layers = [...new Set(elements.flatMap((each) => layersAt(each, field)))];
  const isOwn = (/** @type {Element} */ layer) =>
    (isBeside(layer, field) || is(layer, DIALOGS)) &&
    !is(layer, "[role=alert], [role=status]") &&
    !(is(layer, "[role=tooltip]") && !queryAll(layer, CONTROLS).length) &&
    (isWordy(textOf(layer)) || queryAll(layer, CONTROLS).length > 0);
  const tied = tiedTo(field).filter(
    (each) => !within(field, each) && is(field, "[aria-expanded=true]") && onScreen(each),
  );
  return tied[0] ?? layers.filter(isOwn).findLast((each, _, all) => !all.some((o) => o !== each && within(each, o)));
}

/**
 * See Popup in ../calls/widgets.py.
 * @param {number} id
 */
export function popupOf(id) {
  const field = elementOf(id);
  const popup = field && popupFor(field);
  if (!popup) return null;
  const shown = (/** @type {string} */ selector) => queryAll(popup, selector).filter(isVisible);
  const confirms = shown("button, [role=button]").filter((each) =>
    /^(ok|okay|done|apply|confirm|select|choose|set)$/i.test(textOf(each)),
  );
  const inputs = shown(TEXT_INPUTS);
  return {
    id: idOf(popup),
    modal: is(popup, MODALS) || shown(MODALS).length > 0 || fillsViewport(popup),
    input: inputs.length === 1 ? idOf(inputs[0]) : 0,
    confirm: confirms.length === 1 ? idOf(confirms[0]) : 0,
  };
}

/**
 * A point where a click does nothing but close popups: on bare ground near the field, inside its own dialog.
 * @param {number} id
 */
export function bareGround(id) {
  const field = elementOf(id);
  if (!field) return null;
  const dialog = closest(field, DIALOGS);
  const isBackdrop = (/** @type {Element} */ hit) =>
    !within(field, hit) && fillsViewport(hit) && getComputedStyle(hit).position === "fixed" && !textOf(hit);
  const isBare = (/** @type {Element} */ hit) =>
    within(field, hit) &&
    !within(hit, field) &&
    !closest(hit, `${CONTROLS}, label, [onclick]`) &&
    /auto|default/.test(getComputedStyle(hit).cursor);
  // The nearest boxes are often the widget's own.
  const boxes = lineage(field).filter((each) => !dialog || within(each, dialog));
  const isWide = (/** @type {Element} */ each) => each.getBoundingClientRect().height > 150;
  for (const box of [...boxes.filter(isWide), ...boxes.toReversed()]) {
    const { left, top, right, bottom } = box.getBoundingClientRect();
    const [x0, y0] = [Math.max(left, 0) + 3, Math.max(top, 0) + 3];
    const [x1, y1] = [Math.min(right, rootElement().clientWidth) - 20, Math.min(bottom, innerHeight) - 3];
    for (const [x, y] of EDGES.map(([x, y]) => [x0 + x * (x1 - x0), y0 + y * (y1 - y0)])) {
      const hit = elementAt(x, y);
      if (hit && !isFrame(hit) && within(hit, dialog ?? hit) && (isBare(hit) || isBackdrop(hit))) return [x, y];
    }
  }
  return null;
}

/**
 * @param {number} id
 * @param {number} outerId
 */
export const isInside = (id, outerId) => Boolean(elementOf(id)) && within(known(elementOf(id)), elementOf(outerId));

/** @param {number} id */
export const isOnShow = (id) => Boolean(elementOf(id)) && isVisible(known(elementOf(id)));
