// The signs of a login in one document. A sign-out control counts even inside a closed menu.

import { is } from "./dom.js";
import { labelOf } from "./labels.js";
import { FIELDS } from "./selectors.js";
import { tidy } from "./text.js";
import { queryAll } from "./tree.js";

/** @typedef {Element & Partial<HTMLInputElement>} Control */

export function loginSigns() {
  /** @type {Control[]} */
  const all = queryAll(document, "a, button, input, [role=button], [role=menuitem], [role=link]");
  // What a field is called says what goes into it.
  const label = (/** @type {Control} */ element) =>
    is(element, FIELDS) ? "" : tidy(element.textContent) || labelOf(element);
  /**
   * @param {Control} element
   * @param {RegExp} words
   * @param {RegExp} path
   */
  const says = (element, words, path) => {
    const address = element.getAttribute("href") ?? (element.type === "submit" && element.form?.getAttribute("action"));
    return label(element).length < 40 && (words.test(label(element)) || path.test(address || ""));
  };
  const visible = all.filter((element) => element.checkVisibility({ visibilityProperty: true }));
  const out = all.find((each) => says(each, /^(log|sign) ?(out|off)\b/i, /(^|\/)(log|sign)[-_]?(out|off)([/?.]|$)/i));
  const into = visible.find((each) => says(each, /^(log|sign) ?(in|on)\b/i, /(^|\/)(log|sign)[-_]?in([/?.]|$)/i));
  return {
    signOut: out ? label(out) : null,
    signOutShows: out !== undefined && visible.includes(out),
    signIn: into ? label(into) : null,
    password: visible.some((each) => each.type === "password" && each.autocomplete !== "new-password"),
  };
}
