// The entry points for tables and lists: finding them, reading them and scrolling through them.

import { roomOf } from "./boxes.js";
import { addressOf, cellsIn, COLUMN_HEAD, ItemWalk, microdataOf, rowsIn } from "./cells.js";
import { dom, is, isLoading, isTag, known, rootElement, tagOf } from "./dom.js";
import { commonAncestor, elementOf, idOf, Stretch } from "./numbers.js";
import { controlsAround } from "./pager.js";
import { isStruck } from "./pieces.js";
import { canScroll } from "./scroll.js";
import { fitsShape, isTable, likeness, Survey } from "./survey.js";
import { drawn } from "./tasks.js";
import { tidy } from "./text.js";
import { childrenOf, closest, lineage, parentOf, within } from "./tree.js";
import { estimatedCount } from "./virtual.js";
/** @import { Block, Listing } from "./survey.js" */

/** @typedef {{ heads: string, width: number, path: string[], shape: string[], zone: number, container: number }} Look */
/**
 * @typedef {object} List
 * @property {Element} container
 * @property {Element[]} heads The rows that name a table's columns.
 * @property {Element[][]} items
 * @property {Look} look What it is known by on another page. Only a table has a width.
 * @property {number} skipped
 * @property {number} score
 */
/** @typedef {{ selectors: string[], places: boolean }} ListOptions */

const LONG_LIST = 400; // No window of a virtual list is this long, so only its new end is read again.

/** @type {List[]} */
let surveyedLists = [];
/** @type {{ list: List, count: number, ends: Element[], texts: string[] } | null} */
let latestList = null;

/** @param {Element} row */
function isHeadRow(row) {
  const cells = cellsIn(row);
  if (isTag(row.parentElement, "thead")) return true;
  return (
    cells.some((cell) => is(cell, COLUMN_HEAD)) &&
    cells.every((cell) => is(cell, COLUMN_HEAD) || !/\S/.test(cell.textContent))
  );
}

/**
 * @param {Block} block
 * @param {List | undefined} before The table before it. A header that stays in place may be a table of its own.
 * @param {Stretch} stretch
 * @returns {List}
 */
function tableList({ element, zone }, before, stretch) {
  const all = rowsIn(element);
  const start = all.findIndex((row) => !isHeadRow(row));
  let heads = all.slice(0, start >= 0 ? start : all.length > 3 ? 1 : undefined);
  let rows = all.slice(heads.length);
  if (stretch.first && within(stretch.first, element)) {
    const wanted = new Set(rowsIn(element, (each) => stretch.childrenOf(each)));
    rows = rows.filter((row) => wanted.has(row));
  }
  const sample = rows.slice(0, 30).map((row) => cellsIn(row));
  const width = Math.max(0, ...[...heads.map((row) => cellsIn(row)), ...sample].map((cells) => cells.length));
  if (!heads.length && before && !before.items.length && [0, 1].includes(before.look.width - width))
    heads = before.heads;
  const texts = sample.map((cells) => cells.map((cell) => tidy(cell.textContent)));
  const letters = texts.flat().join("").length / sample.length || 0;
  const share = (/** @type {(cells: Element[], at: number) => unknown} */ test) =>
    sample.filter(test).length / sample.length || 0;
  const isLinks = share((cells) =>
    cells.every(
      (cell) =>
        !/\S/.test(cell.textContent) || tidy(cell.querySelector("a")?.textContent ?? "") === tidy(cell.textContent),
    ),
  );
  const isRegular = share((cells, at) => cells.length === width && texts[at].filter(Boolean).length > 1);
  const isLayout = share((cells) =>
    cells.some(
      (cell) =>
        cell.querySelector("table, h1, h2, h3, ul") || (cell.querySelector("img") && cell.querySelector("div, p, br")),
    ),
  );
  const form = heads.length ? 6 : width < 2 || isRegular < 0.6 ? 0.05 : 3 * (1 - 0.9 * Math.max(isLinks, isLayout));
  const score =
    Math.max(rows.length, Math.min(declaredRows(element), 200)) ** 0.8 *
    Math.sqrt(Math.min(letters + 10 * width, 200)) *
    form *
    zone;
  const named = heads.map((row) => dom(row).textContent.replace(/[^\p{L}]/gu, "")).join("");
  const look = { heads: named, width: Math.max(width, 1), path: [], shape: [], zone, container: idOf(element) };
  return { container: element, heads, items: rows.map((row) => [row]), look, skipped: 0, score };
}

/**
 * @param {Listing} listing
 * @returns {List}
 */
function cardList({ items, path, shape, strays, zone, score }) {
  const [first, last] = [items[0][0].element, known(items.at(-1))[0].element];
  const around = new Set(lineage(parentOf(last)));
  const container = known(lineage(parentOf(first)).find((each) => around.has(each)));
  const look = { heads: "", width: 0, path, shape: [...shape], zone, container: idOf(container) };
  return {
    container,
    heads: [],
    items: items.map((item) => item.map((each) => each.element)),
    look,
    skipped: strays.length,
    score,
  };
}

/** @param {Element} table */
const declaredRows = (table) => Math.max(0, Number(closest(table, "[aria-rowcount]")?.ariaRowCount) | 0);

/**
 * The main list is wide, starts near the top, and is in the page's `main` if that has one.
 * @param {List} list
 */
function prominence({ container, items }) {
  const drawnBox = (/** @type {Element} */ element) =>
    lineage(element)
      .map((each) => each.getBoundingClientRect())
      .find((box) => box.width) ?? new DOMRect();
  const [box, first] = [drawnBox(container), drawnBox(items[0]?.[0] ?? container)];
  const width = isTable(container) ? 1 : Math.min(1, 0.1 + box.width / (0.45 * innerWidth));
  const depth = Math.max(0, first.top + scrollY) / Math.max(rootElement().scrollHeight, 3 * innerHeight);
  return width * (1 - 0.5 * Math.min(1, depth)) * (closest(container, "main, [role=main]") ? 2 : 1);
}

/**
 * @param {Element} root
 * @param {Stretch} stretch
 * @param {number} fewest
 */
function listsIn(root, stretch, fewest) {
  const table = is(root, "tbody, [role=rowgroup]") && lineage(root).find(isTable);
  const survey = new Survey(table || root, table ? undefined : stretch);
  if (table && !stretch.first) stretch = new Stretch(idOf(root), idOf(root));
  /** @type {List[]} */
  const tables = [];
  for (const block of survey.tables) tables.push(tableList(block, tables.at(-1), stretch));
  const grids = tables.filter((each) => each.heads.length && !each.container.querySelector("table table"));
  const borrowed = new Set(tables.flatMap((each) => (each.items.length ? each.heads : [])));
  const cards = survey.cards(fewest, new Set(grids.map((each) => each.container))).map(cardList);
  const isUsable = (/** @type {List} */ each) =>
    each.items.length || (each.heads.length && !borrowed.has(each.heads[0]));
  return { lists: [...tables.filter(isUsable), ...cards], frames: survey.frames };
}

/**
 * The likeliest lists of a subtree (0: the document), or of the stretch from `id` to `last`. Null if it is gone.
 * @param {number} id
 * @param {number} last
 */
export function findLists(id, last) {
  const root = last ? commonAncestor(id, last) : elementOf(id);
  if (!root && id) return null;
  const { lists, frames } = root ? listsIn(root, new Stretch(last && id, last), 2) : { lists: [], frames: [] };
  for (const list of lists) list.score *= prominence(list);
  surveyedLists = [];
  const [taken, around] = [new Set(), new Set()];
  for (const list of lists.sort((a, b) => b.score - a.score)) {
    // The details of a card and the sections that hold cards are no other lists.
    const sample = list.items.slice(0, 200).flat();
    const lines = sample.flatMap((each) => lineage(each));
    const isTaken =
      !list.heads.length && (lines.some((each) => taken.has(each)) || sample.some((each) => around.has(each)));
    if (isTaken) continue;
    for (const each of sample) taken.add(each);
    for (const each of lines) around.add(each);
    if (surveyedLists.push(list) >= 30) break;
  }
  const found = surveyedLists.map(({ items, look, score, heads }) => ({
    look,
    score,
    count: items.length,
    first: items.length && idOf(items[0][0]),
    last: items.length && idOf(known(items.at(-1)?.at(-1))),
    start: tidy(
      (heads.at(-1) ? cellsIn(known(heads.at(-1))) : items[0])
        .map((each) => dom(each).innerText ?? "")
        .join(" ")
        .slice(0, 200),
    ),
  }));
  return { lists: found, frames: frames.map(idOf), loading: isLoading() };
}

/**
 * One of those that were just found. A string says why a selector is malformed.
 * @param {number} at
 * @param {ListOptions} options
 */
export function readList(at, options) {
  const list = surveyedLists[at];
  return list && dom(list.container).isConnected ? contentOf(list, options, 0) : null;
}

/**
 * The list that is like an earlier one, or false. Of a long one that has only grown, just the new items.
 * @param {Look} look
 * @param {ListOptions} options
 */
export function readListLike(look, options) {
  const added = addedItems();
  if (added) return contentOf(added, options, known(latestList).count);
  const shape = new Set(look.shape);
  const resemblance = (/** @type {List} */ { look: own, items }) => {
    if (Boolean(own.width) !== Boolean(look.width)) return 0;
    const isThere = Number(own.container === look.container && latestList !== null);
    if (look.width) return own.heads === look.heads && (own.heads || own.width === look.width) ? 1 + isThere : 0;
    const [isKind, isPath] = [own.path[0] === look.path[0], String(own.path) === String(look.path)];
    const isShape = likeness(new Set(own.shape), shape);
    if (!items.length || own.zone < look.zone / 2 || isShape < (isPath ? 0.3 : isKind ? 0.6 : 0.8)) return 0;
    return isPath || own.path[1] === look.path[1] ? 2 * Number(isPath) + isThere + isShape : 0;
  };
  const before = latestList && dom(latestList.list.container).isConnected ? latestList.list.container : null;
  // A list that has grown may have outgrown what held its first items.
  const near = before && (look.width ? before : (lineage(before, 3).at(-1) ?? before));
  for (const root of [near, rootElement()]) {
    if (!root) continue;
    const { lists } = listsIn(root, new Stretch(0, 0), 1);
    const [best] = lists.filter(resemblance).sort((a, b) => resemblance(b) - resemblance(a) || b.score - a.score);
    if (best) return contentOf(best, options, 0);
  }
  return false;
}

/** @returns {List | null} */
function addedItems() {
  if (!latestList || latestList.count < LONG_LIST) return null;
  const { list, ends, texts } = latestList;
  if (ends.some((each, at) => !dom(each).isConnected || dom(each).textContent !== texts[at])) return null;
  const toLast = lineage(ends[1]);
  /** @param {Element} element */
  const later = (element) => {
    const inner = toLast[toLast.indexOf(element) - 1];
    if (!inner) return element === ends[1] ? [] : childrenOf(element);
    const nodes = [];
    for (let each = inner === ends[1] ? dom(inner).nextSibling : inner; each; each = dom(each).nextSibling)
      nodes.push(each);
    return nodes;
  };
  if (list.look.width) return { ...list, items: rowsIn(list.container, later).map((row) => [row]) };
  const shape = new Set(list.look.shape);
  const lists = new Survey(list.container, { childrenOf: later }).cards(1, new Set());
  const own = lists.filter((each) => each.path[0] === list.look.path[0]).sort((a, b) => b.score - a.score)[0];
  const items = (own?.items ?? []).filter((item) => fitsShape(item, shape));
  return { ...list, items: items.map((item) => item.map((each) => each.element)), skipped: own?.strays.length ?? 0 };
}

/**
 * What scrolls a list: a box around it, one over the canvas that draws it, or the page.
 * @param {List} list
 */
function listScroller({ container, items }) {
  const scrollsDown = (/** @type {Element} */ each) => canScroll(each) && roomOf(each, 1) > 4;
  const canvas = closest(container, "canvas");
  const near = lineage(canvas, 4).flatMap((each) => [...each.querySelectorAll("div")].filter(scrollsDown));
  const start = items[0] && dom(items[0][0]).isConnected ? parentOf(items[0][0]) : container;
  return near[0] ?? lineage(start).find(scrollsDown) ?? document.scrollingElement ?? rootElement();
}

/**
 * @param {Element} element
 * @param {string[]} names
 */
const numberIn = (element, names) =>
  names.map((name) => parseInt(dom(element).getAttribute(name) ?? "")).find((each) => each >= 0);

/**
 * @param {List} list
 * @param {ListOptions} options
 * @param {number} after The number of items before these, which were read earlier.
 */
function contentOf(list, { selectors, places }, after) {
  for (const selector of selectors)
    if (!CSS.supports(`selector(:is(${selector.replace(/@[\w:-]+$/, "")}))`)) return selector;
  const { container, heads, look } = list;
  const isFallback = Boolean(closest(container, "canvas"));
  const isTotal = (/** @type {Element} */ row) =>
    isTag(row.parentElement, "tfoot") && (places || cellsIn(row).every((cell) => is(cell, COLUMN_HEAD)));
  const items = list.items.filter(
    ([first]) => dom(first).isConnected && !(look.width && (isTotal(first) || isNotice(first, look.width))),
  );
  const walker = new ItemWalk(container, !look.width);
  /** @param {Element} row */
  const cellsOfRow = (row) => {
    const struck = isStruck(getComputedStyle(row));
    return cellsIn(row).map((cell) => walker.cell(cell, struck, isFallback));
  };
  const isIndexed = items.length > 0 && dom(items[0][0]).hasAttribute("aria-rowindex");
  const scroller = listScroller(list);
  const origin =
    scroller === document.scrollingElement ? -scrollY : scroller.getBoundingClientRect().top - scroller.scrollTop;
  /** @param {Element[]} item */
  const placeOf = ([first]) => {
    const { top, left, height } = first.getBoundingClientRect();
    const index = numberIn(first, ["aria-rowindex", "aria-posinset", "data-index"]) ?? -1;
    const key =
      ["data-id", "data-key", "data-row-key"].map((name) => dom(first).getAttribute(name)).find(Boolean) ?? "";
    return [idOf(first), index, key, Math.round(top - origin), Math.round(left), Math.round(height)];
  };
  if (items.length || !after) {
    const ends = items.length ? [after ? known(latestList).ends[0] : items[0][0], known(items.at(-1)?.at(-1))] : [];
    const kept = { ...list, items: items.slice(-LONG_LIST) };
    latestList = { list: kept, count: after + items.length, ends, texts: ends.map((each) => dom(each).textContent) };
  }
  const last = items.at(-1)?.[0];
  const declared = look.width ? declaredRows(container) - heads.length : last && numberIn(last, ["aria-setsize"]);
  return {
    look,
    after,
    heads: heads.map(cellsOfRow),
    rows: look.width ? items.map(([row]) => cellsOfRow(row)) : [],
    cards: look.width
      ? []
      : items.map((item) => ({
          nodes: item.flatMap((each) => walker.rowsOf(each)),
          microdata: microdataOf(item),
          url: addressOf(closest(item[0], "a")) ?? "",
        })),
    traits: walker.traits ?? {},
    picked: selectors.length ? items.map((item) => selectors.map((each) => walker.picked(item, each))) : [],
    places: places || isIndexed ? items.map(placeOf) : [],
    linkedData: look.width
      ? []
      : [...document.querySelectorAll("script[type='application/ld+json']")].map((each) =>
          each.textContent.slice(0, 2e6),
        ),
    language: closest(container, "[lang]")?.getAttribute("lang") ?? "",
    declared: Math.max(0, declared ?? 0),
    declaredColumns: Math.max(0, Number(container.ariaColCount) | 0),
    estimate: after || isFallback ? 0 : estimatedCount(items.map(([first]) => first)),
    skipped: list.skipped,
    loading: isLoading(),
  };
}

/**
 * A table's last row may hold its pager, or say that there is no data or that more is on its way.
 * @param {Element} row
 * @param {number} width
 */
function isNotice(row, width) {
  if (dom(row).nextElementSibling || width < 2 || tagOf(row) !== "tr") return false;
  const cells = cellsIn(row);
  return (
    cells.length === 1 &&
    /** @type {HTMLTableCellElement} */ (cells[0]).colSpan >= width &&
    (!row.previousElementSibling || Boolean(row.querySelector("a, button")))
  );
}

/** The controls and page numbers around the list that was last read. */
export function pagerControls() {
  if (!latestList || !dom(latestList.list.container).isConnected) return [];
  const { list, ends } = latestList;
  const [first, last] =
    ends.length && ends.every((each) => dom(each).isConnected) ? ends : [list.container, list.container];
  return controlsAround(list.heads[0] ?? first, last, list.container);
}

/**
 * Scroll the list that was last read: to its `start` or `end`, or `on` until its last row is at the top. True if it moved.
 * @param {"start" | "on" | "end"} where
 */
export async function scrollList(where) {
  if (!latestList || !dom(latestList.list.container).isConnected) return false;
  const { list } = latestList;
  const scroller = listScroller(list);
  const [before, view] = [scroller.scrollTop, scroller.clientHeight];
  const edge = scroller === document.scrollingElement ? 0 : scroller.getBoundingClientRect().top;
  const boxes = list.items
    .filter(([first]) => /\S/.test(dom(first).textContent))
    .map(([first]) => first.getBoundingClientRect())
    .filter((box) => box.height);
  let by = closest(list.container, "canvas") ? view * (1 - 1.5 / Math.max(3, list.items.length)) : 0.8 * view;
  if (boxes.length) {
    const lowest = Math.max(...boxes.map((box) => box.top)) - edge;
    // What loads more waits to be seen below the last row, so that row stays in view.
    by = lowest > 0.5 * view ? lowest - 0.2 * view : lowest > -2 * view ? by : Infinity;
  }
  scroller.scrollTo({
    top: Math.min({ start: 0, on: before + by, end: Infinity }[where], scroller.scrollHeight),
    behavior: "instant",
  });
  if (Math.abs(scroller.scrollTop - before) < 1) return false;
  await drawn();
  return true;
}
