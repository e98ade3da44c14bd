// The options of selects, listboxes, comboboxes and radio groups. See Option in ../records.py for the format.

import { HAS_SUBMENU, SWITCHES, nodeCaption, isUsable, revealerFor } from "./composites.js";
import { dom, hasFewer, is, isElement, known, referredBy } from "./dom.js";
import { announce } from "./editing.js";
import { kindOf, listsOf } from "./fields.js";
import { labelElements, labelOf } from "./labels.js";
import { listens } from "./listeners.js";
import { elementOf, idOf } from "./numbers.js";
import { popupFor, watchPopups } from "./popups.js";
import { canScroll } from "./scroll.js";
import { FIELDS, OPTIONS, SUGGESTIONS } from "./selectors.js";
import { bareTag } from "./tags.js";
import { drawn } from "./tasks.js";
import { folded, isWordy, textOf, textsOf, tidy } from "./text.js";
import { childrenOf, closest, lineage, queryAll, within } from "./tree.js";
import { isDisabled, statesOf, valueOf } from "./values.js";
import { isVisible } from "./visibility.js";

/** @type {WeakSet<Element>} */
let shownBefore = new WeakSet();

/** @param {Element} option */
function choiceOf(option) {
  const value = option.getAttribute("data-value") ?? option.getAttribute("value") ?? option.getAttribute("href") ?? "";
  const chosen = statesOf(option).some((state) => /selected|checked|pressed/.test(state));
  const tells = is(option, "input, [aria-selected], [aria-checked], [aria-pressed]");
  const total = Math.trunc(Number(option.getAttribute("aria-setsize"))) || 0;
  const lead = dom(option).innerText?.split("\n").find(isWordy) ?? "";
  const branches = is(option, `[aria-haspopup]:not([aria-haspopup=false]), [aria-expanded], ${HAS_SUBMENU}`);
  const label = labelOf(option) || textOf(option);
  return [
    label,
    value,
    isDisabled(option),
    idOf(option),
    tells ? chosen : null,
    total,
    tidy(lead),
    branches,
    is(option, SWITCHES),
  ];
}

/**
 * The texts in and around a combobox, as far as they cannot be another field's.
 * @param {Element} element
 */
function textsAround(element) {
  const isOther = (/** @type {Element} */ each) =>
    is(each, "[role=combobox], select") && !within(each, element) && !within(element, each);
  const line = lineage(element, 4)
    .filter((each) => each !== document.body && hasFewer(each, 2000))
    .filter((each) => ![...each.querySelectorAll(FIELDS)].some((field) => isOther(field) && isVisible(field)));
  const popup = popupFor(element);
  // A later field of the form may be in another tab.
  const isShown = revealerFor(element)
    ? (/** @type {Element} */ each) => getComputedStyle(each).display !== "none" || within(element, each)
    : isVisible;
  const isSkipped = (/** @type {Element} */ each) => is(each, SUGGESTIONS) || each === popup || !isShown(each);
  return line.flatMap((each) => textsOf(each, 100, isSkipped));
}

/** @param {number} id */
export const optionsOf = (id) =>
  elementOf(id) &&
  [.../** @type {HTMLSelectElement} */ (elementOf(id)).options].map((each) => [
    each.label,
    each.value,
    is(each, ":disabled"),
  ]);

/**
 * @param {number} id
 * @param {number[]} indexes
 */
export function selectOptions(id, indexes) {
  const element = /** @type {HTMLSelectElement | null} */ (elementOf(id));
  if (!element) return null;
  element.focus({ preventScroll: true });
  [...element.options].forEach((option, index) => (option.selected = indexes.includes(index)));
  announce(element);
  return true;
}

/**
 * What can be clicked in a list whose items have no role that says so: links, cells, whatever shows a hand.
 * @param {Element} list
 * @returns {Element[]}
 */
function plainItems(list) {
  const hasHand = (/** @type {Element} */ each) => getComputedStyle(each).cursor === "pointer";
  return childrenOf(list)
    .filter(isElement)
    .filter((each) => isVisible(each) && (textOf(each) || labelOf(each)) && !is(each, "input, select, textarea"))
    .flatMap((each) => {
      if (is(each, "a, button, [role=button], [role=gridcell], [data-value]")) return [each];
      const inner = plainItems(each);
      const isItem = is(each, "li") || listens(each) || (hasHand(each) && !hasHand(list));
      return isItem && !inner.length ? [each] : inner;
    });
}

/**
 * Its level, or else how far its text is indented, in steps too large to be an accident.
 * @param {Element} row
 */
function depthOf(row) {
  const { left, right } = nodeCaption(row).getBoundingClientRect();
  return Number(row.ariaLevel) || (getComputedStyle(row).direction === "rtl" ? -right : left) / 8;
}

/**
 * In a tree that is drawn flat, the rows after an open node that lie deeper than it.
 * @param {Element} node
 */
function rowsBelow(node) {
  if (!is(node, "[role=treeitem][aria-expanded=true]") || queryAll(node, OPTIONS).length) return [];
  const rows = queryAll(closest(node, "[role=tree]") ?? document, OPTIONS).filter(isVisible);
  const [after, depth] = [rows.slice(rows.indexOf(node) + 1), depthOf(node)];
  const end = after.findIndex((each) => depthOf(each) < depth + 1);
  return end < 0 ? after : after.slice(0, end);
}

/**
 * Without those of open submenus and branches.
 * @param {Element[]} items
 */
function topLevel(items) {
  const below = new Set(items.flatMap((each) => [...queryAll(each, OPTIONS), ...rowsBelow(each)]));
  return items.filter((each) => !below.has(each));
}

/**
 * The visible choices of a list, a menu or a group, or of what a field has opened. `opening`: this is the first look.
 * @param {number} id
 * @param {boolean} opening
 */
export function choices(id, opening) {
  const element = elementOf(id);
  if (!element) return [];
  const kind = kindOf(element);
  if (kind === "radios") return queryAll(element, SWITCHES).filter(isUsable).map(choiceOf);
  watchPopups(false);
  const inside = (/** @type {(Element | Document)[]} */ scopes) => scopes.flatMap((scope) => queryAll(scope, OPTIONS));
  const shown = (/** @type {Element[]} */ items) =>
    (kind === "menu" ? topLevel : Array.from)(items.filter(isVisible)).map(choiceOf);
  const own = [...new Set([...inside(listsOf(element)), ...rowsBelow(element)])];
  if (own.length || is(element, "[role=treeitem]")) return shown(own);
  if (is(element, HAS_SUBMENU) && isVisible(known(element.nextElementSibling))) {
    const list = known(element.nextElementSibling);
    return shown(inside([list]).length ? inside([list]) : plainItems(list));
  }
  // A list with no tie to its field is known by having opened with it.
  const loose = inside([document]).filter(isVisible);
  if (opening) shownBefore = new WeakSet(loose);
  const fresh = loose.filter((each) => !shownBefore.has(each));
  if (fresh.length) return shown(fresh);
  const popup = popupFor(element) ?? (is(element, "[role=listbox], [role=menu]") ? element : null);
  if (popup && !inside([popup]).length) {
    const switches = queryAll(popup, SWITCHES).filter(isUsable);
    const isForSwitch = (/** @type {Element} */ item) =>
      switches.some((each) => [each, ...labelElements(each)].some((part) => within(part, item) || within(item, part)));
    return [...switches, ...plainItems(popup).filter((each) => !isForSwitch(each))].map(choiceOf);
  }
  if (popup && kind === "opener") return shown(inside([popup]));
  return is(element, "[aria-expanded=false]") || /menu|opener/.test(kind) ? [] : shown(loose);
}

/**
 * What a slider calls its position.
 * @param {number} id
 */
export const valueText = (id) => elementOf(id)?.getAttribute("aria-valuetext") ?? "";

/**
 * False if that moved nothing.
 * @param {number} id
 * @param {ScrollLogicalPosition} block
 */
export async function scrollToChoice(id, block) {
  const scroller = lineage(elementOf(id)).find(canScroll);
  const before = scroller?.scrollTop;
  if (scroller) known(elementOf(id)).scrollIntoView({ block, behavior: "instant" });
  return before !== scroller?.scrollTop && (await drawn(), true);
}

/** @param {number} id */
export const activeChoice = (id) =>
  elementOf(id) ? referredBy(known(elementOf(id)), "aria-activedescendant").map(choiceOf) : [];

/**
 * @param {number} id
 * @param {string} label
 */
export const hasTag = (id, label) =>
  elementOf(id) && textsAround(known(elementOf(id))).some((text) => folded(bareTag(text)) === folded(bareTag(label)));

/**
 * @param {number} id
 * @param {string[]} labels
 */
export function notShown(id, labels) {
  const element = elementOf(id);
  if (!element) return [];
  const shown = folded([valueOf(element), labelOf(element), ...textsAround(element)].join(" "));
  return labels.filter((label) => !shown.includes(folded(label)));
}
