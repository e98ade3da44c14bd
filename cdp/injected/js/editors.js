// Reading fields and editors whole, and selecting in them.

import { dom, is, isTag, known } from "./dom.js";
import { focusOn } from "./editing.js";
import { fieldFor } from "./fields.js";
import { formatsOf } from "./formats.js";
import { CodeModel, copyFrom, screenOf } from "./model.js";
import { elementOf, idOf } from "./numbers.js";
import { FlatText, spansOf } from "./phrases.js";
import { drawnPart, isDrawnWhole, surfaceBoxAround, surfaceOf } from "./surfaces.js";
import { drawn, tick } from "./tasks.js";
import { closest, elementAt, focused, lineage, parentOf, within } from "./tree.js";
import { isSecret, valueOf } from "./values.js";
/** @import { Span } from "./phrases.js" */
/** @import { Surface } from "./surfaces.js" */

/**
 * Text in which a span can be selected.
 * @typedef {object} Selectable
 * @property {string} text
 * @property {boolean} isProse
 * @property {(span: Span) => Promise<boolean> | boolean} select
 * @property {(span: Span) => Element | undefined} [editorAt] The code editor that draws a span.
 */

const POPUPS = "[role=menu], [role=listbox], [aria-haspopup][aria-expanded=true], [role=combobox][aria-expanded=true]";

/**
 * Lend the focus to an editor, and then put back the focus, the page's selection and what has scrolled.
 * Null if it cannot have the focus, or a list that is open would close.
 * @param {Surface} surface
 * @param {() => string | null} read
 */
async function withFocus({ box, input, sheet }, read) {
  const holder = /** @type {HTMLElement | null} */ (focused());
  if (!within(holder, box) && closest(holder, POPUPS)) return null;
  const selection = known(getSelection());
  const range = selection.rangeCount && !is(holder, "input, textarea") ? selection.getRangeAt(0).cloneRange() : null;
  const scrolled = lineage(sheet).map((each) => ({ each, left: each.scrollLeft, top: each.scrollTop }));
  input.focus({ preventScroll: true });
  if (focused() !== input) return null;
  if (holder !== input) await tick();
  try {
    return read();
  } finally {
    if (holder !== input) {
      input.blur();
      if (!within(range?.startContainer, box)) selection.removeAllRanges();
      if (range && !within(range.startContainer, box)) selection.addRange(range);
      holder?.focus({ preventScroll: true });
    }
    await drawn(); // Editors scroll to their caret with the next frame.
    for (const { each, left, top } of scrolled) each.scrollTo({ left, top, behavior: "instant" });
  }
}

/**
 * The text of a field of any kind. See WholeText in ../calls/editors.py.
 * @param {number} id
 */
export async function wholeText(id) {
  const field = elementOf(id);
  const surface = field && surfaceOf(field);
  if (!surface) return field && { text: valueOf(field) ?? "" };
  const part = drawnPart(surface);
  if (surface.kind === "terminal") {
    const screen = part || (await withFocus(surface, () => screenOf(surface)));
    return { text: screen ?? "", extent: screen ? "screen" : "nothing" };
  }
  const text = isDrawnWhole(surface) ? part : await withFocus(surface, () => new CodeModel(surface).read());
  return { text: text ?? part, extent: text === null ? "drawn" : "all" };
}

/**
 * In a code editor that has the focus, select all or put the caret at the end. False if it takes no such keys from us.
 * @param {number} id
 * @param {"all" | "end"} part
 */
export function selectCode(id, part) {
  const field = elementOf(id);
  const surface = field && surfaceOf(field);
  if (!surface) return null;
  const model = new CodeModel(surface);
  return part === "all" ? model.selectAll() : model.selectEnd();
}

/** @param {Node} node */
const hostOf = (node) => lineage(node).findLast((each) => dom(each).isContentEditable);

/**
 * @param {Element} element
 * @returns {Selectable}
 */
function selectableNodes(element, isProse = true) {
  const flat = new FlatText(element);
  const select = async (/** @type {Span} */ span) => {
    const host = hostOf(flat.range(span).startContainer);
    if (host && !(await focusOn(idOf(host)))) return false;
    const now = new FlatText(element); // An editor may draw itself anew as it gets the focus.
    if (now.text !== flat.text) return false;
    const range = now.range(span);
    if (!host) /** @type {HTMLElement | null} */ (focused())?.blur();
    known(getSelection()).setBaseAndExtent(
      range.startContainer,
      range.startOffset,
      range.endContainer,
      range.endOffset,
    );
    parentOf(range.startContainer)?.scrollIntoView({ block: "nearest", behavior: "instant" });
    const wanted = String(range);
    await drawn(); // Editors learn of it from an event, and may put their own selection back.
    return known(getSelection()).rangeCount > 0 && (!host || selectedRange()?.toString() === wanted);
  };
  return { text: flat.text, isProse, select, editorAt: (span) => surfaceBoxAround(flat.range(span).startContainer) };
}

/**
 * Null for an editor that does not give its text.
 * @param {Element} element
 * @param {number} ms
 * @returns {Promise<Selectable | null>}
 */
async function selectable(element, ms) {
  if (isTag(element, "input") || isTag(element, "textarea")) {
    const select = async (/** @type {Span} */ span) => {
      if (element.selectionStart === null || !(await focusOn(idOf(element))) || element.value !== text) return false;
      element.setSelectionRange(...span);
      return true;
    };
    const text = element.value;
    return isSecret(element) ? null : { text, isProse: true, select };
  }
  const surface = surfaceOf(element);
  if (!surface) return selectableNodes(element);
  if (surface.kind === "terminal" || !(await focusOn(idOf(element)))) return null;
  const model = new CodeModel(surface, ms);
  if (isDrawnWhole(surface) && !model.press("start")) return selectableNodes(element, false);
  const text = model.read();
  return text === null ? null : { text, isProse: false, select: ([from, to]) => model.select(text, from, to) };
}

/**
 * Select a phrase if it occurs once in the field that an element stands for, or else in the element.
 * @param {number} id
 * @param {string} phrase
 * @param {number} ms How long a code editor's caret may be steered there.
 * @returns {Promise<object | null>} See Phrase in ../calls/editors.py.
 */
export async function selectPhrase(id, phrase, ms) {
  const element = elementOf(id);
  if (!element) return null;
  let isReadable = false;
  for (const scope of new Set([id ? fieldFor(element) : element, element])) {
    const content = await selectable(scope, ms);
    if (!content) break;
    isReadable = true;
    const { text } = content;
    const spans = spansOf(text, phrase, content.isProse);
    const lines = spans.slice(0, 8).map(([from]) => text.slice(0, from).split("\n").length);
    if (spans.length > 1) return { id: idOf(scope), isReadable, count: spans.length, lines };
    if (!spans.length) continue;
    const editor = content.editorAt?.(spans[0]); // It keeps a selection of its own.
    if (editor && !within(scope, editor)) return selectPhrase(idOf(editor), phrase, ms);
    const [[from, to]] = spans;
    const [head, found, tail] = [text.slice(0, from), text.slice(from, to), text.slice(to)];
    return {
      id: idOf(scope),
      isReadable,
      count: 1,
      lines,
      head,
      found,
      tail,
      isSelected: await content.select([from, to]),
    };
  }
  return { id, isReadable };
}

/** Also one inside a shadow root. */
function selectedRange() {
  const shadowRoots = lineage(focused()).flatMap((each) =>
    each.parentNode instanceof ShadowRoot ? each.parentNode : [],
  );
  const [found] = getSelection()?.getComposedRanges({ shadowRoots }) ?? [];
  if (!found) return null;
  const range = new Range();
  range.setStart(found.startContainer, found.startOffset);
  range.setEnd(found.endContainer, found.endOffset);
  return range;
}

/**
 * The formats that all of a range's text has.
 * @param {Range} range
 */
function sharedFormats(range) {
  const host = /** @type {Element | undefined} */ (hostOf(range.commonAncestorContainer));
  if (!host) return [];
  const isSelected = (/** @type {Text} */ node) => {
    const [from, to] = [
      node === range.startContainer ? range.startOffset : 0,
      node === range.endContainer ? range.endOffset : node.length,
    ];
    return range.intersectsNode(node) && /\S/.test(node.data.slice(from, to));
  };
  const nodes = new FlatText(host).pieces.map(({ node }) => node).filter(isSelected);
  const [first = [], ...rest] = nodes.map((node) => formatsOf(known(parentOf(node)), host));
  return first.filter((format) => rest.every((formats) => formats.includes(format)));
}

/**
 * What is selected in the document. A code editor cannot tell a selected line from none, so it is only asked `inCode`.
 * @param {boolean} inCode
 */
export function selectedText(inCode) {
  const holder = focused();
  const box = surfaceBoxAround(holder);
  if (box) return { text: (inCode && copyFrom(known(surfaceOf(box)).input)) || "" };
  if (isTag(holder, "input") || isTag(holder, "textarea"))
    return { text: isSecret(holder) ? "" : holder.value.slice(holder.selectionStart ?? 0, holder.selectionEnd ?? 0) };
  const [text, range] = [String(getSelection() ?? ""), selectedRange()];
  return { text, formats: text && range ? sharedFormats(range) : [] };
}

/**
 * A point on the first word of a phrase that an editor draws, from the editor's corner, and how often it is drawn.
 * @param {number} id
 * @param {string} phrase
 */
export function phrasePoint(id, phrase) {
  const editor = elementOf(id);
  if (!editor) return null;
  const flat = new FlatText(surfaceOf(editor)?.sheet ?? editor);
  const spans = spansOf(flat.text, phrase, true);
  if (spans.length !== 1) return { count: spans.length };
  const range = flat.range([spans[0][0], spans[0][0] + 1]);
  const middle = () => {
    const { left, top, width, height } = range.getBoundingClientRect();
    return [left + width / 4, top + height / 2];
  };
  if (!within(elementAt(middle()[0], middle()[1]), editor))
    parentOf(range.startContainer)?.scrollIntoView({ block: "center", behavior: "instant" });
  const [[x, y], { left, top }] = [middle(), editor.getBoundingClientRect()];
  return { count: 1, offset: { x: x - left, y: y - top } };
}

/**
 * Put text in place of a textarea's selection, with no event. The browser would lay the field out anew for each line.
 * @param {number} id
 * @param {string} text
 */
export function preload(id, text) {
  const field = /** @type {HTMLTextAreaElement | null} */ (elementOf(id));
  field?.setRangeText(text, field.selectionStart, field.selectionEnd, "end");
  return field && true;
}
