// Telling a list that draws only the rows in view.

import { dom, is } from "./dom.js";
import { lineage, parentOf } from "./tree.js";

const WINDOW = 200; // The most rows that an outline expects a virtual table to draw.

/** @param {Element} element */
const isFilled = (element) => /\S/.test(dom(element).textContent) || dom(element).querySelector("img, iframe, canvas");

/**
 * The same for a table. An outline asks this of each, so one that no script has given a height is let go at once.
 * @param {Element} table
 */
export function roomForRows(table) {
  if (/** @type {HTMLTableElement} */ (table).rows?.length > WINDOW) return 0;
  const sized = "[style*=height], [style*=padding]";
  if (!lineage(table, 3).some((each) => is(each, sized)) && !table.querySelector(sized)) return 0;
  const rows = table.querySelectorAll(":is(tr, [role=row]):has(> td, [role=cell], [role=gridcell])");
  return rows.length > WINDOW ? 0 : estimatedCount([...rows]);
}

/**
 * How many rows a list keeps room for, or 0 if it has drawn all. Such a list has blank space where the others would be.
 * @param {Element[]} items Some may be empty, and only keep that space.
 */
export function estimatedCount(items) {
  const rows = items.length > 1000 ? [] : items.filter(isFilled);
  if (rows.length < 2) return 0;
  const boxes = rows.map((row) => row.getBoundingClientRect());
  const span = Math.max(...boxes.map((box) => box.bottom)) - Math.min(...boxes.map((box) => box.top));
  const pitch = span / rows.length;
  const own = new Set(rows.flatMap((row) => lineage(row, 6)));
  const isSized = (/** @type {Element} */ each) =>
    [each, ...(is(each, "tr") ? dom(each).children : [])].some((own) =>
      /(height|padding[\w-]*): *[\d.e+]{3,}px/.test(dom(own).getAttribute("style") ?? ""),
    );
  for (const holder of pitch ? lineage(parentOf(rows[0]), 4) : []) {
    const others = [...dom(holder).children].filter((each) => !own.has(each));
    const filled = others.filter(isFilled);
    const taken = filled.reduce((sum, each) => sum + each.getBoundingClientRect().height, 0);
    const blank = holder.scrollHeight - span - taken;
    if (taken > span || holder === document.body) break;
    const isKept = isSized(holder) || others.some((each) => !filled.includes(each) && isSized(each));
    const overflows =
      holder.scrollHeight > Math.min(innerHeight, parentOf(holder)?.clientHeight ?? 0, holder.clientHeight) + 4;
    if (blank > 5 * innerHeight || (isKept && overflows && blank > Math.max(200, 3 * boxes[0].height)))
      return Math.round((span + blank) / pitch);
  }
  return 0;
}
