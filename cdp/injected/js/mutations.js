// Which elements changed, and which of them do so by themselves.

import { action } from "./action.js";
import { looksBusy } from "./busy.js";
import { dom, hasFewer, is, isElement, known, rootElement, tagOf } from "./dom.js";
import { forgetMessages, noteMessages } from "./passing.js";
import { CONTROLS, INLINE } from "./selectors.js";
import { pause } from "./tasks.js";
import { parentOf, within } from "./tree.js";
/** @import { Action } from "./action.js" */

/**
 * @typedef {object} Change
 * @property {boolean} self Whether the element itself changed.
 * @property {Node[]} added
 * @property {Node[]} removed
 * @property {boolean} rebuilt Too many children came and went to list them.
 * @property {boolean} [read]
 */
/**
 * How often, and when, an element changed.
 * @typedef {{ idle: number, acting: number, at: number, during?: Action }} Pulse
 */

const MANY = 50;
const SLIGHT = 60; // Characters.
const observer = new MutationObserver(noteMutations);
/** @type {WeakSet<Node>} */
const watched = new WeakSet();
/** @type {Set<WeakRef<Document | ShadowRoot>>} */
const shadowRoots = new Set();
/** @type {WeakMap<Element, Pulse>} */
const pulses = new WeakMap();
/** @type {WeakSet<Element>} */
const tickerLines = new WeakSet(); // The parents of inline tickers.
/** @type {WeakMap<Element, number>} */
export const restyled = new WeakMap();
/** @type {Set<(value: void) => void>} */
const waiters = new Set();
/** @type {Map<Element, Change>} */
export let touched = new Map();
/** @type {Element | null} */
export let lastRoot = null; // `document.open` replaces it, and no element is touched by that.
export let changeCount = 0;
export let lastScroll = -Infinity;

/** @param {Document | ShadowRoot} root */
export function watch(root) {
  if (watched.has(root)) return;
  watched.add(root);
  observer.observe(root, { subtree: true, childList: true, attributes: true, characterData: true });
  if (root !== document) shadowRoots.add(new WeakRef(root));
  else addEventListener("scroll", noteScroll, { capture: true, passive: true });
}

/** Not on installing, which may happen while the parser still adds thousands of nodes. */
export const watchDocument = () => watch(document);

/** @param {Event} event */
function noteScroll({ target }) {
  lastScroll = performance.now();
  const isOurs = action?.aimedAt && (target === document || within(action.aimedAt, /** @type {Node} */ (target)));
  if (action?.hadInput && !isOurs) action.scrolled = true;
}

export function watchedRoots() {
  for (const ref of shadowRoots) if (!ref.deref()) shadowRoots.delete(ref);
  return [...shadowRoots]
    .map((ref) => ref.deref())
    .filter(Boolean)
    .filter((root) => root.isConnected);
}

export const allAnimations = () => [document, ...watchedRoots()].flatMap((root) => root.getAnimations());

/** @param {Animation} animation */
export const willEnd = ({ playState, effect }) =>
  playState === "running" && Number(effect?.getComputedTiming().endTime) < Infinity;

/**
 * @param {Element} element
 * @returns {Change}
 */
export function touch(element) {
  if (touched.size > 2000) touched = new Map([[rootElement(), { self: true, added: [], removed: [], rebuilt: true }]]);
  if (!touched.has(element)) touched.set(element, { self: false, added: [], removed: [], rebuilt: false });
  return Object.assign(known(touched.get(element)), { read: false });
}

/** @param {MutationRecord[]} records */
function noteMutations(records) {
  /** @type {Set<Element>} */
  const elements = new Set();
  /** @type {Node[]} */
  const added = [];
  let shows = false;
  for (const { type, target, attributeName, addedNodes, removedNodes } of records) {
    const element = isElement(target)
      ? target
      : (/** @type {Partial<ShadowRoot>} */ (target).host ?? parentOf(target) ?? rootElement());
    if (!element || document.head?.contains(element)) continue;
    elements.add(element);
    const change = touch(element);
    // A button that marks itself as pressed or open has yet to show its effect.
    const isMark = element === action?.target ? /^(class|style|aria-expanded|data-.*)$/ : /^data-/;
    shows ||= !isMark.test(attributeName ?? "") && !isTicker(element);
    if (action && action.text !== "full" && type !== "attributes" && !isTicker(element))
      added.push(...(type === "childList" ? [...addedNodes].slice(0, MANY) : [target]));
    if (attributeName === "style") restyled.set(element, performance.now());
    if (type !== "childList") change.self = true;
    else if (
      (change.rebuilt ||= change.added.length + addedNodes.length + change.removed.length + removedNodes.length > MANY)
    )
      continue;
    change.added.push(...addedNodes);
    change.removed.push(...removedNodes);
  }
  for (const element of elements) {
    notePulse(element);
    if (isTicker(element)) {
      if (INLINE.has(tagOf(element))) tickerLines.add(parentOf(element) ?? element);
      continue;
    }
    changeCount++;
    if (action) action.busy ||= looksBusy(element);
  }
  if (action && shows) action.shown++;
  if (action && added.length) action.text = amountOfText(added) || action.text;
  noteMessages(records);
  for (const wake of waiters) wake();
}

export const flushMutations = () => noteMutations(observer.takeRecords());

/** @param {Node[]} added */
function amountOfText(added) {
  let length = 0;
  for (const node of added) {
    if (isElement(node) && (is(node, CONTROLS) || node.querySelector(CONTROLS))) return "full";
    if ((length += dom(node).textContent.trim().length) > SLIGHT) return "full";
  }
  return length ? "slight" : "";
}

/** @param {Element} element */
function notePulse(element) {
  const now = performance.now();
  const pulse = pulses.get(element);
  // What changes along with our input is its effect, unless it was about to change anyway.
  if (action?.isAnswering && !(pulse && pulse.idle > 1 && now - pulse.at < 250)) return pulses.delete(element);
  /** @type {Pulse} */
  const fresh = !pulse || now - pulse.at > 5000 ? { idle: 0, acting: 0, at: now } : pulse;
  // One change in each of several actions is their effect, and no sign of a ticker.
  if (action && fresh.during !== action) Object.assign(fresh, { acting: 0, during: action });
  fresh[action ? "acting" : "idle"]++;
  pulses.set(element, Object.assign(fresh, { at: now }));
}

/**
 * An element that keeps changing with nobody's help.
 * @param {Element} element
 */
function isTicker(element) {
  const pulse = pulses.get(element);
  return Boolean(pulse && (pulse.idle > 1 || (pulse.idle > 0 && pulse.acting > 1)));
}

/**
 * Whether its numbers may be a ticker's. A container whose state keeps changing says nothing of its content.
 * @param {Element} element
 */
export const ticksWhole = (element) =>
  isTicker(element) ? hasFewer(element, 30) : tickerLines.has(element) && hasFewer(element, 4);

export function forgetChanges() {
  flushMutations();
  forgetMessages();
  touched = new Map();
  lastRoot = rootElement();
}

/**
 * Forget the changes that have been read, at a time when the document had this root.
 * @param {Element} root
 */
export function forgetRead(root) {
  flushMutations();
  for (const [element, change] of touched) if (change.read) touched.delete(element);
  lastRoot = root;
}

/**
 * Resolves at the next mutation or after `ms`. Gives the count of changes so far, tickers aside.
 * @param {number} ms
 */
export async function nextChange(ms) {
  const { promise, resolve } = Promise.withResolvers();
  waiters.add(resolve);
  await Promise.race([promise, pause(ms)]);
  waiters.delete(resolve);
  return allAnimations().some(willEnd) ? ++changeCount : changeCount;
}
