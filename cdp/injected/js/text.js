// The text in an element.

import { APART, AS_TYPED } from "./constants.js";
import { dom, is, isElement, isText, tagOf } from "./dom.js";
import { generatedTexts } from "./generated.js";
import { UNDRAWN } from "./selectors.js";
import { isSurfaceBox } from "./surfaces.js";
import { perTask } from "./tasks.js";
import { childrenOf } from "./tree.js";

const OVERLOOKED = new RegExp(`[${APART}${Object.keys(AS_TYPED).join("")}]`, "g");

/** @param {string} text */
export const tidy = (text) => text.replace(/\s+/g, " ").trim();

/**
 * The form in which texts are compared.
 * @param {string} text
 */
export const folded = (text) =>
  text
    .toLowerCase()
    .replace(OVERLOOKED, (mark) => AS_TYPED[mark] ?? "")
    .normalize();

/**
 * Whether it has a letter or a digit.
 * @param {string} text
 */
export const isWordy = (text) => /[\p{L}\d]/u.test(text);

/**
 * Up to `limit` pieces of the text drawn inside a node, leaving out what `skip` accepts.
 * @param {Node} node
 * @param {number} limit
 * @param {(element: Element) => unknown} skip
 * @param {boolean} generated Whether to include what CSS generates.
 * @param {string[]} texts
 * @returns {string[]}
 */
export function textsOf(node, limit, skip = () => false, generated = false, texts = []) {
  if (isText(node)) {
    if (/\S/.test(node.data)) texts.push(tidy(node.data.slice(0, 300)));
  } else if (isElement(node) && !UNDRAWN.has(tagOf(node)) && !skip(node)) {
    const [before, after] = generated ? generatedTexts(node) : [];
    if (before) texts.push(tidy(before));
    for (const child of childrenOf(node)) {
      if (texts.length >= limit) break;
      textsOf(child, limit, skip, generated, texts);
    }
    if (after) texts.push(tidy(after));
  }
  return texts;
}

/** @param {Element} element */
export const holdsValue = (element) =>
  is(element, "select, textarea, [contenteditable]")
    ? dom(element).isContentEditable || !element.hasAttribute("contenteditable")
    : isSurfaceBox(element);

export const textOf = perTask((/** @type {Element} */ element) => textsOf(element, 30, holdsValue).join(" "));

/** @param {Element} element */
export const isHidden = (element) => !element.checkVisibility() && getComputedStyle(element).display !== "contents";

/** @param {Element} element */
export const drawnText = (element) =>
  isHidden(element)
    ? textOf(element)
    : textsOf(element, 30, (each) => holdsValue(each) || isHidden(each), true).join(" ");
