// The focus, and the edits that no key or click can make.

import { forgetEdit, lastEdited, noteInput } from "./action.js";
import { isSuggestion } from "./changes.js";
import { dom, known } from "./dom.js";
import { elementOf, idOf } from "./numbers.js";
import { secretFields } from "./secrets.js";
import { inputOf } from "./surfaces.js";
import { tick } from "./tasks.js";
import { focused, queryAll, within } from "./tree.js";

/**
 * @param {number} id
 * @param {boolean} [selectAll]
 */
export async function focusOn(id, selectAll) {
  const element = elementOf(id);
  if (!element) return false;
  const input = inputOf(element);
  const hadFocus = focused() === input && document.hasFocus();
  dom(input).focus({ preventScroll: true });
  if (!hadFocus) await tick(); // The page may rewrite the value in answer, move the caret or pass the focus on.
  if (!within(focused(), element)) return false;
  if (selectAll) {
    dom(element).select?.();
    secretFields.forget(element);
  }
  return true;
}

/**
 * Login forms keep autofill away with fields that are readonly until they get the focus. True if it was one.
 * @param {number} id
 */
export async function unlock(id) {
  const element = /** @type {HTMLInputElement | null} */ (elementOf(id));
  if (!element) return null;
  const isLogin = dom(element.form ?? document).querySelector("input[type=password]");
  const mayUnlock = element.readOnly && (isLogin || /readonly/i.test(element.getAttribute("onfocus") ?? ""));
  return Boolean(mayUnlock) && (await focusOn(id)) && !element.readOnly;
}

/**
 * @param {number} id
 * @param {{ password: string, shownAs: string }} text
 */
export const typingSecret = (id, text) =>
  elementOf(id) && secretFields.startTyping(known(elementOf(id)), queryAll(document, "input").slice(0, 500), text);

/** @param {Element} element */
export function announce(element) {
  noteInput();
  element.dispatchEvent(new Event("input", { bubbles: true, composed: true }));
  element.dispatchEvent(new Event("change", { bubbles: true }));
}

/**
 * Set a date, time, range or color input, unless it would not keep the value.
 * @param {number} id
 * @param {string} value
 */
export function pick(id, value) {
  const element = /** @type {HTMLInputElement | null} */ (elementOf(id));
  if (!element) return null;
  const trial = /** @type {HTMLInputElement} */ (element.cloneNode());
  trial.value = value;
  const kept =
    element.type === "range" ? Number(trial.value) === Number(value) : Boolean(trial.value) === Boolean(value);
  if (!kept || trial.validity.rangeOverflow || trial.validity.rangeUnderflow) return false;
  if (element.type === "color" && trial.value === "#000000" && !/^(#0+|black)$/i.test(value)) return false;
  element.focus({ preventScroll: true });
  element.value = value;
  announce(element);
  return true;
}

/** @param {string} textContent */
const asParagraph = (textContent) =>
  Object.assign(document.createElement("p"), { textContent, style: "white-space: pre-wrap" }).outerHTML;

/**
 * Offer text to an editor as a paste. False if it leaves pasting to the browser.
 * @param {number} id
 * @param {string} text
 * @param {boolean} isRich Each line is then a paragraph.
 */
export async function paste(id, text, isRich) {
  await tick(); // Editors learn of a new selection from an event.
  const element = elementOf(id);
  if (!element) return null;
  const clipboardData = new DataTransfer();
  clipboardData.setData("text/plain", text);
  if (isRich) clipboardData.setData("text/html", text.split("\n").map(asParagraph).join(""));
  // A list of no files. Without one, Monaco asks to look for some on the real clipboard.
  else clipboardData.setData("text/uri-list", "#");
  noteInput();
  return !inputOf(element).dispatchEvent(
    new ClipboardEvent("paste", { clipboardData, bubbles: true, cancelable: true, composed: true }),
  );
}

/**
 * Leave the field that we typed into, unless that would close the list that `id` is in.
 * @param {number} id
 */
export function endEdit(id) {
  if (lastEdited && lastEdited === focused() && !isSuggestion(elementOf(id))) leave(idOf(lastEdited));
  forgetEdit();
}

/** @param {number} id */
export function leave(id) {
  noteInput();
  const field = elementOf(id);
  if (field) inputOf(field).blur();
}
