// The chips that a field shows for its values, each with a button that removes it.

import { action } from "./action.js";
import { wordsOf } from "./composites.js";
import { hasFewer, is, known } from "./dom.js";
import { hintsOf } from "./labels.js";
import { elementOf, idOf } from "./numbers.js";
import { FIELDS, SUGGESTIONS } from "./selectors.js";
import { isWordy, textOf, textsOf } from "./text.js";
import { closest, lineage, parentOf, queryAll, within } from "./tree.js";
import { isVisible } from "./visibility.js";

const REMOVES = /\b(remove|delete|close|cancel|deselect)\b|^[×✕✖⨯x]( |$)/i;

/** @param {string} tag One of several words may be shown in quotes. */
export const bareTag = (tag) => tag.replace(/^"(.+)"$/, "$1");

/**
 * Not so the row of a list, a message or a dialog's title, whose buttons look the same.
 * @param {Element} element
 */
function isChip(element) {
  const [own, ...outer] = lineage(element, 4).map((each) => getComputedStyle(each));
  const row = outer.find((each) => each.display !== "contents") ?? own;
  const flows =
    /inline/.test(own.display) || own.float !== "none" || (/flex/.test(row.display) && /row/.test(row.flexDirection));
  return flows && !closest(element, "[role=alert], [role=status]") && !element.querySelector("h1, h2, h3, h4");
}

/**
 * As options: each has the label of a chip, and the number of its button.
 * @param {number} id
 */
export function tagsOf(id) {
  const field = elementOf(id);
  if (!field) return [];
  const isOther = (/** @type {Element} */ each) =>
    isVisible(each) && !within(each, field) && !within(field, each) && !is(each, SUGGESTIONS);
  const box = lineage(field, 4).findLast((each) => hasFewer(each, 1000) && !queryAll(each, FIELDS).some(isOther));
  const isRemover = (/** @type {Element} */ each) =>
    hasFewer(each, 5) &&
    REMOVES.test(wordsOf(each).trim()) &&
    (!isWordy(textOf(each)) || /^(x|close|cancel|remove( item)?)$/i.test(textOf(each)));
  const buttons = box ? queryAll(box, "*").filter((each) => isRemover(each) && isVisible(each)) : [];
  return buttons
    .filter((button) => !buttons.includes(known(parentOf(button))) && !closest(button, "[role=option]"))
    .flatMap((button) => {
      const labelIn = (/** @type {Element} */ each) => textsOf(each, 10, (part) => part === button).join(" ");
      const tag = lineage(button, 4).find(labelIn);
      const wrappers = lineage(tag, 3).filter((each) => !within(field, each) && textOf(each) === textOf(known(tag)));
      return tag && wrappers.some(isChip) ? [[bareTag(labelIn(tag)), "", false, idOf(button)]] : [];
    });
}

/** @param {number} id */
export const isForTags = (id) =>
  tagsOf(id).length > 0 ||
  lineage(elementOf(id), 3).some((each) => /\b(tag|chip|token)/i.test(hintsOf(each).join(" ")));

/** @type {AbortController | undefined} */
let submitsHeld;

/**
 * Enter ends a tag, or else submits the form.
 * @param {boolean} held
 */
export function holdSubmits(held) {
  submitsHeld?.abort();
  if (!held || !action) return false;
  const signal = AbortSignal.any([(submitsHeld = new AbortController()).signal, action.listeners.signal]);
  /** @param {Event} event */
  const hold = (event) => {
    // The browser submits by clicking the form's first button, with no mouse.
    if (
      event instanceof PointerEvent &&
      (event.pointerType || !is(/** @type {Element} */ (event.target), "button, input"))
    )
      return;
    event.preventDefault();
    event.stopImmediatePropagation();
  };
  for (const type of ["click", "submit"]) addEventListener(type, hold, { capture: true, signal });
  return true;
}
