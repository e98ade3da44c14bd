// Candidates for one step of a target. targets/resolver.py ranks them.

import { isInViewport } from "./boxes.js";
import { APART } from "./constants.js";
import { dom, hasFewer, is, isElement, isFrame, isTag, isText, known, rootElement, tagOf } from "./dom.js";
import { fieldFor, kindOf } from "./fields.js";
import { generatedTexts, generatorsIn } from "./generated.js";
import { hintOf, hintsOf, labelElements, labelsOf } from "./labels.js";
import { looksClickable } from "./listeners.js";
import { topDialog } from "./modal.js";
import { adjoining, buttonNames, rowAround, rowParts, rowTexts, runsOn } from "./neighbours.js";
import { elementOf, idOf } from "./numbers.js";
import { secretFields } from "./secrets.js";
import { CONTROLS, FIELDS, INLINE, LABELLED, UNDRAWN } from "./selectors.js";
import { boxOfInput, isSurfaceBox, surfaceBoxAround, surfaceOf } from "./surfaces.js";
import { folded, isWordy, textOf, tidy } from "./text.js";
import { childrenOf, closest, focused, lineage, parentOf, queryAll, shadowRootsIn, within } from "./tree.js";
import { isDisabled } from "./values.js";
import { isHiddenToggle, isVisible } from "./visibility.js";

/**
 * @typedef {object} Step
 * @property {"text" | "label" | "hint" | "css" | "xpath" | "role" | "dialog"
 *   | "focus" | "frames" | "self" | "secrets" | "row"} kind
 * @property {string} value
 * @property {string} selector For the elements that may have a role.
 * @property {boolean} names Whether to give the names of buttons.
 */

const GAPS = new RegExp(`[\\s${APART}]+`, "g");

/** @param {string} text */
const tidyApart = (text) => text.replace(GAPS, (gap) => (/\s/.test(gap) ? " " : APART)).trim();

/**
 * Where pieces are drawn apart, a reply may have shown a space.
 * @param {string} text
 * @param {string} needle
 */
const holds = (text, needle) =>
  folded(text).includes(needle) || (text.includes(APART) && folded(text.replaceAll(APART, " ")).includes(needle));

/**
 * The innermost elements whose text holds `needle`, and those whose labels do, with those texts.
 * @param {Element} scope
 * @param {string} needle
 * @param {boolean} labelsOnly
 */
function byText(scope, needle, labelsOnly) {
  /** @type {Map<Element, string[]>} */
  const found = new Map();
  const has = (/** @type {string} */ text) => holds(text, needle);
  const add = (/** @type {Element} */ element, /** @type {string[]} */ texts) =>
    found.set(element, [...(found.get(element) ?? []), ...texts]);
  const longest = needle.length + 400;
  const shorten = (/** @type {string} */ text) =>
    text.length > longest ? `${text.slice(0, longest / 2)} … ${text.slice(-longest / 2)}` : text;
  // textContent rules out most of a large page at once, but it knows nothing of labels, CSS or shadow roots.
  const words = needle.split(" ");
  const roots = shadowRootsIn(scope);
  const labelled = [scope, ...scope.querySelectorAll(LABELLED)].filter((each) =>
    labelsOf(each).some((text) => words.some((word) => folded(text).includes(word))),
  );
  const isWanted = (/** @type {string} */ text) =>
    text && words.some((word) => word && (folded(text).includes(word) || word.includes(folded(text.trim()))));
  const generators = new Set(
    labelsOnly ? [] : generatorsIn(scope, roots).filter((each) => generatedTexts(each).some(isWanted)),
  );
  const special = new Set(
    [...labelled, ...generators, ...roots.map((root) => root.host)].flatMap((each) => lineage(each)),
  );
  /**
   * @param {Element} element
   * @returns {string | null} Its text, or null once something inside it has matched.
   */
  const visit = (element) => {
    const tag = tagOf(element);
    if (UNDRAWN.has(tag)) return "";
    const spaced = (/** @type {string} */ text) =>
      !INLINE.has(tag) ? ` ${text} ` : runsOn(element) ? text : APART + text + APART;
    if (!special.has(element) && element.getRootNode() === document) {
      const all = dom(element).textContent,
        lower = folded(all);
      if (!words.every((word) => lower.includes(word))) return spaced(shorten(all));
    }
    const labels = labelsOf(element);
    if (labels.some(has)) add(element, labels);
    if (tag === "select" || tag === "textarea") return "";
    let text = tag === "img" ? ` ${dom(element).alt} ` : "",
      own = "",
      prose = "", // Without the controls in it: a row is named by that.
      taken = false;
    for (const child of childrenOf(element)) {
      const piece = isText(child) ? child.data : isElement(child) ? visit(child) : "";
      if (piece === null) taken = true;
      else text += piece;
      if (piece) prose += is(child, CONTROLS) ? " " : piece;
      if (piece !== "") own += isElement(child) ? APART : piece;
    }
    let mine = tidyApart(taken ? own : text);
    if (generators.has(element) && !has(mine)) {
      const [before, after] = generatedTexts(element);
      [text, own] = [text, own].map((inner) => [before, inner, after].join(APART));
      mine = tidyApart(taken ? own : text);
    }
    if (!labelsOnly && mine && has(mine) && (needle || own.replace(GAPS, ""))) {
      if (needle && !taken && prose !== text && !is(element, CONTROLS) && has(tidyApart(prose)))
        add(element, [tidyApart(prose).slice(0, 5000)]);
      add(element, [mine.length > 5000 ? `${mine.slice(0, 5000)}…` : mine]);
      if (needle) return null;
    }
    return taken ? null : spaced(shorten(text));
  };
  visit(scope);
  /** @type {Map<Element, string[]>} */
  const promoted = new Map();
  for (const [element, texts] of found) {
    const control = controlFor(element, scope);
    const whole = control === element ? "" : tidy(dom(control).innerText || textOf(control));
    if (whole) texts.push(whole);
    if (control !== element && isPartOfWord(element)) texts.splice(0, texts.length, whole);
    promoted.set(control, [...(promoted.get(control) ?? []), ...texts]);
  }
  // A header that is labelled with its own text is one match, and not two.
  for (const element of promoted.keys()) {
    const isTwin = (/** @type {Element} */ each) => promoted.has(each) && textOf(each) === textOf(element);
    if (!is(element, CONTROLS) && textOf(element) && lineage(element, 5).slice(1).some(isTwin))
      promoted.delete(element);
  }
  // So is a component that hands its label on to the control in it.
  for (const [element, texts] of promoted) {
    const host = is(element, CONTROLS) && /** @type {Partial<ShadowRoot>} */ (element.getRootNode()).host;
    if (host && promoted.get(host)?.some((text) => texts.includes(text))) promoted.delete(host);
  }
  return promoted;
}

/** @param {Element} element */
const isPartOfWord = (element) => isWordy(adjoining(element, "previousSibling") + adjoining(element, "nextSibling"));

/**
 * The control that a piece of text belongs to, if it belongs to one.
 * @param {Element} element
 * @param {Element} scope
 * @returns {Element}
 */
function controlFor(element, scope) {
  if (isTag(element, "slot")) return controlFor(known(parentOf(element)), scope);
  const editor = !is(element, CONTROLS) || boxOfInput(element) !== element ? surfaceBoxAround(element) : undefined;
  if (editor && !within(closest(parentOf(element), CONTROLS), editor)) return editor;
  const around =
    (isHiddenToggle(element) && labelElements(element).find(isVisible)) || closest(element, `${CONTROLS}, label`);
  const control = isTag(around, "label") ? around.control : around;
  if (isTag(around, "label") && control && !control.checkVisibility() && dom(control).type !== "file") return around;
  return control && (within(around, scope) || around === element) ? control : element;
}

/**
 * Nameless things whose classes, ids and files hold every word of `needle`, each with those.
 * @param {Element} scope
 * @param {string} needle
 * @returns {[Element, string[]][]}
 */
function byHint(scope, needle) {
  const words = needle.split(" ");
  const nameless = queryAll(scope, "*").filter(
    (each) => !isWordy(/** @type {Partial<Text> | null} */ (dom(each).firstChild)?.data ?? "") && hasFewer(each, 6),
  );
  const hinted = nameless.filter((each) => {
    if (isWordy(dom(each).textContent) || !(looksClickable(each) || Number(dom(each).tabIndex) >= 0)) return false;
    const hint = hintsOf(each).join(" ").toLowerCase().split(" ");
    return words.every((word) => hint.includes(word));
  });
  const around = new Set(hinted.flatMap((each) => lineage(each, 6).slice(1)));
  const innermost = hinted.filter((each) => !around.has(each));
  return innermost.map((each) => [controlFor(each, scope), [hintOf(each), ...hintsOf(each)]]);
}

/**
 * In a drawer that waits outside the viewport, where no scrolling leads.
 * @param {Element} element
 */
const isParked = (element) =>
  !isInViewport(element) &&
  lineage(element).some((each) => getComputedStyle(each).position === "fixed" && !isInViewport(each));

/**
 * @param {Element} scope
 * @param {string} path
 */
function byXPath(scope, path) {
  const relative = scope !== rootElement() && path.startsWith("/") ? `.${path}` : path;
  const result = document.evaluate(relative, scope, null, XPathResult.ORDERED_NODE_SNAPSHOT_TYPE);
  const nodes = Array.from({ length: result.snapshotLength }, (_, index) => known(result.snapshotItem(index)));
  return nodes
    .map((node) =>
      isElement(node) ? node : (/** @type {Partial<Attr>} */ (node).ownerElement ?? dom(node).parentElement),
    )
    .filter(Boolean);
}

/**
 * @param {Element} scope
 * @param {Step} step
 * @returns {Iterable<[Element, string[]]>}
 */
function search(scope, { kind, value, selector }) {
  if (kind === "text" || kind === "label") return byText(scope, folded(value), kind === "label");
  if (kind === "hint") return byHint(scope, value.toLowerCase());
  const named = (/** @type {Element} */ each) =>
    [textOf(each), ...labelsOf(each)].some((text) => folded(text).includes(folded(value)));
  const elements = {
    css: () => queryAll(scope === rootElement() ? document : scope, value),
    xpath: () => byXPath(scope, value),
    role: () => queryAll(scope, selector || CONTROLS).filter((each) => !value || named(each)),
    dialog: () => [topDialog().element].filter(Boolean),
    focus: () => [focused()].filter(Boolean).filter((each) => each !== document.body || dom(each).isContentEditable),
    frames: () => queryAll(scope, "iframe, frame, object").filter(isFrame),
    self: () => [scope],
    secrets: () => secretFields.legible().filter(isVisible),
    row: () => [rowAround(scope)].filter(Boolean),
  }[kind]();
  return (kind === "role" || kind === "focus" ? elements.map(boxOfInput) : elements).map((element) => [
    element,
    kind === "role" && !selector ? [textOf(element), ...labelsOf(element)] : [],
  ]);
}

/**
 * Of the field that a label, caption or wrapper stands for; 0 if there is none.
 * @param {Element} element
 */
function fieldNumber(element) {
  const field = hasFewer(element, 100) && fieldFor(element);
  if (!field) return 0;
  const isGroup = is(field, "fieldset, [role]") && /segments|radios|transfer/.test(kindOf(field));
  const isPicker = !within(element, field) && Boolean(closest(element, "label")) && kindOf(field) === "opener";
  return is(field, `${FIELDS}, [aria-haspopup=listbox]`) || isGroup || isPicker || surfaceOf(field) ? idOf(field) : 0;
}

/**
 * Rows for Match in ../records.py; a string if the selector is malformed.
 * @param {number[]} scopeIds
 * @param {Step} step
 */
export function match(scopeIds, step) {
  let found;
  try {
    found = new Map(
      scopeIds
        .map(elementOf)
        .filter(Boolean)
        .flatMap((scope) => (step.kind === "self" || step.kind === "row" ? [scope] : rowParts(scope)))
        .flatMap((scope) => [...search(scope, step)]),
    );
  } catch (error) {
    if (error instanceof DOMException || step.kind === "xpath")
      return /** @type {Error} */ (error).message.replace(/^Failed to execute.*?: /, "");
    throw error;
  }
  const dialog = found.size ? topDialog() : { element: null, blocking: false };
  return [...found].map(([element, texts]) => {
    const visible = isVisible(element) || (is(element, "input") && labelElements(element).some(isVisible));
    const behind = (dialog.blocking && !within(element, dialog.element)) || (found.size > 1 && isParked(element));
    const names = step.names ? buttonNames(element) : [];
    return [
      idOf(element),
      texts,
      visible,
      !isDisabled(element),
      behind,
      looksClickable(element),
      is(element, FIELDS) || isSurfaceBox(element),
      found.size < 50 ? fieldNumber(element) : 0,
      isFrame(element),
      names,
      names.length && scopeIds[0] ? rowTexts(element) : [],
      step.kind === "text" ? [adjoining(element, "previousSibling"), adjoining(element, "nextSibling")] : ["", ""],
    ];
  });
}
