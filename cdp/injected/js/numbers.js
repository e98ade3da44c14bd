// The numbers that nodes go by outside the page.

import { dom, isElement, rootElement } from "./dom.js";
import { childrenOf, closedRoots, lineage, parentOf, within } from "./tree.js";

/** @type {WeakMap<Node, number>} */
export const numbers = new WeakMap();
/** @type {Map<number, Node>} */
const numbered = new Map();
export let lastNumber = 0;
let sweepAt = 10000;

/**
 * @param {Node} node
 * @returns {number}
 */
export function idOf(node) {
  let id = numbers.get(node);
  if (!id) numbers.set(node, (id = ++lastNumber));
  // Weak references would double the cost of a walk, so nodes that have left are let go in batches.
  if (numbered.set(id, node).size > sweepAt) {
    for (const [key, each] of numbered) if (!dom(each).isConnected) numbered.delete(key);
    sweepAt = 2 * numbered.size + 10000;
  }
  return id;
}

/**
 * @param {number} id
 * @returns {Node | null}
 */
export function nodeOf(id) {
  const node = numbered.get(id);
  return node && dom(node).isConnected ? node : null;
}

/** @param {number[]} ids */
export const nodesOf = (ids) => ids.map(nodeOf);

/**
 * The element with this number, or the one around this text. 0 is the root.
 * @param {number} id
 * @returns {Element | null}
 */
export function elementOf(id) {
  const node = id ? nodeOf(id) : rootElement();
  return node && !isElement(node) ? parentOf(node) : node;
}

/**
 * Number nodes that DevTools found, and learn of any closed shadow roots around them.
 * @param {...(Node | null)} nodes
 */
export function adopt(...nodes) {
  return nodes.map((node) => {
    if (!node || dom(node).ownerDocument !== document) return 0;
    for (let root = node.getRootNode(); root instanceof ShadowRoot; root = root.host.getRootNode()) {
      // Reading `mode` crashes the renderer if the root is the browser's own.
      if (!root.host.shadowRoot) closedRoots.set(root.host, root);
    }
    return idOf(node);
  });
}

/**
 * @param {number} first
 * @param {number} last
 */
export const commonAncestor = (first, last) =>
  /** @type {Element | undefined} */ (
    lineage(nodeOf(first))
      .slice(1)
      .find((each) => within(nodeOf(last), each))
  );

/** The part of the flat tree from one node to another. Without them, all of it. */
export class Stretch {
  /**
   * @param {number} first
   * @param {number} last
   */
  constructor(first, last) {
    this.first = nodeOf(first);
    this.last = nodeOf(last);
    this.toFirst = new Set(lineage(this.first));
    this.toLast = new Set(lineage(this.last));
  }

  /** @param {Element} element */
  startsIn(element) {
    return this.toFirst.has(element) && element !== this.first;
  }

  /** @param {Element} element */
  endsIn(element) {
    return this.toLast.has(element) && element !== this.last;
  }

  /** @param {Element} element */
  childrenOf(element) {
    if (!this.toFirst.has(element) && !this.toLast.has(element)) return childrenOf(element);
    const nodes = childrenOf(element);
    const [start, end] = [this.toFirst, this.toLast].map((path) => nodes.findIndex((node) => path.has(node)));
    return nodes.slice(Math.max(0, start), end + 1 || undefined);
  }
}
