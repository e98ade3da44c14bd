// Reading again the subtrees that changed since they were last read.

import { action } from "./action.js";
import { dom, hasFewer, is, isElement, known, precedes, rootElement } from "./dom.js";
import { redrawn } from "./drawn.js";
import { changeCount, flushMutations, forgetRead, lastRoot, touch, touched } from "./mutations.js";
import { idOf, numbers } from "./numbers.js";
import { forgetMessages, passedMessages } from "./passing.js";
import { SUGGESTIONS } from "./selectors.js";
import { isGutter, surfaceBoxAround } from "./surfaces.js";
import { textsOf } from "./text.js";
import { closest, lineage, parentOf, within } from "./tree.js";
import { noteProbed, Walk } from "./walk.js";
/** @import { Maybe } from "./dom.js" */

const SMALL = 400; // A subtree with fewer elements is read again whole.
/** @type {{ root: Element, hosts: number[] } | null} */
let offered = null; // The root and the hosts of the latest `changes`.

/**
 * The largest small subtree around a node.
 * @param {Node} node
 * @returns {Node}
 */
export function neighbourhood(node) {
  const line = lineage(node);
  const big = line.findIndex((each) => isElement(each) && !hasFewer(each, SMALL));
  return big < 0 ? known(line.at(-1)) : line[Math.max(0, big - 1)];
}

/**
 * What the fields hold. A script changes that without a mutation.
 * @returns {[Element, unknown][]}
 */
export function fieldValues() {
  const fields = Array.prototype.slice.call(
    document.querySelectorAll("input:not([type=hidden]), select, textarea"),
    0,
    500,
  );
  return fields.map((field) => [field, heldBy(field)]);
}

/** @param {Maybe<Node>} element */
export const isSuggestion = (element) => closest(element, SUGGESTIONS);

/** @param {Element} field */
const heldBy = (field) => dom(field).checked || dom(field).value;

/** @param {Element} element */
const isInEditor = (element) => dom(element).isContentEditable || surfaceBoxAround(element);

/**
 * An editor is read as one line, so no part of it can be read alone. Nor can its gutter.
 * @param {Node} node
 */
const wholeField = (node) =>
  surfaceBoxAround(node) ??
  lineage(node).findLast(
    (each) => dom(each).isContentEditable || (is(each, "[aria-hidden=true]") && isElement(each) && isGutter(each)),
  ) ??
  node;

/** The subtrees to read again, each with whether its children were replaced wholesale, and the nodes that left. */
function changedParts() {
  flushMutations();
  /** @type {Map<Node, boolean>} */
  const roots = new Map();
  const removed = lastRoot && lastRoot !== rootElement() ? [idOf(lastRoot)] : [];
  const mark = (/** @type {Node} */ part, rebuilt = false) => {
    const node = wholeField(part);
    roots.set(node, rebuilt || Boolean(roots.get(node)));
  };
  if (action && rootElement() && hasFewer(document, SMALL)) mark(rootElement());
  if (action?.target && dom(action.target).isConnected && hasFewer(action.target, SMALL))
    mark(neighbourhood(action.target));
  for (const [field, held] of action?.values ?? []) if (heldBy(field) !== held) touch(field).self = true;
  for (const element of redrawn()) touch(element).self = true;
  for (const [element, change] of touched) {
    if (!dom(element).isConnected) continue;
    const moved = change.added.some((node) => change.removed.includes(node) && dom(node).isConnected);
    if (hasFewer(element, SMALL)) mark(neighbourhood(element), true);
    else if (change.self || change.rebuilt || moved || isInEditor(element)) mark(element, change.rebuilt);
    else {
      for (const node of change.added) if (dom(node).isConnected) mark(node, true);
      removed.push(...change.removed.map((node) => numbers.get(node)).filter(Boolean));
    }
  }
  return { roots, removed };
}

/**
 * Where a node stands that was read without its parent.
 * @param {Node} node
 */
function earlierSiblings(node) {
  const ids = [];
  let sibling = dom(node).previousSibling;
  for (let left = 20; sibling && left; left--, sibling = dom(sibling).previousSibling) ids.push(numbers.get(sibling));
  return [...ids.filter(Boolean), ...(sibling ? [] : [0])];
}

/**
 * Reads again what changed, and what is around the action's target. With `ifSmall`, only if that is quick.
 * @param {boolean} [ifSmall]
 */
export function changes(ifSmall) {
  const { roots, removed } = changedParts();
  const outermost = [...roots.keys()].filter(
    (root) =>
      !lineage(root)
        .slice(1)
        .some((each) => roots.has(each)),
  );
  const isSmall = (/** @type {Node} */ root) => !isElement(root) || hasFewer(root, SMALL);
  if (ifSmall && (outermost.length > 3 || !outermost.every(isSmall))) return null;
  outermost.sort((a, b) => (precedes(a, b) ? -1 : 1));
  const walk = outermost.length ? new Walk({ baseline: true }) : null;
  const patches = outermost.map((root) => ({
    id: idOf(root),
    parent: numbers.get(/** @type {Node} */ (parentOf(root))) ?? 0,
    follows: earlierSiblings(root),
    nodes: known(walk).read(root),
    rebuilt: [...roots].some(
      ([each, rebuilt]) =>
        rebuilt &&
        !hasFewer(isElement(each) ? each : /** @type {Element | Document} */ (dom(root).parentNode), SMALL) &&
        within(each, root),
    ),
  }));
  const restyled = action !== null && changeCount > action.since;
  const grew = [...touched.values()].some((change) => change.rebuilt || change.added.some(isElement));
  for (const change of touched.values()) change.read = true;
  offered = { root: rootElement(), hosts: walk?.hosts ?? [] };
  const scrolled = Boolean(action?.scrolled);
  return {
    patches,
    removed,
    hosts: offered.hosts,
    grew,
    restyled,
    scrolled,
    title: document.title,
    passed: passedMessages(),
  };
}

/** The latest `changes` has been shown. Until then, the next one repeats it. */
export function changesShown() {
  const { root, hosts } = known(offered);
  forgetRead(root);
  forgetMessages();
  noteProbed(hosts);
}

/**
 * Whether the action has put these words on the page, as a field for tags does with what it takes.
 * @param {string} words
 */
export const hasAdded = (words) =>
  [...touched.values()].some(({ added }) =>
    added.some(
      (node) =>
        dom(node).isConnected && !isSuggestion(node) && textsOf(node, 200, isSuggestion).join("").includes(words),
    ),
  );
