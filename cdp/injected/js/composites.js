// Fields that a page builds from several controls, or from a button and what it opens.

import { hasFewer, is, known, precedes, referredBy } from "./dom.js";
import { hintsOf, labelElements, labelsOf } from "./labels.js";
import { looksClickable } from "./listeners.js";
import { elementOf, idOf } from "./numbers.js";
import { segmentsOf } from "./segments.js";
import { FIELDS } from "./selectors.js";
import { isWordy, textOf } from "./text.js";
import { closest, lineage, queryAll } from "./tree.js";
import { isVisible } from "./visibility.js";

export const SWITCHES =
  "[type=checkbox], [type=radio], [role=checkbox], [role=radio], [role=switch], [role=menuitemradio], [role=menuitemcheckbox], [aria-pressed]";
export const HAS_SUBMENU = "li > :is(a, button, span):has(+ ul)"; // With no roles. CSS may show it on hover.
const MOVERS = "button, a, [role=button], input[type=button]";

/** @param {Element} element */
export const isUsable = (element) => isVisible(element) || labelElements(element).some(isVisible);

/**
 * All that tells what a button is for: its text, labels, classes and icons.
 * @param {Element} element
 */
export const wordsOf = (element) => [textOf(element), ...labelsOf(element), ...hintsOf(element)].join(" ");

/**
 * Two lists with buttons between them that move options from one to the other.
 * @param {Element} box
 */
function transferIn(box) {
  const lists = [...box.querySelectorAll("select")].filter(isVisible);
  if (lists.length !== 2 || !lists.every((each) => each.multiple)) return null;
  const [offered, chosen] = lists;
  const between = [...box.querySelectorAll(MOVERS)].filter(
    (each) => precedes(offered, each) && precedes(each, chosen) && !/\ball\b|>>|<<|[»«≫≪]/i.test(wordsOf(each)),
  );
  const remove = between.find((each) => /\b(remove|left|deselect)|[<←‹◀]/i.test(wordsOf(each)));
  const add = between.find((each) => each !== remove && /\b(add|choose|right)|[>→›▶]/i.test(wordsOf(each)));
  return add && remove ? { offered, chosen, add, remove } : null;
}

/**
 * Of the pair of lists that an element holds or is part of.
 * @param {number} id
 */
export function transferOf(id) {
  const parts = lineage(elementOf(id), 5).map(transferIn).find(Boolean);
  return parts ? Object.fromEntries(Object.entries(parts).map(([name, part]) => [name, idOf(part)])) : null;
}

/**
 * It holds checkboxes, radio buttons or buttons that stay pressed, and no other field.
 * @param {Element} element
 */
function isSwitchGroup(element) {
  const fields = hasFewer(element, 1000) ? queryAll(element, `${FIELDS}, ${SWITCHES}`).filter(isUsable) : [];
  return fields.length > 1 && fields.every((each) => is(each, SWITCHES));
}

/** @param {Element} group */
export const takesSeveral = (group) =>
  !queryAll(group, "[type=radio], [role=radio], [role=menuitemradio]").length && isSwitchGroup(group);

/**
 * The kind of an element that no role makes a field.
 * @param {Element} element
 */
export function compositeKind(element) {
  if (is(element, "[aria-haspopup=dialog i]")) return "opener";
  if (is(element, "[role=menu][aria-controls]")) return "menu";
  if (is(element, "[role=menu]") && isSwitchGroup(element)) return "radios";
  if (is(element, "[role^=menu], [role=tree], [role=treeitem], [aria-haspopup=menu i], [aria-haspopup=true]"))
    return "menu";
  if (is(element, "[aria-haspopup]:not([aria-haspopup=false])")) return "listbox";
  if (is(element, HAS_SUBMENU)) return "menu";
  if (isSwitchGroup(element)) return "radios";
  if (transferIn(element)) return "transfer";
  // Working it starts with a click, so it must say that it only opens something.
  const opens =
    /^(choose|select|pick|change)\b/i.test(textOf(element)) ||
    /\b(dropdown|picker|chooser)\b/i.test(wordsOf(element)) ||
    is(element, "button[aria-expanded]");
  const isButton =
    looksClickable(element) && hasFewer(element, 30) && !is(element, "[type=submit], a[href]:not([href^='#'])");
  return isButton && opens ? "opener" : isButton && /menu\b/i.test(hintsOf(element).join(" ")) ? "menu" : "other";
}

/**
 * The fields in an element, or after it if it is their caption, such as the two ends of a range.
 * @param {number} id
 * @param {number} count
 */
export function partsOf(id, count) {
  const element = elementOf(id);
  if (!element) return [];
  const caption = lineage(element, 5).findLast((each) => textOf(each) === textOf(element));
  for (const box of [element, caption, caption?.nextElementSibling, caption?.parentElement].filter(Boolean)) {
    const wholeOf = (/** @type {Element} */ field) =>
      segmentsOf(closest(field, "[role=group]")) ? known(closest(field, "[role=group]")) : field;
    const fields = queryAll(box, FIELDS).filter((each) => isVisible(each) && !closest(each, "[aria-hidden=true]"));
    const parts = [...new Set(fields.map(wholeOf))];
    if (parts.length >= count) return parts.length === count ? parts.map(idOf) : [];
  }
  return [];
}

/**
 * The innermost element that has the first text of a tree's node. The rest of its row may take no clicks.
 * @param {Element} node
 * @returns {Element}
 */
export function nodeCaption(node) {
  const inner = [...node.children].find((each) => isWordy(textOf(each)) && isVisible(each));
  return inner && textOf(node).startsWith(textOf(inner)) ? nodeCaption(inner) : node;
}

/**
 * The arrow that opens a node of a tree, and its caption.
 * @param {number} id
 */
export function nodeParts(id) {
  const node = elementOf(id);
  if (!node || !is(node, "[role=treeitem]")) return [id, id];
  const isArrow = (/** @type {Element} */ each) =>
    !isWordy(textOf(each)) && /expand|toggle|switcher|caret|chevron|arrow|twist|disclos/i.test(wordsOf(each));
  const arrow = queryAll(node, "*").find((each) => isArrow(each) && isVisible(each));
  return [idOf(arrow ?? nodeCaption(node)), idOf(nodeCaption(node))];
}

/**
 * The tab, or the heading of a closed section, that would show a hidden field. The outermost comes first.
 * @param {Element} field
 */
export function revealerFor(field) {
  const controlsOf = (/** @type {Element} */ box) => [
    ...(is(box, "details:not([open])") ? box.querySelectorAll(":scope > summary") : []),
    ...(isVisible(box) ? [] : tabsAndTogglesOf(box)),
  ];
  return lineage(field).slice(1).flatMap(controlsOf).find(isVisible);
}

/** @param {Element} box */
function tabsAndTogglesOf(box) {
  const opens = ":is([role=tab], [aria-expanded=false]:not([aria-haspopup], [role=combobox]))";
  const scope = /** @type {Document} */ (box.getRootNode());
  const id = box.getAttribute("id");
  const tied = id ? scope.querySelectorAll(`${opens}[aria-controls~="${CSS.escape(id)}"]`) : [];
  return [...tied, ...referredBy(box, "aria-labelledby").filter((each) => is(each, "[role=tab]"))];
}

/** @param {number} id */
export function revealerOf(id) {
  const revealer = elementOf(id) && revealerFor(known(elementOf(id)));
  return revealer ? idOf(revealer) : 0;
}
