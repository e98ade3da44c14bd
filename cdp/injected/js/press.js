// Checking that a press landed where it was aimed.

import { dom, is, tagOf } from "./dom.js";
import { isTouchScreen, reaches } from "./reach.js";
import { FIELDS } from "./selectors.js";
import { textOf } from "./text.js";
import { elementAt, focused, lineage } from "./tree.js";
import { isVisible } from "./visibility.js";

/** @typedef {{ verdict: "unseen" | "hit" | "missed" | "slipped", listeners: AbortController }} Guard */

const PRESS_EVENTS = /** @type {const} */ ([
  "pointerdown",
  "mousedown",
  "pointerup",
  "mouseup",
  "click",
  "auxclick",
  "dblclick",
  "contextmenu",
]);
const TOUCH_EVENTS = ["touchstart", "touchend"];
/** @type {Guard | null} */
let guarded = null;

/**
 * A press that ends an edit may bring up a complaint, which pushes the element from under the mouse or rebuilds it.
 * @param {Element} element
 * @param {Guard} state
 */
function watchRelease(element, state) {
  const field = focused();
  if (!is(field, FIELDS) || field === element) return;
  const corner = () => String([element.getBoundingClientRect().left, element.getBoundingClientRect().top]);
  const [before, text] = [corner(), textOf(element)];
  const check = (/** @type {MouseEvent} */ event) => {
    const hit = /** @type {Element} */ (event.composedPath()[0]);
    if (focused() === field || reaches(hit, element)) return;
    const isTwin = (/** @type {Element} */ each) => text && tagOf(each) === tagOf(element) && textOf(each) === text;
    const slipped = dom(element).isConnected ? isVisible(element) && corner() !== before : lineage(hit, 4).some(isTwin);
    if (slipped) state.verdict = "slipped";
  };
  addEventListener("pointerup", check, { capture: true, once: true, signal: state.listeners.signal });
}

/**
 * Watch the next press. If it lands elsewhere, because the page moved, the page never gets it.
 * @param {Element} element
 */
export function guardPress(element) {
  endGuard();
  /** @type {Guard} */
  const state = (guarded = { verdict: "unseen", listeners: new AbortController() });
  const withhold = (/** @type {Event} */ event) => {
    if (state.verdict !== "missed") return;
    event.preventDefault();
    event.stopImmediatePropagation();
  };
  const check = (/** @type {MouseEvent} */ event) => {
    if (!event.isTrusted) return;
    if (state.verdict === "unseen") {
      const hit = elementAt(event.clientX, event.clientY);
      const isHit =
        reaches(/** @type {Element} */ (event.composedPath()[0]), element) || (hit && reaches(hit, element));
      state.verdict = isHit ? "hit" : "missed";
      if (isHit) watchRelease(element, state);
    }
    withhold(event);
  };
  const options = { capture: true, passive: false, signal: state.listeners.signal };
  for (const type of PRESS_EVENTS) addEventListener(type, check, options);
  // They follow `pointerdown`, which has given the verdict.
  if (isTouchScreen()) for (const type of TOUCH_EVENTS) addEventListener(type, withhold, options);
  // Never leave a guard behind that would swallow a person's click.
  scheduler.postTask(() => state.listeners.abort(), { delay: 3000 });
}

export const endGuard = () => guarded?.listeners.abort();

/** @returns {Guard["verdict"]} */
export function pressVerdict() {
  endGuard();
  return guarded?.verdict ?? "hit";
}
