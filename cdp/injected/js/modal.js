// Which dialog, drawer or popover is on top.

import { isInViewport } from "./boxes.js";
import { dom, is } from "./dom.js";
import { watchedRoots } from "./mutations.js";
import { idOf } from "./numbers.js";
import { DIALOGS, MODALS } from "./selectors.js";
import { textOf, textsOf } from "./text.js";
import { elementAt, lineage, within } from "./tree.js";
import { isVisible } from "./visibility.js";

const PROBES = [
  [0.5, 0.5],
  [0.02, 0.5],
  [0.97, 0.5],
  [0.5, 0.02],
  [0.5, 0.97],
];

/** @param {Element} element */
export const onScreen = (element) => isInViewport(element) && isVisible(element) && /\S/.test(dom(element).innerHTML);

/** The open dialogs, the topmost last. */
function openDialogs() {
  const roots = [document, ...watchedRoots()];
  const dialogs = roots.flatMap((root) => [...root.querySelectorAll(DIALOGS)]).filter(onScreen);
  const isOnTop = (/** @type {Element} */ dialog) => {
    const box = dialog.getBoundingClientRect();
    const hit = elementAt(box.left + box.width / 2, Math.max(0, box.top) + Math.min(box.height, 20) / 2);
    return Number(Boolean(hit) && within(hit, dialog));
  };
  return dialogs.sort((a, b) => isOnTop(a) - isOnTop(b));
}

/** The fixed layers that cover the whole viewport while the page goes on beneath them. */
function curtain() {
  /** @type {Set<Element>} */
  const layers = new Set();
  for (const [x, y] of PROBES) {
    const hit = elementAt(x * innerWidth, y * innerHeight);
    const layer = lineage(hit).findLast((each) => getComputedStyle(each).position === "fixed");
    if (!layer || layer === document.body || dom(layer).contains(document.querySelector("main"))) return [];
    layers.add(layer);
  }
  const hidden = (/** @type {Element} */ each) => layers.has(each) || !each.checkVisibility();
  return document.body && textsOf(document.body, 1, hidden).length ? [...layers] : [];
}

/**
 * The topmost dialog, and whether it shuts out the rest of the page.
 * @returns {{ element: Element | null, blocking: boolean }}
 */
export function topDialog() {
  const dialog = openDialogs().at(-1);
  if (dialog && is(dialog, MODALS)) return { element: dialog, blocking: true };
  const layers = curtain();
  const panel = layers.sort((a, b) => textOf(a).length - textOf(b).length).at(-1);
  const element = dialog ?? (panel && textOf(panel) ? panel : null);
  return { element, blocking: Boolean(element) && layers.length > 0 };
}

export function dialogs() {
  const top = topDialog();
  const all = new Set([...openDialogs(), top.element].filter(Boolean));
  return { open: [...all].map(idOf), blocking: top.blocking };
}
