// The rows of a walk: their flags and details. See Node in ../records.py for the format.

import { roomOf } from "./boxes.js";
import { BLOCK, EDITABLE, FOCUSABLE, GAP, LISTENER, POINTER, SCROLLER, SPACED } from "./constants.js";
import { dom, isElement, isTag, known, tagOf } from "./dom.js";
import { editorMarks } from "./formats.js";
import { hintOf } from "./labels.js";
import { idOf } from "./numbers.js";
import { INLINE, UNDRAWN } from "./selectors.js";
import { wiring } from "./shapes.js";
import { isWordy } from "./text.js";
import { statesOf, valueOf } from "./values.js";

/**
 * @typedef {object} Details
 * @property {string} [role]
 * @property {string} [value]
 * @property {string[]} [states]
 * @property {string} [hint]
 * @property {string} [type]
 * @property {string} [url]
 * @property {string[]} [options]
 * @property {number} [total]
 * @property {number} [last]
 * @property {number[]} [size]
 * @property {number} [scrolled]
 * @property {number[]} [span]
 * @property {number} [index]
 */
/**
 * @typedef {[
 *   id: number, tag: string, flags: number, text: string, firstClass?: string, children?: Row[], details?: Details
 * ]} Row
 */

export const LEAVES = new Set("img input select textarea iframe frame video audio progress meter br object".split(" "));
export const NATIVE = new Set([...LEAVES, "a", "button", "summary", "canvas", "svg", "label"]);
export const SIZED = new Set(["canvas", "iframe"]);
const LOOKS = /(?:^|[\s_-])(active|selected|checked)(?:\s|$)/;

/** @param {Element & Partial<Pick<HTMLTableCellElement, "colSpan" | "rowSpan">>} cell */
export const spans = (cell) => Number(cell.colSpan) > 1 || Number(cell.rowSpan) > 1;

/**
 * What a dialog puts at its ends to catch the Tab key.
 * @param {Element} element
 * @param {DOMRect} box
 */
const isFocusGuard = (element, box) => !dom(element).firstChild && Math.min(box.width, box.height) <= 1;

/**
 * The flags that attributes give.
 * @param {Element & Partial<HTMLElement>} element
 * @param {string} tag
 * @param {DOMRect} box
 */
export function flagsOf(element, tag, box) {
  const isPressed = element.hasAttribute("onclick") || (element.draggable && !NATIVE.has(tag));
  const isFocusable = element.hasAttribute("tabindex") && known(element.tabIndex) >= 0 && !isFocusGuard(element, box);
  const isEditor = (tag === "body" || element.hasAttribute("contenteditable")) && element.isContentEditable;
  return (isPressed ? LISTENER : 0) | (isFocusable ? FOCUSABLE : 0) | (isEditor ? EDITABLE : 0);
}

/**
 * @param {string} tag
 * @param {string} display
 * @param {CSSStyleDeclaration} parentStyle
 */
export function layoutOf(tag, display, parentStyle) {
  if (display === "inline" || display === "contents" || display.startsWith("ruby")) return tag === "br" ? BLOCK : 0;
  const inRow = INLINE.has(tag) && parentStyle.display.endsWith("flex") && parentStyle.flexDirection === "row";
  return display.startsWith("inline") || inRow ? SPACED : BLOCK;
}

/** @param {Element} element */
function scrolledShare(element) {
  const room = roomOf(element, 1);
  const share = room > 4 ? element.scrollTop / room : Math.abs(element.scrollLeft) / roomOf(element, 0);
  return Math.round(100 * share) || 0;
}

/**
 * @param {Element} element
 * @param {string} tag
 * @param {number} flags
 * @param {string} label
 * @param {{ urls: boolean, options: boolean }} wanted In full.
 * @param {DOMRect} [box]
 * @returns {Details}
 */
export function detailsOf(element, tag, flags, label, { urls, options }, box) {
  /** @type {Details} */
  const details = {
    role: element.getAttribute("role")?.trim().split(" ")[0],
    value: valueOf(element)?.slice(0, 2000),
  };
  const states = statesOf(element);
  const looks = !states.length && !(flags & EDITABLE) && LOOKS.exec(element.getAttribute("class") ?? "")?.[1];
  if (looks && (looks !== "checked" || !element.querySelector("input")))
    states.push(looks === "checked" ? "looks checked" : "looks selected");
  if (flags & EDITABLE) states.push(...editorMarks(element));
  if (flags & (LISTENER | POINTER) && !label) states.push(...wiring(element));
  if (states.length) details.states = states;
  if (!label && !(flags & EDITABLE) && !isWordy(dom(element).textContent)) details.hint = hintOf(element);
  if (tag === "input") details.type = dom(element).type;
  if ((tag === "a" || tag === "area") && element.hasAttribute("href"))
    details.url = urls ? String(/** @type {HTMLAnchorElement} */ (element).href).slice(0, 500) : "#";
  if (isTag(element, "label") && element.control) {
    const { type } = dom(element.control);
    const standsIn = /checkbox|radio|file/.test(type ?? "") && !element.control.checkVisibility();
    details.type = standsIn ? type : "for";
  }
  if (isTag(element, "select")) {
    details.options = [...element.options]
      .slice(0, options ? undefined : element.options.length > 12 ? 8 : 12)
      .map((option) => option.label);
    details.total = element.options.length;
  }
  if (element.hasAttribute("aria-rowcount"))
    details.total = Math.max(0, Number(element.getAttribute("aria-rowcount")) | 0);
  const index = details.role && element.getAttribute(details.role === "row" ? "aria-rowindex" : "aria-colindex");
  if (index) details.index = Number(index) | 0;
  if (box && SIZED.has(tag)) details.size = [Math.round(box.width), Math.round(box.height)];
  if (tag === "iframe") details.url = (element.getAttribute("src") ?? element.getAttribute("data") ?? "").slice(0, 200);
  if (flags & SCROLLER) details.scrolled = scrolledShare(element);
  const cell = /** @type {HTMLTableCellElement} */ (element);
  if (/^t[dh]$/.test(tag) && spans(cell)) details.span = [cell.colSpan, cell.rowSpan];
  return details;
}

/**
 * Stands for siblings that were not read.
 * @param {Node[]} nodes
 * @returns {Row}
 */
export function gap(nodes) {
  const elements = nodes.filter((node) => isElement(node) && !UNDRAWN.has(tagOf(node)));
  const last = nodes.findLast((node) => isElement(node) || /\S/.test(known(node.nodeValue)));
  return [idOf(nodes[0]), GAP, BLOCK, "", "", [], { total: elements.length, last: idOf(known(last)) }];
}
