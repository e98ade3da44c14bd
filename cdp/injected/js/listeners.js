// Which elements have listeners. Only DevTools can tell.

import { is } from "./dom.js";
import { adopt } from "./numbers.js";
import { CONTROLS } from "./selectors.js";

/** @type {WeakSet<Node>} */
export const listening = new WeakSet(); // For presses of the mouse.
/** @type {WeakSet<Node>} */
export const keyed = new WeakSet(); // For keys.

/** @param {...(Node | null)} nodes */
export const adoptListening = (...nodes) => (nodes.forEach((node) => node && listening.add(node)), adopt(...nodes));

/** @param {...(Node | null)} nodes */
export const adoptKeyed = (...nodes) => (nodes.forEach((node) => node && keyed.add(node)), adopt(...nodes));

/** @param {Element} element */
export const listens = (element) => listening.has(element) || is(element, "[onclick]");

/** @param {Element} element */
export const looksClickable = (element) =>
  is(element, CONTROLS) || listens(element) || getComputedStyle(element).cursor === "pointer";
