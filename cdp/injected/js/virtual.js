// Telling a list that draws only the rows in view.

import { dom } from "./dom.js";
import { lineage, parentOf } from "./tree.js";

/**
 * How many rows a list keeps room for, or 0 if it has drawn all. Such a list has blank space where the others would be.
 * @param {Element[]} rows
 */
export function estimatedCount(rows) {
  if (rows.length < 2 || rows.length > 1000) return 0;
  const boxes = rows.map((row) => row.getBoundingClientRect());
  const span = Math.max(...boxes.map((box) => box.bottom)) - Math.min(...boxes.map((box) => box.top));
  const pitch = span / rows.length;
  const own = new Set(rows.flatMap((row) => lineage(row, 6)));
  const isSized = (/** @type {Element} */ each) =>
    /(height|padding[\w-]*): *[\d.e+]{3,}px/.test(dom(each).getAttribute("style") ?? "");
  for (const holder of pitch ? lineage(parentOf(rows[0]), 4) : []) {
    const others = [...dom(holder).children].filter((each) => !own.has(each));
    const filled = others.filter(
      (each) => /\S/.test(dom(each).textContent) || dom(each).querySelector("img, iframe, canvas"),
    );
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
