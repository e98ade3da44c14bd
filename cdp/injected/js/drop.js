// Where a drag should end, and where it did.
// Sortable lists differ in which point means which place, but each opens a slot by shifting its items.

import { hasFewer, isElement, known, tagOf, twinsOf } from "./dom.js";
import { elementOf } from "./numbers.js";
import { findPoint, pointIn } from "./reach.js";
import { isLine, pointsAlong } from "./shapes.js";
import { drawn, perTask } from "./tasks.js";
import { textOf } from "./text.js";
import { childrenOf, closest, lineage, parentOf, queryAll, within } from "./tree.js";
/** @import { Maybe } from "./dom.js" */
/** @import { Offset } from "./reach.js" */

/** @typedef {[x: number, y: number]} Corner An item's place in its list. */
/** @typedef {{ list: Element, corners: Map<Element, Corner> }} Sortable */

const SHIFT = 6; // Less is a hover effect, or a line that marks the place.
/** @type {{ listeners: AbortController, event?: DragEvent } | null} */
let dropWatch = null;
/** @type {{ source: Element | null, text: string | null, around: Element[], lists: Sortable[] } | null} */
let dragging = null; // The source, and the children of everything around the goal as they lay at the start.

/**
 * @param {Element} element
 * @returns {Corner}
 */
function cornerOf(element) {
  const list = known(parentOf(element));
  const [own, parent] = [element, list].map((each) => each.getBoundingClientRect());
  return [own.left - parent.left + list.scrollLeft, own.top - parent.top + list.scrollTop];
}

/** @param {Element} list */
function itemsOf(list) {
  const hasSize = (/** @type {DOMRect} */ box) => Math.min(box.width, box.height) > 2 * SHIFT;
  return childrenOf(list)
    .filter(isElement)
    .filter((each) => hasSize(each.getBoundingClientRect()));
}

const writingOf = perTask((/** @type {Element} */ element) => (getComputedStyle(element).direction === "rtl" ? -1 : 1));

/**
 * Whether a corner comes before (-1) or after (1) another in reading order, or is the same (0).
 * @param {Corner} corner
 * @param {Corner} other
 * @param {Element} list
 */
function order([x, y], [otherX, otherY], list) {
  return Math.sign([y - otherY, (x - otherX) * writingOf(list)].find((each) => Math.abs(each) > SHIFT) ?? 0);
}

/**
 * The way that a list runs at one of its items: down, or across.
 * @param {Element} item
 * @param {Maybe<Element>[]} beside
 */
function directionAt(item, beside = [item.previousElementSibling, item.nextElementSibling]) {
  const own = item.getBoundingClientRect();
  const isLevel = (/** @type {DOMRect} */ other) =>
    other.width &&
    Math.abs(own.left - other.left) > Math.abs(own.top - other.top) &&
    other.top < own.bottom &&
    other.bottom > own.top;
  return beside.some((each) => each && isLevel(each.getBoundingClientRect())) ? [writingOf(item), 0] : [0, 1];
}

/**
 * @param {Element} a
 * @param {Maybe<Element>} b
 */
const isLike = (a, b) => tagOf(a) === tagOf(b) && a.classList[0] === b?.classList[0];

/**
 * The card that a title stands for, if the source is in one like it. Else all that holds no other text.
 * @param {Element} element
 */
function itemAround(element) {
  const hasTwin = (/** @type {Element} */ each) => twinsOf(each).some((twin) => isLike(each, twin));
  const isItem = (/** @type {Element} */ each) =>
    known(dragging).around.some((own) => own !== each && isLike(own, each) && (hasTwin(own) || hasTwin(each)));
  const line = lineage(element, 5);
  return line.find(isItem) ?? line.findLast((each) => textOf(each) && textOf(each) === textOf(element)) ?? element;
}

/**
 * A list's own items, and how many of them lie before its slot. Null if it shows none.
 * @param {Sortable} sortable
 */
function slotOf({ list, corners }) {
  const source = [...corners.keys()].find((each) => known(dragging).around.includes(each));
  const items = [...corners.keys()].filter((each) => each !== source && parentOf(each) === list);
  const isSlot = (/** @type {Element} */ each) =>
    !corners.has(each) && !/fixed|absolute/.test(getComputedStyle(each).position);
  const slot = itemsOf(list).find(isSlot);
  // A list that shifts its items by transforms keeps its spare room at the end.
  if (slot && items.every((each) => getComputedStyle(each).transform === "none"))
    return { items, at: items.filter((each) => order(cornerOf(each), cornerOf(slot), list) < 0).length };
  const shifts = items.map((each) => order(cornerOf(each), known(corners.get(each)), list));
  if (!slot && !shifts.some(Boolean)) return null;
  // Before the slot, what followed the source has closed up if that has left, and the rest has stayed.
  const hasLeft = source && (parentOf(source) !== list || order(cornerOf(source), known(corners.get(source)), list));
  const followed = (/** @type {Element} */ each) =>
    Boolean(hasLeft) && order(known(corners.get(each)), known(corners.get(known(source))), list) > 0;
  return { items, at: items.filter((each, at) => shifts[at] + Number(followed(each)) <= 0).length };
}

async function listsAtRest() {
  const layout = () => String(known(dragging).lists.flatMap(({ list }) => itemsOf(list).map(cornerOf)));
  const end = performance.now() + 600;
  for (let before; before !== (before = layout()) && performance.now() < end;) await drawn();
}

/**
 * Whether an element's item is right beside the goal's. Null unless they are like items of one list.
 * @param {Element} element
 * @param {Element} goal
 * @param {boolean} after
 */
function placeBeside(element, goal, after) {
  const list = known(lineage(element).find((each) => within(goal, each)));
  const [own, other] = [element, goal].map((each) => lineage(each).find((part) => parentOf(part) === list));
  if (!own || !other || !isLike(own, other)) return null;
  const items = itemsOf(list).filter((each) => each === own || each === other || textOf(each));
  const corners = new Map(items.map((each) => [each, cornerOf(each)]));
  items.sort((a, b) => order(known(corners.get(a)), known(corners.get(b)), list));
  return items.indexOf(own) - items.indexOf(other) === (after ? 1 : -1);
}

/**
 * Where to drop: in the middle of an element, or at one end of its item.
 * @param {number} id
 * @param {"on" | "before" | "after"} position
 * @param {Offset | null} point
 */
export function dropPoint(id, position, point) {
  if (point && !id) return point.relative ? [point.x * innerWidth, point.y * innerHeight] : [point.x, point.y];
  const goal = elementOf(id);
  if (!goal) return null;
  const element = position === "on" ? goal : itemAround(goal);
  if (findPoint(element).problem === "offscreen") element.scrollIntoView({ block: "center", behavior: "instant" });
  if (point) return pointIn(element, point);
  if (isLine(element)) return pointsAlong(element)[0];
  const box = element.getBoundingClientRect();
  const [x, y] = directionAt(element).map((step) => 0.5 + step * { on: 0, before: -0.4, after: 0.4 }[position]);
  return [box.left + x * box.width, box.top + y * box.height];
}

/**
 * Call before the press. `sourceId` is 0 for a source in another document.
 * @param {number} id
 * @param {number} sourceId
 */
export function startDrop(id, sourceId) {
  const source = sourceId ? elementOf(sourceId) : null;
  const around = lineage(source);
  const lists = lineage(elementOf(id), 7)
    .filter((each, up, line) => up && !around.includes(line[up - 1]))
    .map((list) => ({ list, corners: new Map(itemsOf(list).map((each) => [each, cornerOf(each)])) }));
  dragging = { source, text: source && textOf(source), around, lists };
}

/**
 * A step for the pointer that brings the open slot nearer to the goal's side. Null if it is there.
 * @param {number} id
 * @param {boolean} after
 */
export async function nudge(id, after) {
  await listsAtRest();
  const slot = known(dragging).lists.map(slotOf).find(Boolean);
  const at = slot?.items.findIndex((each) => within(elementOf(id), each)) ?? -1;
  if (!slot || at < 0 || slot.at === at + Number(after)) return null;
  const { items } = slot;
  const { width, height } = items[at].getBoundingClientRect();
  const [x, y] = directionAt(items[at], [items[at - 1], items[at + 1]]);
  const share = Math.sign(at + Number(after) - slot.at) / 3;
  return [x * share * width, y * share * height];
}

/**
 * Whether the source, or what was drawn in its place, is right beside the goal. Null if they are in no list.
 * @param {number} id
 * @param {boolean} after
 */
export async function hasLanded(id, after) {
  await listsAtRest();
  const { source, text } = known(dragging);
  const goal = elementOf(id);
  if (!goal || !source) return null;
  const scope = lineage(goal, 8).findLast((each) => hasFewer(each, 3000)) ?? goal;
  const copies = text ? queryAll(scope, CSS.escape(tagOf(source))).filter((each) => textOf(each) === text) : [];
  const places = [source, ...copies].filter((each) => each.isConnected).map((each) => placeBeside(each, goal, after));
  return places.includes(true) || (places.includes(false) ? false : null);
}

/** @param {number} id */
export const isDraggable = (id) => Boolean(closest(elementOf(id), "[draggable=true]"));

/** Tell whether anything took up the drag since the last call. */
export function dropAccepted() {
  const accepted = Boolean(dropWatch?.event?.defaultPrevented);
  dropWatch?.listeners.abort();
  /** @type {NonNullable<typeof dropWatch>} */
  const state = (dropWatch = { listeners: new AbortController() });
  addEventListener("dragover", (event) => (state.event = event), { capture: true, signal: state.listeners.signal });
  return accepted;
}
