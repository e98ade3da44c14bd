// Where an element draws, which may be beyond its box.

import { known } from "./dom.js";
import { elementOf } from "./numbers.js";
import { childrenOf, parentOf } from "./tree.js";

/**
 * The boxes of an element, of its text and of whatever in it reaches out, each as left, top, width and height.
 * @param {number} id
 * @returns {number[][]}
 */
export function inkBoxes(id) {
  /** @type {DOMRect[]} */
  const boxes = [];
  const range = document.createRange();
  /**
   * @param {Node} node
   * @param {boolean} isClipped By a box that is covered already.
   */
  function add(node, isClipped) {
    if (!(node instanceof Element)) {
      range.selectNodeContents(node);
      if (!isClipped && getComputedStyle(known(parentOf(node))).visibility === "visible")
        boxes.push(...range.getClientRects());
      return;
    }
    const { display, position, overflowX, overflowY, visibility } = getComputedStyle(node);
    if (display === "none") return;
    const isOut = !isClipped || position === "absolute" || position === "fixed";
    const clips =
      overflowX !== "visible" && overflowY !== "visible" && !/^(inline|contents|table-row.*)$/.test(display);
    const box = node.getBoundingClientRect();
    if (isOut && visibility === "visible") boxes.push(box);
    // What CSS generates has no box to ask for.
    const generates = ["::before", "::after"].some((part) => getComputedStyle(node, part).content !== "none");
    if (isOut && generates && !clips)
      boxes.push(
        new DOMRect(box.x, box.y, Math.max(box.width, node.scrollWidth), Math.max(box.height, node.scrollHeight)),
      );
    for (const child of childrenOf(node)) add(child, !isOut || clips);
  }
  const element = elementOf(id);
  if (element) add(element, false);
  return boxes.filter((box) => box.width && box.height).map((box) => [box.left, box.top, box.width, box.height]);
}
