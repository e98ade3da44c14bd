// The value and the states of a control.

import { BUTTON_INPUTS } from "./constants.js";
import { dom, is, isTag, known, tagOf } from "./dom.js";
import { secretFields } from "./secrets.js";
import { OPTIONS } from "./selectors.js";
import { drawnPart, inputOf, shownPart, surfaceOf } from "./surfaces.js";
import { tidy } from "./text.js";
import { childrenOf, closest } from "./tree.js";

const DRAWN_FIELDS = "[role=combobox], [role=textbox]"; // Their text is their value.
const STATE_ATTRIBUTE = /^(?:aria-)?(checked|selected|pressed|expanded|disabled|readonly|required|invalid|current)$/;

/** @param {Element} element */
export const isSecret = (element) => /^(input|textarea)$/.test(tagOf(element)) && secretFields.isConcealed(element);

/** @param {Element} element */
export const isDisabled = (element) =>
  Boolean(closest(element, ":is(button, input, select, textarea, option):disabled, [aria-disabled=true]"));

/**
 * An editor's text. `innerText` would put an empty line between paragraphs.
 * @param {Element} editor
 */
function linesOf(editor) {
  const children = childrenOf(editor);
  const blocks = children.every((each) => isTag(each, "p")) ? children : [editor];
  return blocks
    .map((each) => known(dom(each).innerText).replace(/\n+$/, ""))
    .join("\n")
    .replace(/\n+$/, "");
}

/**
 * The end of a terminal's screen, as much as fits on a line of an outline.
 * @param {string} screen
 */
const lastLines = (screen) => (screen.length > 200 ? `…${screen.slice(-198).toWellFormed()}` : screen);

/**
 * The value of a field; undefined for anything else. A password's is shown as dots.
 * @param {Element} element
 * @returns {string | undefined}
 */
export function valueOf(element) {
  if (/^(input|textarea)$/.test(tagOf(element)) || dom(element).isContentEditable) secretFields.note(element);
  if (isSecret(element)) return dom(element).value && "••••";
  if (isTag(element, "select")) return [...element.selectedOptions].map((o) => o.label).join(", ");
  if (isTag(element, "textarea")) return element.value;
  if (isTag(element, "input")) {
    if (element.type === "file") return [...known(element.files)].map((file) => file.name).join(", ");
    return BUTTON_INPUTS.includes(element.type) || /checkbox|radio|image/.test(element.type)
      ? undefined
      : element.value;
  }
  const surface = surfaceOf(element);
  if (surface) return surface.kind === "code" ? shownPart(surface) : lastLines(drawnPart(surface));
  if (dom(element).isContentEditable) return linesOf(element);
  if (isTag(element, "progress") || isTag(element, "meter")) return String(element.value);
  if (is(element, DRAWN_FIELDS) && !element.querySelector(`input, ${OPTIONS}`))
    return tidy(dom(element).innerText?.replaceAll("\u200b", "") ?? "");
  return element.getAttribute("aria-valuetext") ?? element.getAttribute("aria-valuenow") ?? undefined;
}

/**
 * A label has the states of its control.
 * @param {Element} given
 */
export function statesOf(given) {
  const element = (isTag(given, "label") && given.control) || inputOf(given);
  const states = dom(element).checked === true ? ["checked"] : [];
  for (const attribute of element.getAttributeNames()) {
    const name = STATE_ATTRIBUTE.exec(attribute)?.[1];
    if (!name || attribute === "checked" || states.includes(name)) continue;
    const value = attribute === name ? "true" : element.getAttribute(attribute);
    if (value === "mixed") states.push("mixed");
    else if (value && value !== "false") states.push(name);
    else if (name === "expanded") states.push("collapsed");
  }
  if (/^(ascending|descending|other)$/.test(element.ariaSort ?? "")) states.push(`sorted ${element.ariaSort}`);
  if (isTag(element, "summary"))
    states.push(/** @type {HTMLDetailsElement | null} */ (element.parentElement)?.open ? "expanded" : "collapsed");
  if (is(element, "[aria-level]:not([role=heading], h1, h2, h3, h4, h5, h6)"))
    states.push(`level ${parseInt(known(element.getAttribute("aria-level"))) || 1}`);
  if (dom(element).indeterminate === true) states.push("mixed");
  return states;
}
