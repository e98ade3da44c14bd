// What the mouse hits in an SVG drawing, where a box says little.

import { is, known, precedes } from "./dom.js";
import { perTask } from "./tasks.js";
import { isWordy, textOf } from "./text.js";
import { closest, lineage, within } from "./tree.js";

const SHAPES = "rect, circle, ellipse, path, polygon, polyline, line, image, use";
const MOST_NODES = 300;
const REACH = 8; // An arrow's head or a port lies between a wire and its node.

/**
 * A wire: only its stroke can be hit.
 * @param {Element} element
 * @returns {element is SVGGeometryElement}
 */
export const isLine = (element) =>
  element instanceof SVGGeometryElement &&
  (element instanceof SVGLineElement || getComputedStyle(element).fill === "none") &&
  element.checkVisibility() &&
  element.getTotalLength() > 0;

/**
 * In the viewport, from its middle outward.
 * @param {SVGGeometryElement} line
 */
export const pointsAlong = (line, shares = [0.5, 0.35, 0.65, 0.2, 0.8]) =>
  shares.map((share) => {
    const { x, y } = line.getPointAtLength(share * line.getTotalLength()).matrixTransform(known(line.getScreenCTM()));
    return [x, y];
  });

/** The nodes of a diagram: for each label, the largest group that says no more. */
const nodesIn = perTask((/** @type {SVGSVGElement} */ drawing) =>
  [...drawing.querySelectorAll("text, foreignObject")].slice(0, MOST_NODES).flatMap((label) => {
    const group = lineage(label, 4).findLast((each) => is(each, "g") && each.textContent === label.textContent);
    return group && isWordy(textOf(label)) ? [{ name: textOf(label), box: group.getBoundingClientRect() }] : [];
  }),
);

/**
 * `joins "A" to "B"`, for a wire whose ends each touch just one node.
 * @param {Element} element
 */
export function wiring(element) {
  if (!isLine(element) || !element.ownerSVGElement) return [];
  const nodes = nodesIn(element.ownerSVGElement);
  const ends = pointsAlong(element, [0, 1]).map(([x, y]) =>
    nodes.filter(({ box }) => Math.max(box.left - x, x - box.right, box.top - y, y - box.bottom) <= REACH),
  );
  const names = ends.flat().map(({ name }) => `"${name.replace(/["[\]]/g, "").slice(0, 40)}"`);
  return ends.every((each) => each.length === 1) ? [`joins ${names.join(" to ")}`] : [];
}

/**
 * Whether `hit` is the shape that a label is written on. A group that lets the mouse through altogether has none.
 * @param {Element} hit
 * @param {Element} label
 */
export function isLabelled(hit, label) {
  if (!closest(label, "text, foreignObject") || !(hit instanceof SVGElement) || !precedes(hit, label)) return false;
  const group = lineage(label, 8).find((each) => each instanceof SVGElement && each.querySelector(SHAPES));
  return within(hit, group);
}
