// The flat tree: the DOM as it is drawn, through shadow roots and slots.

import { dom, is, isTag, known } from "./dom.js";
/** @import { Maybe } from "./dom.js" */

/** @type {WeakMap<Node, ShadowRoot>} */
export const closedRoots = new WeakMap();

/**
 * @param {Element} element
 * @returns {ShadowRoot | undefined}
 */
export const shadowOf = (element) => dom(element).shadowRoot ?? closedRoots.get(element);

/**
 * @param {Element} element
 * @returns {Node[]}
 */
export function childrenOf(element) {
  if (isTag(element, "slot") && element.assignedNodes?.().length) return element.assignedNodes();
  const children = []; // Several times faster than going through childNodes.
  for (let child = dom(shadowOf(element) ?? element).firstChild; child; child = dom(child).nextSibling)
    children.push(child);
  return children;
}

/**
 * @param {Node} node
 * @returns {Element | null}
 */
export function parentOf(node) {
  const own = dom(node);
  const parent = own.parentNode;
  const slots = parent && closedRoots.get(parent)?.querySelectorAll("slot");
  const slot = own.assignedSlot ?? (slots && [...slots].find((each) => each.assignedNodes().includes(node)));
  return slot ?? own.parentElement ?? (parent instanceof ShadowRoot ? parent.host : null);
}

/**
 * The node and everything around it, from the inside out.
 * @template {Node} T
 * @param {Maybe<T>} node
 * @returns {(T | Element)[]}
 */
export function lineage(node, limit = Infinity) {
  const line = [];
  /** @type {Maybe<T | Element>} */
  let each = node;
  for (; each && line.length < limit; each = parentOf(each)) line.push(each);
  return line;
}

/**
 * @param {Maybe<Node>} node
 * @param {Maybe<Node>} ancestor
 */
export const within = (node, ancestor) => /** @type {Maybe<Node>[]} */ (lineage(node)).includes(ancestor);

/**
 * @param {Maybe<Node>} node
 * @param {string} selector
 * @returns {Element | undefined}
 */
export const closest = (node, selector) =>
  /** @type {Element | undefined} */ (lineage(node).find((each) => is(each, selector)));

/**
 * @param {Element | Document | ShadowRoot} scope
 * @returns {ShadowRoot[]}
 */
export function shadowRootsIn(scope) {
  const roots = [];
  const walker = document.createTreeWalker(scope, NodeFilter.SHOW_ELEMENT);
  for (let element = /** @type {Node | null} */ (scope); element; element = walker.nextNode()) {
    const root = shadowOf(/** @type {Element} */ (element));
    if (root) roots.push(root, ...shadowRootsIn(root));
  }
  return roots;
}

/**
 * querySelectorAll through shadow roots.
 * @param {Element | Document} scope
 * @param {string} selector
 */
export const queryAll = (scope, selector) =>
  [scope, ...shadowRootsIn(scope)].flatMap((root) => [...root.querySelectorAll(selector)]);

/**
 * @param {number} x
 * @param {number} y
 */
export function elementAt(x, y) {
  let element = document.elementFromPoint(x, y);
  for (let inner; element && (inner = shadowOf(element)?.elementFromPoint(x, y)) && inner !== element;) {
    if (!within(inner, element)) break;
    element = inner;
  }
  return element;
}

export function focused() {
  let element = document.activeElement;
  while (element && shadowOf(element)?.activeElement) element = known(shadowOf(element)).activeElement;
  return element;
}
