// Whether the elements that were read are still drawn as they were. CSS alone changes that with no mutation.

import { dom } from "./dom.js";
import { generatedBy } from "./generated.js";
import { reacting } from "./sheets.js";
import { parentOf } from "./tree.js";

const SEEN = { opacityProperty: true, visibilityProperty: true };
/** @type {Map<Element, boolean>} */
const wasDrawn = new Map();
/** @type {Map<Element, boolean>} */
const wasFlat = new Map(); // Of those that clip their content.
/** @type {Map<Element, string>} */
let wasGenerated = new Map();

/** @param {Element} element */
const isDrawn = (element) => element.checkVisibility(SEEN);

/** @param {DOMRect} box */
const isFlat = (box) => !(box.width && box.height);

/** @param {Element} element */
export const noteDrawn = (element) => wasDrawn.set(element, isDrawn(element));

/**
 * @param {Element} element
 * @param {DOMRect} box
 */
export const noteClipping = (element, box) => wasFlat.set(element, isFlat(box));

/**
 * @param {Map<Element, boolean>} states
 * @param {(element: Element) => boolean} read
 */
function flipped(states, read) {
  /** @type {Element[]} */
  const found = [];
  states.forEach((state, element) => {
    const now = read(element);
    if (now === state && state !== (states === wasFlat)) return; // Only what is connected can be drawn.
    if (!dom(element).isConnected) states.delete(element);
    else if (now !== state) found.push((states.set(element, now), element));
  });
  return found;
}

/** The elements for which a state, such as a tick or the focus, has given CSS another text to draw. */
function regenerated() {
  const { selector } = reacting(document);
  const before = wasGenerated;
  const read = (/** @type {Element} */ each) =>
    generatedBy(each)
      .map((part) => part?.text)
      .join("|");
  const candidates = selector ? [...document.querySelectorAll(selector)] : [];
  wasGenerated = new Map(candidates.filter((each) => wasDrawn.get(each)).map((each) => [each, read(each)]));
  return [...before.keys(), ...wasGenerated.keys()].filter((each) => before.get(each) !== wasGenerated.get(each));
}

/** The outermost elements that have appeared, vanished or got other generated text since the last look. */
export function redrawn() {
  /** @type {Set<Element | null>} */
  const all = new Set([
    ...flipped(wasDrawn, isDrawn),
    ...flipped(wasFlat, (each) => isFlat(each.getBoundingClientRect())),
    ...regenerated(),
  ]);
  return [...all].filter(Boolean).filter((element) => !all.has(parentOf(element)));
}
