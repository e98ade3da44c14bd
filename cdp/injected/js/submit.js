// Enter commits a field and submits its form in one go, and the page may rewrite the value in between.

import { action } from "./action.js";
import { elementOf } from "./numbers.js";

/** @type {{ isRewritten: () => boolean, held: boolean } | null} */
let enterGuard = null;

/**
 * Until the action ends, keep from the page what Enter sets off once a `change` handler has rewritten the field.
 * @param {number} id
 */
export function guardEnter(id) {
  const field = /** @type {HTMLInputElement | null} */ (elementOf(id));
  if (!field || !action) return;
  const { value } = field;
  let committed = false;
  // An emptied field has been taken by the page.
  const guard = { isRewritten: () => committed && field.value !== value && field.value !== "", held: false };
  enterGuard = guard;
  /** @param {Event} event */
  const hold = (event) => {
    if (enterGuard !== guard || !guard.isRewritten()) return;
    guard.held ||= event.type !== "keyup";
    event.preventDefault();
    event.stopImmediatePropagation();
  };
  const options = { capture: true, signal: action.listeners.signal };
  for (const root of [window, field.getRootNode()]) {
    root.addEventListener("change", () => (committed = true), options);
    for (const type of ["click", "submit", "keyup"]) root.addEventListener(type, hold, options);
  }
}

/**
 * What the key's going down has led to.
 * @returns {"" | "rewritten" | "held"}
 */
export const enterVerdict = () => (enterGuard?.held ? "held" : enterGuard?.isRewritten() ? "rewritten" : "");

export const releaseEnter = () => void (enterGuard = null);
