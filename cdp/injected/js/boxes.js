// Rectangles, in the viewport's coordinates.

import { rootElement } from "./dom.js";
import { elementOf } from "./numbers.js";

/** @typedef {{ left: number, top: number, right: number, bottom: number }} Edges */

/** @returns {Edges} */
export const viewportBox = () => ({ left: 0, top: 0, right: innerWidth, bottom: innerHeight });

export const viewportSize = () => [innerWidth, innerHeight];

export const screenSize = () => [innerWidth, innerHeight, devicePixelRatio];

/**
 * @param {Edges} a
 * @param {Edges} b
 */
export const overlaps = (a, b) => a.right > b.left && a.left < b.right && a.bottom > b.top && a.top < b.bottom;

/**
 * @param {Edges} a
 * @param {Edges} b
 * @returns {Edges}
 */
export const intersect = (a, b) => ({
  left: Math.max(a.left, b.left),
  top: Math.max(a.top, b.top),
  right: Math.min(a.right, b.right),
  bottom: Math.min(a.bottom, b.bottom),
});

/** @param {Element} element */
export const isInViewport = (element) => overlaps(element.getBoundingClientRect(), viewportBox());

/** @param {Node} node */
export function boxOf(node) {
  const range = new Range();
  range.selectNodeContents(node);
  return range.getBoundingClientRect();
}

/** @param {number} id */
export function elementBox(id) {
  const box = elementOf(id)?.getBoundingClientRect();
  return box && [box.left, box.top, box.width, box.height];
}

/**
 * How far the content reaches beyond the box, along x (0) or y (1).
 * @param {Element} element
 * @param {number} axis
 */
export const roomOf = (element, axis) =>
  axis ? element.scrollHeight - element.clientHeight : element.scrollWidth - element.clientWidth;

/**
 * @param {Element} element
 * @param {CSSStyleDeclaration} style
 */
export function scrolls(element, style) {
  // The body's overflow is the viewport's, unless the root has one of its own.
  if (element === document.body && getComputedStyle(rootElement()).overflow === "visible") return false;
  return (
    (/auto|scroll/.test(style.overflowY) && roomOf(element, 1) > 4) ||
    (/auto|scroll/.test(style.overflowX) && roomOf(element, 0) > 4)
  );
}
