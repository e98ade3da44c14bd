// The table that a canvas holds in place of what it paints. It has no boxes, so the walk cannot read it.

import { BLOCK, IN_VIEW, TEXT } from "./constants.js";
import { dom, isElement, isText, tagOf } from "./dom.js";
import { idOf } from "./numbers.js";
import { GRIDS, UNDRAWN } from "./selectors.js";
/** @import { Row } from "./rows.js" */

/** @param {Element} canvas */
export const fallbackTable = (canvas) => canvas.querySelector(`table, ${GRIDS}`);

/**
 * @param {Node} node
 * @param {boolean} inView
 * @returns {Row[]}
 */
export function fallbackRows(node, inView) {
  const flags = inView ? IN_VIEW : 0;
  if (isText(node)) return /\S/.test(node.data) ? [[idOf(node), TEXT, flags, node.data]] : [];
  if (!isElement(node) || UNDRAWN.has(tagOf(node)) || dom(node).hasAttribute("hidden")) return [];
  const own = dom(node);
  const children = [...own.childNodes].flatMap((each) => fallbackRows(each, inView));
  const details = { role: own.getAttribute("role") ?? undefined, total: Math.max(0, Number(own.ariaRowCount) | 0) };
  return [[idOf(node), tagOf(node), flags | BLOCK, "", "", children, details]];
}
