// The live page as HTML, with its shadow roots flattened in, for reading.

import { dom, is, isElement, isFrame, isTag, isText, known, rootElement, tagOf } from "./dom.js";
import { labelOf } from "./labels.js";
import { commonAncestor, elementOf, idOf, Stretch } from "./numbers.js";
import { CONTROLS, TOGGLES, UNDRAWN } from "./selectors.js";
import { tidy } from "./text.js";
import { queryAll, shadowOf } from "./tree.js";
import { isSecret, valueOf } from "./values.js";

const VOID = new Set("area br col hr img input source track wbr".split(" "));
const SHOWN_ATTRIBUTES = [
  "class",
  "id",
  "alt",
  "title",
  "colspan",
  "rowspan",
  "start",
  "lang",
  "role",
  "type",
  "datetime",
];

/** @param {string} text */
const escapeHtml = (text) => text.replace(/[&<>"]/g, (char) => `&#${char.charCodeAt(0)};`);

/**
 * Appends markup to `parts`. A frame leaves its node number there, for the caller to fill in.
 * @param {Node} node
 * @param {(string | number)[]} parts
 * @param {boolean} source
 * @param {Stretch} stretch
 * @returns {unknown}
 */
function markup(node, parts, source, stretch) {
  if (isText(node)) return parts.push(escapeHtml(node.data));
  if (!isElement(node)) return;
  const tag = tagOf(node);
  if (!source && (UNDRAWN.has(tag) || tag === "svg")) return;
  if (tag === "script" || tag === "style") return;
  if (!source && !node.checkVisibility({ visibilityProperty: true }) && getComputedStyle(node).display !== "contents")
    return;
  if (!source && is(node, TOGGLES)) return parts.push(dom(node).checked ? " ☑ " : " ☐ ");
  if (!source && is(node, "input, select, textarea"))
    return parts.push(escapeHtml(` ${valueOf(node) ?? labelOf(node)} `));
  const names = source ? node.getAttributeNames() : SHOWN_ATTRIBUTES.filter((name) => node.hasAttribute(name));
  const attributes = names.map((name) => [
    name,
    name === "value" && isSecret(node) ? "••••" : known(node.getAttribute(name)),
  ]);
  if (!source && isTag(node, "a") && /^(https?|mailto):/.test(node.href)) attributes.push(["href", node.href]);
  if (!source && isTag(node, "img")) attributes.push(["src", node.src.startsWith("data:") ? "" : node.src]);
  const name = !source && (isFrame(node) || tag === "frameset" || tag === "form") ? "div" : tag;
  parts.push(`<${name}${attributes.map(([key, value]) => ` ${key}="${escapeHtml(value)}"`).join("")}>`);
  if (isFrame(node)) parts.push(idOf(node));
  else for (const child of stretch.childrenOf(node)) markup(child, parts, source, stretch);
  if (!VOID.has(tag)) parts.push(`</${name}>`);
}

/**
 * Strings of HTML between the node numbers of frames. `source` keeps hidden elements and all attributes.
 * @param {number} id
 * @param {number} last
 * @param {boolean} source
 */
export function html(id, last, source) {
  /** @type {(string | number)[]} */
  const parts = [];
  const root = last ? commonAncestor(id, last) : id || source ? elementOf(id) : (document.body ?? rootElement());
  if (root) markup(root, parts, source, new Stretch(last && id, last));
  /** @type {(string | number)[]} */
  const joined = [""];
  for (const part of parts) {
    if (typeof part === "number") joined.push(part, "");
    else joined[joined.length - 1] += part;
  }
  return joined;
}

export function frameFacts() {
  const all = queryAll(document, "*");
  return {
    title: document.title,
    ready: document.readyState,
    elements: all.length,
    controls: all.filter((each) => is(each, CONTROLS)).length,
    sample: tidy(document.body?.innerText.slice(0, 2000) ?? ""),
    canvases: all.filter((each) => isTag(each, "canvas")).map(idOf),
    hosts: all.filter(shadowOf).map((each) => tagOf(each)),
  };
}
