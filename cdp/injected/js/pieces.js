// How a piece of text reads among its neighbours. The walk and the markup for reading both go by this.

import { STRUCK } from "./constants.js";
import { dom, isTag } from "./dom.js";
import { hasIconFont } from "./generated.js";
import { lineage } from "./tree.js";

// White space and common punctuation. A class of all letters would take longer to compile than a small page to walk.
const NO_WORD = /[\s!-#&-/:-@[-`{-~\u2000-\u206f\u3001-\u303f\uff01-\uff0f\uff1a-\uff1f]/;
const SIGN = /^[-+−–±~≈<>≤≥%‰°▲▼↑↓\p{Sc}]+$/u;

/** @param {CSSStyleDeclaration} style */
export const isStruck = (style) => style.textDecorationLine.includes("line-through");

/** @param {Element | null} element */
export const isInStruck = (element) => lineage(element).some((each) => isStruck(getComputedStyle(each)));

/** @param {string} text */
export const struckOut = (text, mark = STRUCK) => text.replace(/\S(.*\S)?/s, `${mark}$&${mark}`);

/**
 * Whether a text has line breaks or indentation that are drawn.
 * @param {string} text
 * @param {CSSStyleDeclaration} style
 */
export const keepsSpace = (text, style) =>
  /^\s|[\n\t]| {2}/.test(text) &&
  (/^(preserve|break-spaces)$/.test(style.whiteSpaceCollapse) || text.startsWith("\xa0\xa0"));

/**
 * The children that are drawn of an element that the browser keeps folded. Null for any other element.
 * @param {Element} element
 */
export function unfoldedPart(element) {
  if (isTag(element, "details")) return element.open ? null : [...element.querySelectorAll(":scope > summary")];
  return element.getAttribute("hidden") === "until-found" ? [] : null;
}

/**
 * @param {Text} node
 * @param {number} at
 */
function characterBox(node, at) {
  const range = new Range();
  range.setStart(node, at);
  range.setEnd(node, at + 1);
  return range.getBoundingClientRect();
}

/**
 * Whether two texts that follow each other with no space are drawn as two words: with a gap between them, or as
 * digits of another size or height, like the cents of a price.
 * @param {Text | null} first
 * @param {Text} second
 */
export function areApart(first, second) {
  if (!first) return false;
  const joint = first.data.slice(-1) + second.data[0];
  if (NO_WORD.test(joint)) return false;
  const [a, b] = [characterBox(first, first.length - 1), characterBox(second, 0)];
  const size = Math.max(a.height, b.height);
  if (Math.abs(a.bottom - b.bottom) > 0.9 * size) return second.parentNode instanceof SVGElement; // HTML may wrap there.
  if (Math.max(b.left - a.right, a.left - b.right) > 0.2 * size) return true;
  return /\d\d/.test(joint) && Math.abs(a.top - b.top) + Math.abs(a.bottom - b.bottom) > 0.15 * size;
}

/**
 * Whether an element is the sign, unit or decimals of a number. Pages hide those from screen readers.
 * @param {Element} element
 */
export function isPartOfNumber(element) {
  const text = dom(element).textContent.trim();
  if (!text || text.length > 3 || /\p{Co}/u.test(text) || hasIconFont(getComputedStyle(element))) return false;
  const [before, after] = [element.previousSibling?.textContent ?? "", element.nextSibling?.textContent ?? ""];
  if (/^[.,]?[\p{L}\d]*$/u.test(text)) return /\d$/.test(before) || /^\d/.test(after);
  const around = lineage(element, 4).find((each) => dom(each).textContent.trim() !== text);
  return SIGN.test(text) && /\d/.test(dom(around)?.textContent ?? "");
}
