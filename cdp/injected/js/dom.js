// Reading a node safely, whatever the page has named its fields.

/**
 * @template T
 * @typedef {T | null | undefined} Maybe
 */
/** @typedef {Partial<HTMLInputElement & Pick<Text, "data">>} Members What a node has if it is of the right kind. */

/**
 * TypeScript's `!`, which JSDoc lacks. It checks nothing.
 * @template T
 * @param {T} value
 */
export const known = (value) => /** @type {NonNullable<T>} */ (value);

const FORM = HTMLFormElement.prototype;

// A form's fields hide its members: `form.matches` is the field of that name, if there is one.
/** @type {ProxyHandler<object>} */
const TRUE_MEMBERS = {
  get(form, name) {
    const member = Reflect.get(FORM, name, form);
    return typeof member === "function" ? member.bind(form) : member;
  },
};

/**
 * For reading a member of any node that may be a form, if a field could be named like that member.
 * @template {Maybe<Node>} T
 * @param {T} node
 * @returns {T extends Node ? T & Members : T}
 */
export const dom = (node) =>
  /** @type {any} */ (node && Object.getPrototypeOf(node) === FORM ? new Proxy(node, TRUE_MEMBERS) : node);

/**
 * @template {Maybe<Node>} T
 * @param {T} node
 * @returns {T extends Element ? string : string | undefined}
 */
export const tagOf = (node) => /** @type {ReturnType<typeof tagOf<T>>} */ (dom(node)?.localName);

/**
 * @template {keyof HTMLElementTagNameMap} K
 * @param {Maybe<Node>} node
 * @param {K} tag
 * @returns {node is HTMLElementTagNameMap[K] & { localName: K }}
 */
export const isTag = (node, tag) => tagOf(node) === tag;

/**
 * @param {Node} node
 * @returns {node is Text}
 */
export const isText = (node) => dom(node).nodeType === Node.TEXT_NODE;

/**
 * The document or shadow root that a connected node is in.
 * @param {Node} node
 */
export const rootOf = (node) => /** @type {Document | ShadowRoot} */ (node.getRootNode());

/**
 * @param {Maybe<Node>} node
 * @param {string} selector
 */
export const is = (node, selector) => Boolean(dom(node)?.matches?.(selector));

/** @param {Element} element */
export const isFrame = (element) =>
  isTag(element, "object")
    ? Boolean(element.contentWindow)
    : isTag(element, "embed")
      ? /\/pdf$|\.pdf($|[?#])/i.test(element.type || element.src)
      : /^i?frame$/.test(tagOf(element));

/**
 * The tag that replies go by.
 * @param {Element} element
 * @param {string} tag
 */
export const shownTag = (element, tag = tagOf(element)) =>
  (tag === "object" || tag === "embed") && isFrame(element) ? "iframe" : tag;

/**
 * @param {Node} node
 * @returns {node is Element}
 */
export const isElement = (node) => dom(node).nodeType === Node.ELEMENT_NODE;

/** @returns {Element} */
export const rootElement = () => document.documentElement;

export const documentTitle = () => document.title;

export const isLoading = () => document.readyState === "loading";

/**
 * @param {Element | Document} element
 * @param {number} limit
 */
export const hasFewer = (element, limit) => !element.getElementsByTagName("*")[limit];

/**
 * The siblings right beside an element that have its tag.
 * @param {Element} element
 */
export const twinsOf = (element) =>
  [element.previousElementSibling, element.nextElementSibling]
    .filter(Boolean)
    .filter((each) => tagOf(each) === tagOf(element));

/** @type {(a: Node, b: Node) => boolean} */
export const precedes = (a, b) => Boolean(a.compareDocumentPosition(b) & Node.DOCUMENT_POSITION_FOLLOWING);

/**
 * The elements whose ids an attribute lists.
 * @param {Element} element
 * @param {string} attribute
 * @returns {Element[]}
 */
export const referredBy = (element, attribute) =>
  (element.getAttribute(attribute)?.split(/\s+/) ?? []).flatMap((id) => rootOf(element).getElementById?.(id) ?? []);
