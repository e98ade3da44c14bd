// The options of selects, listboxes, comboboxes and radio groups. See Option in ../records.py for the format.

import { dom, hasFewer, is, known, referredBy } from "./dom.js";
import { announce } from "./editing.js";
import { kindOf, listsOf } from "./fields.js";
import { labelOf } from "./labels.js";
import { elementOf, idOf } from "./numbers.js";
import { canScroll } from "./scroll.js";
import { FIELDS, OPTIONS, SUGGESTIONS } from "./selectors.js";
import { drawn } from "./tasks.js";
import { folded, textOf, textsOf } from "./text.js";
import { lineage, queryAll, within } from "./tree.js";
import { isDisabled, statesOf, valueOf } from "./values.js";
import { isVisible } from "./visibility.js";

/** @type {WeakSet<Element>} */
let shownBefore = new WeakSet();

/** @param {Element} option */
function choiceOf(option) {
  const value = option.getAttribute("data-value") ?? option.getAttribute("value") ?? "";
  const chosen = statesOf(option).some((state) => state === "selected" || state === "checked");
  const tells = is(option, "input, [aria-selected], [aria-checked]");
  const total = Math.trunc(Number(option.getAttribute("aria-setsize"))) || 0;
  return [labelOf(option) || textOf(option), value, isDisabled(option), idOf(option), tells ? chosen : null, total];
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
  const isSkipped = (/** @type {Element} */ each) => is(each, SUGGESTIONS) || !isVisible(each);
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
 * The visible choices of an ARIA listbox, combobox or radio group. `opening`: this is the first look.
 * @param {number} id
 * @param {boolean} opening
 */
export function choices(id, opening) {
  const element = elementOf(id);
  if (!element) return [];
  const selector = kindOf(element) === "radios" ? "[role=radio], [type=radio]" : OPTIONS;
  const inside = (/** @type {(Element | Document)[]} */ scopes) => scopes.flatMap((scope) => queryAll(scope, selector));
  const own = inside(listsOf(element));
  // A list with no tie to its field is known by having opened with it.
  const isOpen = element.getAttribute("aria-expanded") !== "false";
  const loose = own.length ? [] : inside([document]).filter(isVisible);
  if (opening) shownBefore = new WeakSet(loose);
  const fresh = loose.filter((each) => !shownBefore.has(each));
  const all = own.length ? own : fresh.length || !isOpen ? fresh : loose;
  return all.filter((each) => isVisible(each) || dom(each).type === "radio").map(choiceOf);
}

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
  elementOf(id) && textsAround(known(elementOf(id))).some((text) => folded(text) === folded(label));

/**
 * @param {number} id
 * @param {string[]} labels
 */
export function notShown(id, labels) {
  const element = elementOf(id);
  if (!element) return [];
  const shown = folded([valueOf(element), ...textsAround(element)].join(" "));
  return labels.filter((label) => !shown.includes(folded(label)));
}
