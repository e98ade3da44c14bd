// Reading the rows of a table and the cards of a list. See ../list_records.py for the format.

import { viewportBox } from "./boxes.js";
import { dom, is, isElement, isTag, isText, known, rootOf, tagOf } from "./dom.js";
import { isInStruck, isStruck, keepsSpace } from "./pieces.js";
import { generating } from "./sheets.js";
import { isTable } from "./survey.js";
import { childrenOf, closest, lineage, parentOf, shadowOf } from "./tree.js";
import { valueOf } from "./values.js";
import { Walk } from "./walk.js";
/** @import { Row } from "./rows.js" */
/** @import { Around } from "./walk.js" */

/** @typedef {{ name?: string, url?: string, size?: number, prop?: string, full?: string, unseen?: boolean }} Traits */
/** @typedef {{ text?: string, nodes?: Row[], head?: boolean, span?: number[], at?: number, url?: string }} Cell */

const CELL = "td, th, [role=cell], [role=gridcell], [role=columnheader], [role=rowheader]";
export const COLUMN_HEAD = "[role=columnheader], th:not([role=rowheader], [scope=row])";
const PLACED = "[colspan], [rowspan], [aria-colspan], [aria-rowspan], [aria-colindex]";
const PLAIN_TAGS = new Set("td th div span a b i em strong p code small button time".split(" "));
const NOT_PLAIN = "[aria-hidden], [hidden], [inert], [contenteditable], [aria-valuenow], [role=combobox]";
const FULLY_DRAWN = { visibilityProperty: true, opacityProperty: true };

/** The walk, for many small subtrees. It can also note what tells the fields of a card apart. */
export class ItemWalk extends Walk {
  /**
   * @param {Element} container
   * @param {boolean} notesTraits
   */
  constructor(container, notesTraits) {
    super({ whole: true });
    /** @type {Record<number, Traits> | null} */
    this.traits = notesTraits ? {} : null;
    const style = getComputedStyle(container);
    const inHost = lineage(container).some(shadowOf);
    /** @type {Around} */
    this.around = {
      clip: viewportBox(),
      style,
      cursor: "",
      inView: true,
      depth: 0,
      ticker: false,
      struck: isInStruck(container),
      inHost,
    };
    const { selector } = generating(rootOf(container));
    this.notPlain = selector ? `${NOT_PLAIN}, ${selector}` : NOT_PLAIN;
    this.asksAll = Boolean(selector);
  }

  noteHost() {}

  /** @param {Element} element */
  rowsOf(element, struck = false) {
    /** @type {Row[]} */
    const out = [];
    this.lastText = this.blank = null;
    this.element(element, { ...this.around, struck: struck || this.around.struck }, out);
    return out;
  }

  /**
   * @param {Element} element
   * @param {Around} around
   * @param {Row[]} out
   */
  element(element, around, out) {
    const at = out.length;
    super.element(element, around, out);
    const row = out[at];
    if (row?.[6]?.value) row[6].value = valueOf(element); // The walk cuts it.
    if (row && this.traits) this.traits[row[0]] ??= traitsOf(dom(element), row);
  }

  /**
   * The text of an element that has one text and nothing special about it, as most cells do. Else undefined.
   * @param {Element} element
   * @returns {string | undefined}
   */
  plainText(element) {
    for (let each = element; PLAIN_TAGS.has(each.localName) && !each.shadowRoot;) {
      if ((this.asksAll || each.hasAttributes()) && each.matches(this.notPlain)) return;
      const style = getComputedStyle(each);
      if (isStruck(style)) return;
      let only = each.firstChild;
      if (only !== each.lastChild) {
        const shown = childrenOf(each).filter((node) => isElement(node) || (isText(node) && /\S/.test(node.data)));
        if (shown.length !== 1) return;
        only = /** @type {ChildNode} */ (shown[0]);
      }
      if (!only) return each.hasAttributes() ? undefined : "";
      if (isText(only))
        return each.checkVisibility(FULLY_DRAWN) && !keepsSpace(only.data, style) ? only.data : undefined;
      if (!isElement(only)) return;
      each = dom(only);
    }
  }

  /**
   * A text if that says all, and null for a cell that is hidden.
   * @param {Element} cell
   * @param {boolean} struck
   * @param {boolean} isFallback It stands for what a canvas draws, and is not drawn itself.
   * @returns {Cell | string | null}
   */
  cell(cell, struck, isFallback) {
    const text = isFallback ? cell.textContent : struck || this.around.struck ? undefined : this.plainText(cell);
    const url = cell.firstElementChild ? addressOf(cell.querySelector("a[href]")) : undefined;
    const hasAttributes = cell.hasAttributes();
    const head = (hasAttributes || cell.localName === "th") && cell.matches(COLUMN_HEAD);
    const isPlaced = hasAttributes && cell.matches(PLACED);
    if (text && !url && !head && !isPlaced) return text;
    const isGone = !isFallback && !text && getComputedStyle(cell).display === "none";
    /** @type {Cell & { gone?: boolean }} */
    const read = { text, url, head, gone: isGone, nodes: text === undefined ? this.rowsOf(cell, struck) : undefined };
    if (!isPlaced) return isGone ? null : read;
    const { colSpan, rowSpan } = /** @type {Partial<HTMLTableCellElement>} */ (cell);
    const count = (/** @type {string | null} */ given) => Math.max(0, Math.min(Number(given) | 0, 1e6));
    read.span = [count(cell.ariaColSpan) || (colSpan ?? 1), count(cell.ariaRowSpan) || (rowSpan ?? 1)];
    read.at = count(cell.ariaColIndex);
    return read;
  }

  /**
   * What a selector finds in an item: its text, or the attribute that follows an @.
   * @param {Element[]} item
   * @param {string} wanted
   * @returns {Cell}
   */
  picked(item, wanted) {
    const [, selector, attribute] = known(/^(.*?)(?:@([\w:-]+))?$/s.exec(wanted));
    const matches = item.flatMap((each) => [...(is(each, selector) ? [each] : []), ...each.querySelectorAll(selector)]);
    const found = matches.find((each) => each.checkVisibility()) ?? matches[0];
    if (!found) return { text: "" };
    if (attribute === "href") return { text: addressOf(found) ?? "" };
    if (attribute === "src" || (!attribute && isTag(found, "img"))) return { text: sourceOf(found) };
    if (attribute)
      return { text: (attribute === "value" ? valueOf(found) : null) ?? found.getAttribute(attribute) ?? "" };
    return { nodes: this.rowsOf(found, isInStruck(parentOf(found))) };
  }
}

/** @param {Element | null | undefined} link */
export function addressOf(link) {
  const written = link?.getAttribute("href");
  const url = written && written !== "#" && URL.parse(written, known(link).baseURI);
  return url && url.protocol !== "javascript:" ? url.href : undefined;
}

/**
 * A lazy picture has a stand-in for its source until it is scrolled to.
 * @param {Element} image
 */
function sourceOf(image) {
  const given = ["data-src", "data-original", "data-lazy-src", "src"].map((name) => image.getAttribute(name));
  const source = [...given, image.getAttribute("srcset")?.trim().split(/\s/)[0]].find(
    (each) => each && !each.startsWith("data:"),
  );
  return (source && URL.parse(source, image.baseURI)?.href) || "";
}

/**
 * @param {Element} element
 * @param {Row} row
 * @returns {Traits}
 */
function traitsOf(element, [, tag, , , , children]) {
  const names = ["data-testid", "data-test", "class"].map((name) => element.getAttribute(name));
  /** @type {Traits} */
  const traits = {
    name: names.filter(Boolean).join(" ") || undefined,
    prop: element.getAttribute("itemprop") ?? undefined,
  };
  traits.full = element.getAttribute("datetime") ?? element.getAttribute("title") ?? undefined;
  if (tag === "a") traits.url = addressOf(element);
  if (tag === "img") {
    const { width, height } = element.getBoundingClientRect();
    const hasSize = /** @type {HTMLImageElement} */ (element).naturalWidth > 1 || element.hasAttribute("height");
    return { ...traits, url: sourceOf(element), size: hasSize ? Math.round(Math.min(width, height)) : 0 };
  }
  if (children?.some((child) => !child[5] && /\S/.test(child[3]))) {
    const style = getComputedStyle(element);
    traits.size = parseFloat(style.fontSize) * (Number(style.fontWeight) > 500 ? 1.15 : 1);
    if (style.position === "absolute" && element.clientWidth <= 1) traits.unseen = true;
  }
  return traits;
}

/**
 * The values that a card's microdata gives in attributes.
 * @param {Element[]} item
 */
export const microdataOf = (item) =>
  item
    .flatMap((each) => [...each.querySelectorAll("[itemprop]:is([content], link)")])
    .map((each) => [known(each.getAttribute("itemprop")), each.getAttribute("content") ?? addressOf(each) ?? ""]);

/** @param {Element} element */
const isRow = (element) => (dom(element).getAttribute("role") ?? tagOf(element)) === "row" || isTag(element, "tr");

/**
 * The rows of a table that are shown, without those of nested tables.
 * @param {Element} element
 * @param {(element: Element) => Node[]} children
 * @param {Element[]} rows
 */
export function rowsIn(element, children = childrenOf, isFallback = Boolean(closest(element, "canvas")), rows = []) {
  for (const child of children(element)) {
    if (!isElement(child)) continue;
    if (!isRow(child)) {
      if (!isTable(child) || (!rows.length && isTag(child, "table") && !isTag(element, "table")) || isPartOfGrid(child))
        rowsIn(child, children, isFallback, rows);
    } else if (isFallback || child.checkVisibility({ visibilityProperty: true }) || isUnboxed(child)) rows.push(child);
  }
  return rows;
}

/**
 * An ARIA grid may keep its rows in plain tables.
 * @param {Element} table
 */
const isPartOfGrid = (table) => !table.hasAttribute("role") && Boolean(table.querySelector("tr[role=row]"));

/** @param {Element} row */
const isUnboxed = (row) =>
  getComputedStyle(row).display === "contents" && cellsIn(row).some((each) => each.checkVisibility());

/**
 * A grid may wrap some, as it does those of pinned columns.
 * @param {Element} row
 * @param {Element[]} cells
 */
export function cellsIn(row, cells = []) {
  for (const child of childrenOf(row)) {
    if (!isElement(child)) continue;
    if (tagOf(child) === "td" || is(child, CELL)) cells.push(child);
    else if (!isTable(child)) cellsIn(child, cells);
  }
  return cells;
}
