// What the mouse hits in an SVG drawing, where a box says little.

import { known, precedes } from "./dom.js";
import { closest, lineage, within } from "./tree.js";

const SHAPES = "rect, circle, ellipse, path, polygon, polyline, line, image, use";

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
export const pointsAlong = (line) =>
  [0.5, 0.35, 0.65, 0.2, 0.8].map((share) => {
    const { x, y } = line.getPointAtLength(share * line.getTotalLength()).matrixTransform(known(line.getScreenCTM()));
    return [x, y];
  });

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
