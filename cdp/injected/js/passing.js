// Messages that come and go between two replies, such as a toast.

import { TRAILS_OFF } from "./busy.js";
import { dom, hasFewer, is, isElement } from "./dom.js";
import { CONTROLS } from "./selectors.js";
import { drawnText } from "./text.js";
import { closest } from "./tree.js";
import { isVisible } from "./visibility.js";

const ALERTS = "[role=alert], [aria-live=assertive]";
const LIVE = `${ALERTS}, [role=status], [aria-live=polite]`;
const AT_ONCE = 20;
const MESSAGES_KEPT = 3;
/** @type {Map<Element, string>} */
const showing = new Map();
/** @type {Set<string>} */
const passed = new Set();

/**
 * Empty for a region that only screen readers get.
 * @param {Element} region
 */
function messageIn(region) {
  const isShown =
    dom(region).isConnected && hasFewer(region, 50) && dom(region).textContent.trim() && isVisible(region);
  return isShown && region.getBoundingClientRect().width > 2 ? drawnText(region).slice(0, 300) : "";
}

/** @param {Element} region */
function readMessage(region) {
  const [before, now] = [showing.get(region), messageIn(region)];
  // A status that gives way to the next one is progress.
  if (before && before !== now && !TRAILS_OFF.test(before) && (!now || is(region, ALERTS))) passed.add(before);
  if (passed.size > MESSAGES_KEPT) passed.delete([...passed][0]);
  if (now) showing.set(region, now);
  else showing.delete(region);
}

/** @param {Element} element */
const isToast = (element) =>
  hasFewer(element, 10) &&
  /\S/.test(dom(element).textContent) &&
  !element.querySelector(CONTROLS) &&
  !is(element, "[role=tooltip]") &&
  getComputedStyle(element).position === "fixed";

/** @param {MutationRecord[]} records */
export function noteMessages(records) {
  const regions = new Set(showing.keys());
  for (const { type, target, addedNodes } of records.slice(-AT_ONCE)) {
    const around = closest(target, LIVE);
    if (around) regions.add(around);
    const parts = type === "attributes" ? [target] : addedNodes.length < AT_ONCE ? [...addedNodes] : [];
    for (const part of around ? [] : parts.filter(isElement)) {
      const isMessage = is(part, LIVE) || (type === "childList" && isToast(part));
      const inner = isMessage ? part : hasFewer(part, 50) && part.querySelector(LIVE);
      if (inner) regions.add(inner);
    }
  }
  regions.forEach(readMessage);
}

/** Those that were shown and are gone again. */
export function passedMessages() {
  [...showing.keys()].forEach(readMessage);
  const current = new Set(showing.values());
  return [...passed].filter((text) => !current.has(text));
}

/** What is on the page now has been read. */
export function forgetMessages() {
  showing.clear();
  passed.clear();
}
