// Finding a point where the mouse really hits an element.

import { boxOf, intersect, overlaps, viewportBox } from "./boxes.js";
import { dom, is, isFrame, isTag, known } from "./dom.js";
import { controlAround, labelElements } from "./labels.js";
import { listens } from "./listeners.js";
import { topDialog } from "./modal.js";
import { elementOf, idOf, nodeOf } from "./numbers.js";
import { CONTROLS, DIALOGS } from "./selectors.js";
import { isLabelled, isLine, pointsAlong } from "./shapes.js";
import { textOf } from "./text.js";
import { closest, elementAt, lineage, parentOf, shadowOf, within } from "./tree.js";
import { areaBox, imageOf } from "./visibility.js";

/** @typedef {{ x: number, y: number, relative: boolean }} Offset In pixels, or as fractions. */
/**
 * A point, or a problem. See Aim in ../records.py.
 * @typedef {object} Aim
 * @property {"gone" | "disabled" | "hidden" | "moving" | "offscreen" | "inert" | "covered" | "keyboard"} [problem]
 * @property {number} [x]
 * @property {number} [y]
 * @property {number} [cover]
 * @property {boolean} [overlay]
 * @property {boolean} [scrolled]
 * @property {boolean} [overFrame]
 * @property {number} [hit]
 * @property {boolean} [isFrame]
 * @property {boolean} [touch]
 */

export const isTouchScreen = () => navigator.maxTouchPoints > 0 && matchMedia("(pointer: coarse)").matches;

const SAMPLES = [
  [0.5, 0.5],
  [0.2, 0.5],
  [0.8, 0.5],
  [0.5, 0.2],
  [0.5, 0.8],
  [0.1, 0.1],
  [0.9, 0.9],
  [0.9, 0.1],
  [0.1, 0.9],
];

/**
 * A combobox's input may lie under what shows the choice, or let the mouse through. Its box takes the press.
 * @param {Element} hit
 * @param {Element} input
 */
function isInOwnBox(hit, input) {
  if (!is(input, "input[role=combobox]")) return false;
  const box = closest(parentOf(input), "[role=combobox]") ?? known(parentOf(input));
  const [own, other] = [box, hit].map((each) => each.getBoundingClientRect());
  const isInside = within(hit, box) && own.height < 100 && other.height <= own.height;
  return isInside && within(input, closest(hit, CONTROLS) ?? input) && getComputedStyle(box).pointerEvents !== "none";
}

/**
 * A grid, a chart or a map takes the mouse in a clear layer over its canvas.
 * @param {Element} hit
 * @param {Element} canvas
 */
function isLayerOver(hit, canvas) {
  const widget = isTag(canvas, "canvas") && lineage(canvas, 4).find((each) => within(hit, each));
  if (!widget || widget === hit || is(widget, "body, html") || closest(hit, CONTROLS) !== closest(canvas, CONTROLS))
    return false;
  const layers = lineage(hit).filter((each) => !within(canvas, each));
  return layers.every((each) => {
    const { backgroundColor, backgroundImage, position } = getComputedStyle(each);
    return (
      backgroundColor === "rgba(0, 0, 0, 0)" && backgroundImage === "none" && position !== "fixed" && !textOf(each)
    );
  });
}

/**
 * Whether a press on `hit` reaches `element`, and not some other control inside it.
 * @param {Element} hit
 * @param {Element} element
 */
export function reaches(hit, element) {
  if (controlAround(hit) === element || isInOwnBox(hit, element) || isLayerOver(hit, element)) return true;
  // Upload buttons are often only the picture beneath a transparent input.
  if (is(hit, "input[type=file]") && getComputedStyle(hit).opacity === "0" && within(element, parentOf(hit)))
    return true;
  // A placeholder, or the present choice, is often a text beneath its field.
  if (is(hit, "input") && !closest(element, "a, button, input") && parentOf(element) === parentOf(hit)) return true;
  const isSeeThrough = () => !is(element, CONTROLS) && getComputedStyle(element).pointerEvents === "none";
  if ((within(element, hit) || isLabelled(hit, element)) && isSeeThrough()) return true;
  // A link whose ::after is stretched over its card takes the presses on the card's text.
  const isStretched = () =>
    is(hit, "a[href]") &&
    within(element, dom(hit).offsetParent) &&
    getComputedStyle(hit, "::after").position === "absolute";
  if (!closest(element, CONTROLS) && isStretched()) return true;
  return within(hit, element) || (shadowOf(hit) && within(element, hit) && !is(element, CONTROLS));
}

/**
 * Whether a press on `hit` goes to a control of its own inside the element, such as a card's delete icon.
 * @param {Element} hit
 * @param {Element} element
 */
function landsOnPart(hit, element) {
  if (!within(element, closest(hit, CONTROLS) ?? element)) return true;
  const isPart = (/** @type {Element} */ each) =>
    !within(element, each) && listens(each) && textOf(each) !== textOf(element);
  return listens(element) && !is(element, CONTROLS) && lineage(hit).some(isPart);
}

/**
 * The boxes that a click on the element can land in: its own, its content's, or its labels'.
 * @param {Element} element
 */
export function boxesOf(element) {
  const sized = (/** @type {Iterable<DOMRect>} */ boxes) => [...boxes].filter((box) => box.width > 1 && box.height > 1);
  if (isTag(element, "area")) return imageOf(element) ? [areaBox(element)] : [];
  if (isLine(element)) return [element.getBoundingClientRect()];
  const own = element.checkVisibility({ visibilityProperty: true }) ? sized(element.getClientRects()) : [];
  const labels = labelElements(element);
  const others = [...(own.length ? [] : dom(element).children), ...labels].flatMap((each) =>
    sized(each.getClientRects()),
  );
  return [...own, ...others, ...(own.length ? [] : sized([boxOf(element)]))].slice(0, 6);
}

/**
 * @param {Element} element
 * @param {Offset} offset
 */
export function pointIn(element, { x, y, relative }) {
  const { left, top, width, height } = element.getBoundingClientRect();
  return relative ? [left + x * width, top + y * height] : [left + x, top + y];
}

/**
 * The point to use, or what is in the way. `offset` is a point in the element's box that the caller requires.
 * @param {Element} element
 * @param {Offset | null} [offset]
 * @returns {Aim}
 */
export function findPoint(element, offset) {
  const viewport = viewportBox();
  const points = offset
    ? [pointIn(element, offset)]
    : isLine(element)
      ? pointsAlong(element)
      : boxesOf(element)
          .filter((each) => overlaps(each, viewport))
          .map((each) => intersect(each, viewport))
          .flatMap(({ left, top, right, bottom }) =>
            SAMPLES.map(([x, y]) => [left + x * (right - left), top + y * (bottom - top)]),
          );
  let cover = null,
    fallback = null;
  for (const [x, y] of points) {
    const hit = elementAt(x, y);
    if (!hit) continue;
    if (!reaches(hit, element)) cover ??= hit;
    // A click on a card or a label must not land on some button or link inside it.
    else if (offset || !landsOnPart(hit, element)) return { x, y };
    else fallback ??= { x, y };
  }
  if (!fallback && cover && ignoresMouse(element)) return { problem: "inert" };
  return fallback ?? (cover ? coveredBy(cover, element) : { problem: "offscreen" });
}

/**
 * Behind a modal much is made so, and there the modal is the better answer.
 * @param {Element} element
 */
const ignoresMouse = (element) =>
  (closest(element, "[inert]") || getComputedStyle(element).pointerEvents === "none") && !topDialog().element;

/**
 * Names the whole banner, dialog or overlay that a covering element is part of.
 * @param {Element} cover
 * @param {Node | null} element
 * @returns {Aim}
 */
function coveredBy(cover, element) {
  const own = lineage(cover).filter((each) => !within(element, each));
  const isLayer = (/** @type {Element} */ each) =>
    is(each, DIALOGS) || /fixed|sticky|absolute/.test(getComputedStyle(each).position);
  const dialog = topDialog();
  const layer =
    dialog.blocking && !within(element, dialog.element) ? known(dialog.element) : (own.findLast(isLayer) ?? cover);
  const overlay = is(layer, DIALOGS) || getComputedStyle(layer).position === "fixed";
  return { problem: "covered", cover: idOf(layer), overlay };
}

/** @param {number} id */
export const peek = (id) => elementOf(id) && findPoint(known(elementOf(id)));

/**
 * What is at a point. With `id`, reports anything else there as a cover.
 * @param {number} x
 * @param {number} y
 * @param {number} id
 * @returns {Aim}
 */
export function hitTest(x, y, id) {
  const hit = elementAt(x, y);
  if (!hit) return { problem: "offscreen" };
  if (id && hit !== nodeOf(id)) return coveredBy(hit, nodeOf(id));
  return { x, y, hit: idOf(closest(hit, CONTROLS) ?? hit), isFrame: isFrame(hit), touch: isTouchScreen() };
}
