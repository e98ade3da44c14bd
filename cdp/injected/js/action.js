// The action that is under way, and its input.

import { secretFields } from "./secrets.js";
import { focused } from "./tree.js";

/**
 * @typedef {object} Action
 * @property {Element | null} target
 * @property {number} since The count of changes at its start.
 * @property {number} shown How many batches of mutations have shown an effect.
 * @property {"none" | "slight" | "full"} text How much text they have added. Controls count as full.
 * @property {[number, number][]} spans When the page was answering our input, by Date.now().
 * @property {NavigateEvent[]} downloads
 * @property {Set<HTMLInputElement>} invalid Fields that kept a form from being sent.
 * @property {[Element, unknown][]} values What the fields held at its start.
 * @property {Set<Animation>} animations Those that ran at its start.
 * @property {AbortController} listeners
 * @property {Element} [aimedAt] What we scrolled to.
 * @property {boolean} [hadInput]
 * @property {boolean} [isAnswering] The page is answering our input in this very task.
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

/** Our input has led to the task that is running. It ends with the promises that it settles. */
export function noteCause() {
  const [current, start] = [action, Date.now()];
  if (!current || current.isAnswering) return;
  current.isAnswering = true;
  const end = () => ((current.isAnswering = false), current.spans.push([start, Date.now()]));
  scheduler.postTask(end, { priority: "user-blocking" });
}

/** @param {Event} [event] */
export function noteInput(event) {
  if (!action) return;
  if (event?.type === "input") [action.edited, lastEdited] = [true, focused()];
  action.hadInput = true;
  noteCause();
}
