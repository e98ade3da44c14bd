// Code editors and terminals, told by their build. Most draw their text themselves and take keys through a hidden input.
// The box around both is the field.

import { scrolls } from "./boxes.js";
import { dom, is, isTag, known, rootOf } from "./dom.js";
import { perTask } from "./tasks.js";
import { lineage, parentOf } from "./tree.js";
/** @import { Maybe } from "./dom.js" */

/**
 * @typedef {object} Surface
 * @property {"code" | "terminal"} kind A terminal passes each key on, so none may be sent to read it.
 * @property {Element} box
 * @property {HTMLElement} input What takes the focus and the keys.
 * @property {Element} sheet What the text is drawn in.
 */

/** @typedef {{ drawn: Element, text: string }} Line */

const CODE_HOST = "[spellcheck=false]:is([contenteditable=true], [contenteditable=plaintext-only], [role=textbox])";
const FIXED_WIDTH = /mono|consol|courier|menlo/i;
const SHEET_DEPTH = 4;

/** @param {Element} element */
function isRoomy(element) {
  const { width, height } = element.getBoundingClientRect();
  return width >= 40 && height >= 12;
}

/**
 * One that can take the focus, and is too small to see or lies behind its neighbours.
 * @param {Element} input
 */
function isHiddenInput(input) {
  if (!(isTag(input, "textarea") || dom(input).editContext) || input.ariaHidden === "true") return false;
  if (!input.checkVisibility({ visibilityProperty: true })) return false;
  const { position, zIndex } = getComputedStyle(input);
  if (position === "static") return false;
  const parent = known(parentOf(input));
  return Number(zIndex) < 0 || !isRoomy(input) || (!isRoomy(parent) && getComputedStyle(parent).overflow !== "visible");
}

/**
 * The outermost part of a box that shows the cursor for text, or text laid out as code.
 * @param {Element} box
 * @param {Element} input
 */
function sheetIn(box, input) {
  const isSheet = (/** @type {Element} */ each) => {
    const { cursor, fontFamily, whiteSpace } = getComputedStyle(each);
    const isCode = whiteSpace.startsWith("pre") && FIXED_WIDTH.test(fontFamily) && !dom(input).readOnly;
    return (cursor === "text" || isCode) && !is(each, "input, textarea") && each !== input && isRoomy(each);
  };
  let level = [...dom(box).children];
  for (let depth = 0; depth < SHEET_DEPTH; depth++) {
    const sheet = level.find(isSheet);
    if (sheet) return getComputedStyle(box).cursor === "text" && hasProse(box, sheet) ? box : sheet;
    level = level.flatMap((each) => [...dom(each).children].slice(0, 12));
  }
  return undefined;
}

/**
 * Whether words flow beside the sheet. An editor's gutters, popups and measures are layers.
 * @param {Element} box
 * @param {Element} sheet
 */
function hasProse(box, sheet) {
  const line = lineage(sheet);
  return line
    .slice(0, line.indexOf(box))
    .flatMap((each) => [...dom(known(parentOf(each))).children].filter((other) => other !== each))
    .some(
      (each) =>
        each.checkVisibility() &&
        getComputedStyle(each).position === "static" &&
        /\p{L}/u.test(dom(each).innerText ?? ""),
    );
}

/**
 * @param {HTMLElement} input
 * @returns {Surface | null}
 */
function surfaceAround(input) {
  const box = isHiddenInput(input) && lineage(input, 5).slice(1).find(isRoomy);
  if (!box || is(box, "html, body") || box.querySelector("table, [role=grid]")) return null;
  const isTerminal = input.ariaMultiLine === "false" || /terminal/i.test(`${input.ariaLabel} ${input.className}`);
  if (isTerminal) return { kind: "terminal", box, input, sheet: box };
  const sheet = sheetIn(box, input);
  return sheet && !hasProse(box, sheet) ? { kind: "code", box, input, sheet } : null;
}

/** Those with a hidden input, by their boxes. */
export const surfacesIn = perTask((/** @type {Document | ShadowRoot} */ root) => {
  const inputs = /** @type {HTMLElement[]} */ ([...root.querySelectorAll("textarea, [role=textbox]")]);
  const found = inputs.map(surfaceAround).filter(Boolean);
  return new Map(found.map((each) => [each.box, each]));
});

/** @param {Element} element */
export const isSurfaceBox = (element) => surfacesIn(rootOf(element)).has(element);

/**
 * Of rich text or of code.
 * @param {Element} element
 */
export const isEditor = (element) => dom(element).contentEditable === "true" || isSurfaceBox(element);

/**
 * Whether the browser edits it, and it asks for none of the help that prose gets.
 * @param {Element} element
 */
const isCodeHost = (element) =>
  is(element, CODE_HOST) &&
  !is(element, "input, textarea") &&
  (is(element, "[autocapitalize=off][autocorrect=off]") || FIXED_WIDTH.test(getComputedStyle(element).fontFamily));

/**
 * The editor or terminal whose field this is.
 * @param {Element} element
 * @returns {Surface | undefined}
 */
export function surfaceOf(element) {
  const surface = surfacesIn(rootOf(element)).get(element);
  if (surface || !(dom(element).editContext || isCodeHost(element))) return surface;
  const input = /** @type {HTMLElement} */ (element);
  return surfaceAround(input) ? undefined : { kind: "code", box: element, input, sheet: element };
}

/**
 * The field of the editor or terminal that a node is a part of.
 * @param {Maybe<Node>} node
 */
export const surfaceBoxAround = (node) =>
  /** @type {Element | undefined} */ (lineage(node, 16).findLast((each) => each instanceof Element && surfaceOf(each)));

/**
 * What takes the focus and the keys of a field.
 * @param {Element} field
 */
export const inputOf = (field) => surfaceOf(field)?.input ?? /** @type {HTMLElement} */ (field);

/**
 * The field that a hidden input works for. Any other element stands for itself.
 * @param {Element} element
 */
export const boxOfInput = (element) =>
  (is(element, "textarea, [role=textbox]") && surfaceAround(/** @type {HTMLElement} */ (element))?.box) || element;

/**
 * Line numbers and marks, hidden from screen readers, beside the text of an editor.
 * @param {Element} element
 */
export const isGutter = (element) =>
  [element.previousElementSibling, element.nextElementSibling].some((each) => each && isCodeHost(each));

/**
 * The lines that are drawn, from top to bottom. Their order in the DOM is that in which they were scrolled to.
 * @param {Element} sheet
 * @returns {Line[]}
 */
function linesByPlace(sheet) {
  const { cursor } = getComputedStyle(sheet);
  const blockOf = perTask((/** @type {Element} */ parent) => {
    const isGutterText = cursor === "text" && getComputedStyle(parent).cursor === "default";
    if (isGutterText || is(parent, "textarea") || !parent.checkVisibility({ visibilityProperty: true })) return null;
    return lineage(parent).find((each) => !getComputedStyle(each).display.startsWith("inline"));
  });
  /** @type {Map<Element, string>} */
  const texts = new Map();
  const walker = document.createTreeWalker(sheet, NodeFilter.SHOW_TEXT);
  for (let node = walker.nextNode(), left = 5000; node && left; node = walker.nextNode(), left--) {
    const block = blockOf(known(node.parentElement));
    if (block) texts.set(block, (texts.get(block) ?? "") + known(node.nodeValue));
  }
  const rows = [...texts]
    .map(([block, text]) => ({ block, box: block.getBoundingClientRect(), text: text.replace(/[\u200b\u200c]/g, "") }))
    .filter(({ text }) => /\S/.test(text))
    .sort((a, b) => a.box.top - b.box.top);
  const height = Math.max(8, Math.min(...rows.map(({ box }) => box.height)));
  return rows.map(({ block, box, text }, at) => {
    const empty = at ? Math.round((box.top - rows[at - 1].box.bottom) / height) : 0;
    return {
      drawn: block,
      text: "\n".repeat(Math.min(Math.max(empty, 0), 50)) + text.replaceAll("\xa0", " ").trimEnd(),
    };
  });
}

/**
 * Whether the DOM has all of the text. What an editor leaves out or folds, it replaces with a part that is not editable.
 * @param {Surface} surface
 */
export const isDrawnWhole = ({ box, input }) =>
  box === input && !input.editContext && !box.querySelector("[contenteditable=false], div:empty");

/**
 * An empty block stands for the lines that are left out.
 * @param {Surface} surface
 * @returns {Line[]}
 */
function drawnLines({ box, input, sheet }) {
  if (box !== input) return linesByPlace(sheet);
  if (input.editContext) return [{ drawn: box, text: input.editContext.text }];
  if (!box.firstChild || ![...box.childNodes].every((each) => is(each, "div, pre")))
    return [{ drawn: box, text: input.innerText.replace(/\n$/, "") }];
  const typed = (/** @type {Node} */ node) =>
    [...node.childNodes].flatMap((each) => (is(each, "[aria-hidden=true]") ? [] : each.textContent)).join("");
  return [...box.children].map((drawn) => ({ drawn, text: drawn.firstChild ? typed(drawn) : "…" }));
}

/** @param {Line[]} lines */
const joinLines = (lines) => lines.map(({ text }) => text).join("\n");

/**
 * The part of its text that an editor or terminal has in the DOM.
 * @param {Surface} surface
 */
export const drawnPart = (surface) => joinLines(drawnLines(surface));

/**
 * The box in which an editor's text scrolls, natively or by script.
 * @param {Surface} surface
 */
export function viewportOf({ box, input }) {
  const parent = parentOf(box);
  return box === input && parent && scrolls(parent, getComputedStyle(parent)) ? parent : box;
}

/**
 * What an editor draws, from the first line in view. One that has all of its text in the DOM gives that.
 * @param {Surface} surface
 */
export function shownPart(surface) {
  const lines = drawnLines(surface);
  if (isDrawnWhole(surface)) return joinLines(lines);
  const { top } = viewportOf(surface).getBoundingClientRect();
  const first = lines.findIndex(({ drawn }) => drawn.getBoundingClientRect().bottom > top + 2);
  const hasMovedBar = [...surface.box.children].some((each) => each !== surface.input && each.scrollTop > 0);
  const isScrolled = first > 0 || hasMovedBar || surface.sheet.getBoundingClientRect().top < top - 2;
  return (isScrolled ? "…\n" : "") + joinLines(lines.slice(Math.max(first, 0)));
}
