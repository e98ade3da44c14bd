// The action that is under way, and its input.

import { secretFields } from "./secrets.js";
import { tick } from "./tasks.js";
import { focused } from "./tree.js";

/**
 * @typedef {object} Action
 * @property {Element | null} target
 * @property {number} since The count of changes at its start.
 * @property {Element | null} fragment The element that the address pointed to at its start.
 * @property {number} shown How many batches of mutations have shown an effect.
 * @property {NavigateEvent[]} downloads
 * @property {Set<HTMLInputElement>} invalid Fields that kept a form from being sent.
 * @property {[Element, unknown][]} values What the fields held at its start.
 * @property {Set<Animation>} animations Those that ran at its start.
 * @property {AbortController} listeners
 * @property {Element} [aimedAt] What we scrolled to.
 * @property {boolean} [hadInput]
 * @property {boolean} [inInput] The page is handling our input in this very task.
 * @property {boolean} [edited]
 * @property {boolean} [scrolled] By the page, in answer to our input.
 * @property {boolean} [busy] The page shows that it is working.
 */

/** @type {Action | null} */
export let action = null;
/** @type {Element | null} */
export let lastEdited = null; // By an action.

/** @param {Action} started */
export const startAction = (started) => (action = started);

export function endAction() {
  secretFields.endTyping();
  action?.listeners.abort();
  action = null;
}

export const forgetEdit = () => void (lastEdited = null);

/** @param {Event} [event] */
export function noteInput(event) {
  const current = action;
  if (!current) return;
  if (event?.type === "input") [current.edited, lastEdited] = [true, focused()];
  current.inInput = current.hadInput = true;
  tick().then(() => (current.inInput = false));
}
