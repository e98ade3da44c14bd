// What lies around a match of a target: the rest of its word, of its button, and of its row.

import { dom, is, known, precedes, rootElement, tagOf, twinsOf } from "./dom.js";
import { hasIconFont } from "./generated.js";
import { labelOf, labelsOf } from "./labels.js";
import { listens } from "./listeners.js";
import { elementOf, idOf } from "./numbers.js";
import { CONTROLS, FIELDS, GRIDS, INLINE, LABELLED, ROWS } from "./selectors.js";
import { drawnText, isWordy, textOf, textsOf, tidy } from "./text.js";
import { closest, lineage, parentOf, within } from "./tree.js";
/** @import { Maybe } from "./dom.js" */

const BUTTONS = `button, input:is([type=button], [type=submit], [type=reset], [type=image]), [role=button],
  [role^=menuitem], a:is([href="#"][onclick], [href^="javascript:"], [data-method], [data-turbo-method])`;
const FORMATTING = "b, em, font, i, mark, s, strong, u";

/**
 * Whether an element's text runs on into the text beside it, as a highlighted part of a word does.
 * @param {Element} element
 */
export function runsOn(element) {
  if (!INLINE.has(tagOf(element)) || is(element, CONTROLS)) return false;
  const { display, verticalAlign, marginLeft, marginRight, paddingLeft, paddingRight } = getComputedStyle(element);
  if (!/^(inline|contents)$/.test(display)) return false;
  if (
    verticalAlign !== "baseline" &&
    /^\d/.test(element.textContent) &&
    /\d$/.test(element.previousSibling?.textContent ?? "")
  )
    return false;
  if (is(element, FORMATTING)) return !isIcon(element);
  const isCount = /^\d+\+?$/.test(element.textContent) && /\p{L}$/u.test(element.previousSibling?.textContent ?? "");
  return !isCount && ![marginLeft, marginRight, paddingLeft, paddingRight].some((each) => parseFloat(each) > 0);
}

/**
 * What is drawn right against an element's text, up to the next space.
 * @param {Element} element
 * @param {"previousSibling" | "nextSibling"} side
 * @returns {string}
 */
export function adjoining(element, side) {
  if (!runsOn(element)) return "";
  let next = element[side];
  while (next && (next.nodeType === Node.COMMENT_NODE || !next.textContent)) next = next[side];
  if (!next) return element.parentElement ? adjoining(element.parentElement, side) : "";
  // Two plain spans are two things far more often than one word.
  if (next instanceof Element && (!runsOn(next) || ![element, next].some((each) => is(each, FORMATTING)))) return "";
  const text = next.textContent ?? "";
  return (side === "nextSibling" ? text.slice(0, 80).split(/\s/)[0] : text.slice(-80).split(/\s/).at(-1)) ?? "";
}

/**
 * A picture or a key cap, even if it is written as text.
 * @param {Element} element
 * @returns {boolean}
 */
const isIcon = (element) =>
  is(element, "svg, kbd, [aria-hidden=true], [class*=material-icons], [class*=material-symbols]") ||
  hasIconFont(getComputedStyle(element));

/**
 * The button or menu item that an element is, or the thing without a role whose one line of text it is part of.
 * @param {Element} element
 * @returns {Element | undefined}
 */
function buttonOf(element) {
  if (is(element, `${FIELDS}, [aria-haspopup=listbox]`)) return undefined;
  if (is(element, BUTTONS)) return element;
  if (closest(element, `${CONTROLS}, label, tr, [role=row]`)) return undefined;
  /** @type {Element[]} */
  const around = lineage(element, 4).filter((each) => each !== document.body && each !== rootElement());
  const line = around.find((each) => !INLINE.has(tagOf(each)));
  const pressed = around.find((each) => listens(each) || startsPointer(each));
  return pressed && (!line || within(pressed, line) || textOf(pressed) === textOf(line)) ? pressed : undefined;
}

/** @param {Element} element */
const startsPointer = (element) =>
  getComputedStyle(element).cursor === "pointer" && getComputedStyle(known(parentOf(element))).cursor !== "pointer";

/**
 * Each whole name that a button goes by; none for anything else.
 * @param {Element} element
 * @returns {string[]}
 */
export function buttonNames(element) {
  const button = buttonOf(element);
  if (!button) return [];
  const isShown = button.checkVisibility();
  /** @param {Element} each */
  const isUnseen = (each) =>
    isShown && getComputedStyle(each).display !== "contents" && each.getBoundingClientRect().width <= 1;
  /** @param {Element} each */
  const isExtra = (each) => each !== button && (isIcon(each) || isUnseen(each) || is(each, "[role=menu]"));
  /** @type {string[]} */
  const words = textsOf(button, 30, isExtra);
  const pictures = words.length ? [] : [...button.querySelectorAll(LABELLED)].map(labelOf);
  const drawn = button instanceof HTMLElement ? tidy(button.innerText) : "";
  const texts = [textOf(button), drawnText(button), drawn, words.join(" "), words.join(""), ...titlesOf(button)];
  // A picker's label goes on with its value, as in "Fruit, Apple".
  const captions = is(button, "[aria-haspopup=dialog i]") ? labelsOf(button).map((label) => label.split(", ")[0]) : [];
  return [...labelsOf(button), ...captions, ...texts, ...pictures].filter(Boolean);
}

/**
 * The pieces of the first line of a card or a menu item that has a description below it.
 * @param {Element} button
 * @returns {string[]}
 */
function titlesOf(button) {
  const parts = [...button.querySelectorAll("*")].slice(0, 30).filter((each) => textOf(each) && each.checkVisibility());
  const isBlock = (/** @type {Element} */ each) => getComputedStyle(each).display !== "inline";
  const isAlone = (/** @type {Element} */ each) =>
    isBlock(each) ||
    (!each.previousSibling?.textContent?.trim() && each.nextSibling instanceof Element && isBlock(each.nextSibling));
  const pieces = parts.filter(isAlone).map((each) => ({ text: textOf(each), box: each.getBoundingClientRect() }));
  const first = headOf(button)?.holder.getBoundingClientRect().top ?? Infinity;
  /** @param {DOMRect} upper @param {DOMRect} lower */
  const isAbove = (upper, lower) => upper.bottom <= lower.top + 1;
  return pieces
    .filter(({ box }) => box.bottom > first && pieces.some((other) => isAbove(box, other.box)))
    .filter(({ box }) => !pieces.some((other) => other.box.bottom > first && isAbove(other.box, box)))
    .map(({ text }) => text);
}

/**
 * The row, card or section that a piece of text heads: the nearest thing around it that repeats.
 * @param {Maybe<Element>} element
 */
export function rowAround(element) {
  const repeats = (/** @type {Element} */ each) =>
    each.childElementCount > 1 && !is(each, "td, th") && twinsOf(each).some((twin) => twin.childElementCount > 1);
  return lineage(element, 7).find((each) => is(each, `${ROWS}, section, fieldset`) || repeats(each));
}

/**
 * What the row around a button says, apart from its buttons.
 * @param {Element} button
 * @returns {string[]}
 */
export function rowTexts(button) {
  const row = rowAround(parentOf(button));
  return row && !is(row, "section, fieldset")
    ? textsOf(row, 30, (/** @type {Element} */ each) => each === button || is(each, BUTTONS))
    : [];
}

/**
 * The element that holds the first text in an item, and the way to it as tags and classes.
 * @param {Element} item
 * @returns {{ holder: Element, path: string } | undefined}
 */
function headOf(item) {
  const walker = document.createTreeWalker(item, NodeFilter.SHOW_TEXT);
  while (walker.nextNode() && !isWordy(walker.currentNode.nodeValue ?? ""));
  const holder = walker.currentNode === item ? null : walker.currentNode.parentElement;
  if (!holder) return undefined;
  /** @type {Element[]} */
  const line = lineage(holder);
  const steps = line.slice(0, line.indexOf(item) + 1).filter((each) => each === item || !is(each, "mark"));
  return { holder, path: steps.map((each) => `${tagOf(each)}.${dom(each).classList[0] ?? ""}`).join(" ") };
}

/**
 * Whether an element is one of several that are built alike, so that all it holds belongs together.
 * @param {Element} element
 */
function isItem(element) {
  /** @param {Element} each */
  const build = (each) => dom(each).classList[0] ?? [...dom(each).children].slice(0, 20).map(tagOf).join();
  return is(element, `${ROWS}, td, th`) || twinsOf(element).some((twin) => build(twin) === build(element));
}

/**
 * Whether a match belongs to an item that comes before or after the one that `text` heads, or is nested in it.
 * @param {Element} match
 * @param {Element} text
 * @param {Element} common Their nearest common ancestor.
 */
function strays(match, text, common) {
  /** @param {Element} element @returns {Element[]} From the element up to a child of `common`. */
  const below = (element) => lineage(element).slice(0, lineage(element).indexOf(common));
  /** @param {Element} item */
  const isHeadedByOther = (item) => !within(headOf(item)?.holder ?? match, match);
  const row = closest(text, ROWS);
  const isNested = (/** @type {Element} */ each) =>
    is(each, ROWS) && tagOf(each) === tagOf(row) && isHeadedByOther(each);
  if (row && below(match).some(isNested)) return true;
  const [own, other] = [below(text).at(-1), below(match).at(-1)];
  const path = own && headOf(own)?.path;
  if (!own || !other || !path || (isItem(common) && !is(own, "h1, h2, h3, h4, h5, h6, dt"))) return false;
  const follows = precedes(own, other);
  // The item that the match is in starts at the nearest look-alike of the text before it.
  let each = /** @type {Element | null} */ (other);
  for (; each && !(follows && each === own); each = each.previousElementSibling)
    if (headOf(each)?.path === path && isHeadedByOther(each)) return true;
  return false;
}

/**
 * For each match, the nearest of the texts that were its scope, and whether it strays from that text's item.
 * @param {number[]} textIds
 * @param {number[]} matchIds
 * @returns {[number, boolean][]}
 */
export function scopesOf(textIds, matchIds) {
  /** @type {Map<Element, Element[]>} */
  const holds = new Map();
  for (const text of textIds.map(elementOf).filter(Boolean))
    for (const each of lineage(text).flatMap(rowParts)) holds.getOrInsert(each, []).push(text);
  return matchIds.map(elementOf).map((match) => {
    const common = lineage(match).find((each) => holds.has(each));
    if (!common) return [0, false];
    const texts = holds.get(common)?.slice(0, 5) ?? [];
    const own = texts.find((text) => !within(text, common) || !strays(known(match), text, common));
    return [idOf(own ?? texts[0]), !own];
  });
}

/**
 * A grid draws a row with pinned columns in several parts. Anything else is its only part.
 * @param {Element} element
 */
export function rowParts(element) {
  const index = is(element, "[role=row]") && Number(element.getAttribute("aria-rowindex"));
  const grid = index && closest(element, GRIDS);
  const parts = grid ? [...grid.querySelectorAll(`[role=row][aria-rowindex="${index}"]`)] : [];
  return [element, ...parts.filter((each) => each !== element && closest(each, GRIDS) === grid)];
}
