// Form fields: which one an element stands for, what kind it is, and its state.

import { compositeKind, revealerFor, takesSeveral } from "./composites.js";
import { BUTTON_INPUTS } from "./constants.js";
import { dom, is, isTag, known, referredBy, tagOf } from "./dom.js";
import { labelElements } from "./labels.js";
import { keyed } from "./listeners.js";
import { elementOf, idOf } from "./numbers.js";
import { tiedTo } from "./popups.js";
import { segmentsOf, segmentsValue } from "./segments.js";
import { CONTROLS, FIELDS } from "./selectors.js";
import { boxOfInput, surfaceBoxAround, surfaceOf } from "./surfaces.js";
import { textOf } from "./text.js";
import { closest, lineage, queryAll, within } from "./tree.js";
import { isDisabled, isSecret, statesOf, valueOf } from "./values.js";
import { isVisible } from "./visibility.js";
/** @import { Maybe } from "./dom.js" */

const PICKED = new Set(["date", "time", "month", "week", "datetime-local", "range", "color"]);

/**
 * @param {Element} element
 * @returns {string}
 */
export function kindOf(element) {
  const surface = surfaceOf(element);
  if (surface) return surface.kind;
  if (isTag(element, "select")) return "select";
  if (isTag(element, "textarea")) return "text";
  if (isTag(element, "input")) {
    if (PICKED.has(element.type)) return "picked";
    if (BUTTON_INPUTS.includes(element.type) || /image|hidden/.test(element.type)) return "other";
    return { checkbox: "toggle", radio: "radio", file: "file" }[element.type] ?? "text";
  }
  if (dom(element).isContentEditable) return "editor";
  if (is(element, "canvas, [role=application]")) return "keys";
  /** @type {Record<string, string>} */
  const kinds = {
    checkbox: "toggle",
    switch: "toggle",
    radio: "radio",
    combobox: "listbox",
    listbox: "listbox",
    slider: "slider",
    spinbutton: "slider",
  };
  if (segmentsOf(element)) return "segments";
  if (is(element, "[role=radiogroup], fieldset:has([type=radio])")) return "radios";
  return kinds[element.getAttribute("role") ?? ""] ?? compositeKind(element);
}

/** @param {Element} element */
export const listsOf = (element) => [element, ...tiedTo(element)];

/**
 * The field that an element stands for: itself, its label's control, its editor, or the only field inside it.
 * @param {Element} element
 * @returns {Element}
 */
export function fieldFor(element) {
  const editor = is(element, "input, textarea") ? boxOfInput(element) : (surfaceBoxAround(element) ?? element);
  if (surfaceOf(editor) || isTag(element, "canvas")) return editor;
  if (dom(element).isContentEditable) return closest(element, "[contenteditable]") ?? document.body;
  if (isTag(element, "option")) return element.closest("select") ?? element;
  if (isTag(element, "legend")) return known(element.parentElement);
  const isNative = (/** @type {Element} */ each) =>
    is(each, "input, textarea, select, [contenteditable]") || surfaceOf(each);
  if (is(element, "input[aria-hidden=true]") && segmentsOf(closest(element, "[role=group]")))
    return known(closest(element, "[role=group]"));
  const carriers = "textarea, input:is(:not([type]), [type=hidden], [type=text])";
  if (is(element, carriers) && !element.checkVisibility() && !revealerFor(element))
    return standInFor(element) ?? element;
  if (isNative(element) || /radio|toggle|segments|transfer|menu/.test(kindOf(element))) return element;
  const label = /** @type {HTMLLabelElement | undefined} */ (closest(element, "label"));
  const control = label && (label.control ?? referredBy(label, "for").find((each) => is(each, FIELDS)));
  if (control && control !== element) return fieldFor(control);
  // A list's search box is no field of the form.
  const isInList = (/** @type {Element} */ each) => tiedTo(element).some((list) => within(each, list));
  const inner = fieldsIn(element, FIELDS).filter((each) => !isInList(each));
  const native = inner.filter(isNative);
  if (native.length === 1) return native[0];
  if (kindOf(element) !== "other" || closest(element, CONTROLS)) return element;
  return (inner.length ? inner.length === 1 && inner[0] : fieldAfter(element)) || element;
}

/**
 * Those that a person can use. A code editor counts as one, whatever it holds.
 * @param {Element} element
 * @param {string} selector
 */
function fieldsIn(element, selector) {
  const fields = new Set(queryAll(element, selector).map((each) => surfaceBoxAround(each) ?? each));
  return [...fields].filter((each) => dom(each).type === "file" || isVisible(each));
}

/**
 * A widget hides the field that carries its value, and follows it, or else is the only one near it.
 * @param {Element} hidden
 */
function standInFor(hidden) {
  const isForOther = (/** @type {HTMLLabelElement} */ label) => label.htmlFor && label.htmlFor !== hidden.id;
  const around = lineage(hidden, 4)
    .slice(1)
    .filter((each) => !is(each, "form, body, html") && ![...each.querySelectorAll("label")].some(isForOther));
  const editors = "iframe, textarea, [contenteditable=true], [role=textbox]";
  const next = hidden.nextElementSibling;
  if (is(hidden, "[type=text]")) {
    // It may just as well be a field whose turn has not come.
    const inner = next ? fieldsIn(next, FIELDS) : [];
    return inner.length === 1 && isUnlabelled(inner[0]) ? inner[0] : null;
  }
  const choices = [next ? fieldsIn(next, editors) : [], ...around.map((each) => fieldsIn(each, `iframe, ${FIELDS}`))];
  const fields = choices.map((each) => each.filter(isVisible)).find((each) => each.length);
  const isOpener = (/** @type {Element} */ each) => isVisible(each) && kindOf(each) === "opener";
  const widgets = fields ?? around.map((each) => queryAll(each, CONTROLS).filter(isOpener)).find((each) => each.length);
  return widgets?.length === 1 ? widgets[0] : null;
}

/** @param {Element} field */
const isUnlabelled = (field) => !labelElements(field).length && !is(field, "[aria-label], [aria-labelledby]");

/**
 * The field with no label of its own that follows a text at once, as in `<td>Name<td><input>`.
 * @param {Element} element
 */
function fieldAfter(element) {
  const caption = lineage(element, 4).findLast(
    (each) => textOf(each) === textOf(element) && !each.querySelector(FIELDS),
  );
  let next = caption?.nextElementSibling;
  if (isTag(next, "br")) next = next.nextElementSibling;
  const buttons = next ? [next, ...next.querySelectorAll(CONTROLS)].filter((each) => is(each, CONTROLS)) : [];
  if (isTag(caption, "label") && buttons.length === 1 && is(buttons[0], "[aria-haspopup]")) return buttons[0];
  // A label that points nowhere still means the box after it, whose text is then a placeholder.
  const fields =
    next && (!/\p{L}/u.test(textOf(next)) || (isTag(caption, "label") && caption.htmlFor))
      ? [next, ...next.querySelectorAll(FIELDS)].filter((each) => is(each, FIELDS) && isVisible(each))
      : [];
  return fields.length === 1 && isUnlabelled(fields[0]) && fields[0];
}

/** @type {Map<Maybe<string>, string>} */
const decimalMarks = new Map();

/** @param {Maybe<string>} lang */
const decimalMark = (lang) =>
  decimalMarks.getOrInsertComputed(lang, () =>
    lang && /^[a-z]{2,3}(-[a-z]{2})?$/i.test(lang) && (1.5).toLocaleString(lang).includes(",") ? "," : ".",
  );

/** @param {number} id */
export function fieldState(id) {
  const given = elementOf(id);
  const element = given && fieldFor(given);
  if (!element) return null;
  const states = statesOf(element);
  const attribute = (/** @type {string} */ name) =>
    element.getAttribute(name) ?? element.getAttribute(`aria-value${name}`) ?? "";
  return {
    id: idOf(element),
    kind: kindOf(element),
    type: isTag(element, "input") ? element.type : tagOf(element),
    value: valueOf(element) ?? segmentsValue(element) ?? "",
    length: [...String(dom(element).value ?? valueOf(element) ?? "")].length,
    decimalMark: decimalMark(closest(element, "[lang]")?.getAttribute("lang")),
    secret: isSecret(element),
    checked: states.includes("checked"),
    mixed: states.includes("mixed"),
    expanded: states.includes("expanded"),
    readonly: states.includes("readonly") || is(element, "[role=combobox][inputmode=none]"),
    disabled: isDisabled(element),
    multiple:
      dom(element).multiple === true ||
      (kindOf(element) === "radios" && takesSeveral(element)) ||
      listsOf(element).some((each) => is(each, "[aria-multiselectable=true]")),
    keyed: keyed.has(element),
    chooses: is(
      element,
      "[role=combobox], [aria-autocomplete], [aria-haspopup]:not([aria-haspopup=dialog i]), [role=menu][aria-controls]",
    ),
    complaint: dom(element).validity?.valid === false ? dom(element).validationMessage : "",
    now: attribute("now"),
    min: attribute("min"),
    max: attribute("max"),
    step: attribute("step"),
    maxlength: attribute("maxlength"),
  };
}

/** @param {...(HTMLInputElement | null)} inputs */
export const takeFolders = (...inputs) => inputs.map((input) => Number(input?.webkitdirectory === true));

/** @param {...(HTMLInputElement | null)} inputs */
export const fileCounts = (...inputs) => inputs.map((input) => input?.files?.length ?? 0);

/**
 * The submit buttons of a field's form that differ. The first wins if it alone is declared as one.
 * @param {number} id
 */
export function submitters(id) {
  const form = dom(elementOf(id))?.form ?? /** @type {HTMLFormElement | undefined} */ (closest(elementOf(id), "form"));
  const controls = /** @type {HTMLButtonElement[]} */ ([...(dom(form)?.elements ?? [])]);
  const all = controls.filter((each) => each.type === "submit" && isVisible(each));
  const isDefault = all.every((each, at) => each.hasAttribute("type") === (at === 0));
  const meaning = (/** @type {HTMLButtonElement} */ each) =>
    [textOf(each), each.name, each.value, each.formAction].join();
  return [...Map.groupBy(isDefault ? all.slice(0, 1) : all, meaning).values()].map(([first]) => idOf(first));
}
