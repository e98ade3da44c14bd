// Whether an element is drawn. An area of an image map has no box: it is a part of the picture that uses its map.

import { boxOf, isInViewport } from "./boxes.js";
import { dom, hasFewer, is, isElement, isTag, known, rootElement, rootOf } from "./dom.js";
import { looksClickable } from "./listeners.js";
import { CONTROLS, TOGGLES } from "./selectors.js";
import { perTask } from "./tasks.js";
import { holdsValue } from "./text.js";
import { childrenOf, closest, lineage } from "./tree.js";

/**
 * A box that clips its content away entirely, as a closed accordion does.
 * @param {Element} element
 * @param {CSSStyleDeclaration} style
 * @param {DOMRect} box
 */
export function isCollapsed(element, style, box) {
  if ((box.width && box.height) || element === document.body || element === rootElement()) return false;
  return style.overflow !== "visible" && (box.height ? element.scrollWidth : element.scrollHeight) > 0;
}

/** @param {Element} element */
const isAnimated = (element) => element.getAnimations().some((each) => each.playState === "running");

/**
 * Not so a field that lies over its own picture, as a styled checkbox does.
 * @param {Element} element
 * @param {CSSStyleDeclaration} style
 */
export const isTransparent = (element, style) =>
  style.opacity === "0" && !is(element, "input, select, textarea") && !isAnimated(element);

/**
 * A layer that is closed by fading it out and letting the mouse through, or a message that waits to fade in.
 * Not so controls that show on hover, and content that fades in when it is scrolled to.
 * @param {Element} element
 * @param {CSSStyleDeclaration} style
 * @returns {boolean}
 */
export function isFaded(element, style) {
  if (style.opacity !== "0" || holdsValue(element) || !/\S/.test(dom(element).textContent)) return false;
  if (style.pointerEvents === "none" && style.position !== "static") return true;
  if (closest(element, CONTROLS) || element.querySelector(CONTROLS) || looksClickable(element)) return false;
  if (isAnimated(element)) return false;
  if (/absolute|fixed/.test(style.position)) return true;
  return style.transform === "none" && hasFewer(element, 3) && isInViewport(element);
}

/**
 * @param {Element} element
 * @returns {boolean}
 */
export function isVisible(element) {
  if (isTag(element, "option")) return isVisible(element.closest("select") ?? rootElement());
  if (isTag(element, "area")) return Boolean(imageOf(element));
  if (!element.checkVisibility({ visibilityProperty: true })) {
    // A slot has no box of its own, and may hold nothing but text.
    const shows = (/** @type {Node} */ child) => (isElement(child) ? isVisible(child) : boxOf(child).width > 0);
    const style = getComputedStyle(element);
    if (style.display !== "contents" || style.visibility !== "visible") return false;
    return [...childrenOf(element)].some(shows);
  }
  return !lineage(element).some((each, up) => {
    const style = getComputedStyle(each);
    return isFaded(each, style) || (up && isCollapsed(each, style, each.getBoundingClientRect()));
  });
}

/** @param {Element} element */
export const isHiddenToggle = (element) => is(element, TOGGLES) && !element.checkVisibility();

/** @param {HTMLImageElement} image */
export function areasOf(image) {
  const name = CSS.escape(image.useMap.slice(1));
  /** @type {HTMLMapElement | null} */
  const map = rootOf(image).querySelector(`map:is([name="${name}"], [id="${name}"])`);
  return /** @type {HTMLAreaElement[]} */ ([...(map?.areas ?? [])]);
}

const mappedImages = perTask((/** @type {Document | ShadowRoot} */ root) => {
  const images = /** @type {HTMLImageElement[]} */ ([...root.querySelectorAll("img[usemap]")].filter(isVisible));
  return new Map(images.flatMap((image) => areasOf(image).map((area) => [area, image])));
});

/**
 * @param {HTMLAreaElement} area
 * @returns {HTMLImageElement | undefined}
 */
export const imageOf = (area) => mappedImages(rootOf(area)).get(area);

/**
 * The box around an area's shape.
 * @param {HTMLAreaElement} area
 */
export function areaBox(area) {
  const { left, top, width, height } = known(imageOf(area)).getBoundingClientRect();
  let numbers = area.coords.match(/-?[\d.]+/g)?.map(Number) ?? [0, 0, width, height];
  if (/^circ/i.test(area.shape))
    numbers = [-1, 1].flatMap((side) => [0, 1].map((at) => numbers[at] + side * numbers[2]));
  const [xs, ys] = [0, 1].map((axis) => numbers.filter((_, at) => at % 2 === axis));
  const [x, y] = [Math.min(...xs), Math.min(...ys)];
  return new DOMRect(left + x, top + y, Math.max(...xs) - x, Math.max(...ys) - y);
}
