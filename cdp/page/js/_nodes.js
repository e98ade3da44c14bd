// Node numbers and the flat tree: the DOM as it is drawn, through shadow roots and slots.

const CONTROLS = `a[href], area[href], button, input, select, textarea, summary, [contenteditable=""],
  [contenteditable=true], [contenteditable=plaintext-only], [role=button], [role=link], [role=checkbox],
  [role=radio], [role=switch], [role=tab], [role=option], [role^=menuitem], [role=treeitem],
  [role=combobox], [role=textbox], [role=searchbox], [role=slider], [role=spinbutton]`;
const FIELDS = `input:not([type=button], [type=submit], [type=reset], [type=image]), select, textarea,
  [contenteditable]:not([contenteditable=false]), [role=checkbox], [role=radio], [role=switch],
  [role=combobox], [role=listbox], [role=radiogroup], [role=textbox], [role=searchbox], [role=slider],
  [role=spinbutton]`;
const OPTIONS = "[role=option], [role^=menuitem], [role=treeitem]";
const SUGGESTIONS = `${OPTIONS}, [role=listbox], [aria-live]`; // What a field offers or announces, and does not hold.
const UNDRAWN = new Set(["script", "style", "template", "noscript", "head", "title", "desc", "defs"]);

// Each lookup of a global asks Blink for an element of that name first, which adds up in a walk.
const { document, getComputedStyle, Node, Object } = window;
const FORM = HTMLFormElement.prototype;

const numbers = new WeakMap();
const numbered = new Map();
const closedRoots = new WeakMap();
const listening = new WeakSet(); // For presses of the mouse.
const keyed = new WeakSet(); // For keys.
let lastNumber = 0;
let sweepAt = 10000;

// A form's fields hide its members: `form.matches` is the field of that name, if there is one.
const TRUE_MEMBERS = {
  get(form, name) {
    const member = Reflect.get(FORM, name, form);
    return typeof member === "function" ? member.bind(form) : member;
  },
};

/** For reading a member of any node that may be a form, if a field could be named like that member. */
const dom = (node) => (node && Object.getPrototypeOf(node) === FORM ? new Proxy(node, TRUE_MEMBERS) : node);
const tagOf = (node) => dom(node)?.localName;
const is = (node, selector) => Boolean(dom(node)?.matches?.(selector));
const isFrame = (element) =>
  tagOf(element) === "object" ? Boolean(element.contentWindow) : /^i?frame$/.test(tagOf(element));

/** The tag that replies go by. */
const shownTag = (element, tag = tagOf(element)) => (tag === "object" && isFrame(element) ? "iframe" : tag);

function idOf(node) {
  let id = numbers.get(node);
  if (!id) numbers.set(node, (id = ++lastNumber));
  // Weak references would double the cost of a walk, so nodes that have left are let go in batches.
  if (numbered.set(id, node).size > sweepAt) {
    for (const [key, each] of numbered) if (!dom(each).isConnected) numbered.delete(key);
    sweepAt = 2 * numbered.size + 10000;
  }
  return id;
}

function nodeOf(id) {
  const node = numbered.get(id);
  return dom(node)?.isConnected ? node : null;
}

/** Remembers a function's answers until the page's scripts can run again. */
function briefly(compute) {
  let answers = null;
  return (key) => {
    if (!answers) ((answers = new Map()), queueMicrotask(() => (answers = null)));
    if (!answers.has(key)) answers.set(key, compute(key));
    return answers.get(key);
  };
}

const isElement = (node) => dom(node).nodeType === Node.ELEMENT_NODE;
const rootElement = () => document.documentElement;
const shadowOf = (element) => dom(element).shadowRoot ?? closedRoots.get(element);

/** The element with this number, or the one around this text. 0 is the root. */
function elementOf(id) {
  const node = id ? nodeOf(id) : rootElement();
  return node && !isElement(node) ? parentOf(node) : node;
}

function childrenOf(element) {
  if (tagOf(element) === "slot" && element.assignedNodes?.().length) return element.assignedNodes();
  const children = []; // Several times faster than going through childNodes.
  for (let child = dom(shadowOf(element) ?? element).firstChild; child; child = dom(child).nextSibling)
    children.push(child);
  return children;
}

function parentOf(node) {
  const own = dom(node);
  const parent = own.parentNode;
  const slots = closedRoots.get(parent)?.querySelectorAll("slot");
  const slot = own.assignedSlot ?? (slots && [...slots].find((each) => each.assignedNodes().includes(node)));
  return slot ?? own.parentElement ?? (parent instanceof ShadowRoot ? parent.host : null);
}

/** The node and everything around it, from the inside out. */
function lineage(node, limit = Infinity) {
  const line = [];
  for (; node && line.length < limit; node = parentOf(node)) line.push(node);
  return line;
}

const within = (node, ancestor) => lineage(node).includes(ancestor);
const closest = (node, selector) => lineage(node).find((each) => is(each, selector));
const hasFewer = (element, limit) => !element.getElementsByTagName("*")[limit];

const commonAncestor = (first, last) =>
  lineage(nodeOf(first))
    .slice(1)
    .find((each) => within(nodeOf(last), each));

/** The part of the flat tree from one node to another. Without them, all of it. */
class Stretch {
  constructor(first, last) {
    this.toFirst = new Set(lineage(nodeOf(first)));
    this.toLast = new Set(lineage(nodeOf(last)));
  }

  childrenOf(element) {
    if (!this.toFirst.has(element) && !this.toLast.has(element)) return childrenOf(element);
    const nodes = childrenOf(element);
    const [start, end] = [this.toFirst, this.toLast].map((path) => nodes.findIndex((node) => path.has(node)));
    return nodes.slice(Math.max(0, start), end + 1 || undefined);
  }
}

function shadowRootsIn(scope) {
  const roots = [];
  const walker = document.createTreeWalker(scope, NodeFilter.SHOW_ELEMENT);
  for (let element = scope; element; element = walker.nextNode()) {
    const root = shadowOf(element);
    if (root) roots.push(root, ...shadowRootsIn(root));
  }
  return roots;
}

/** querySelectorAll through shadow roots. */
const queryAll = (scope, selector) =>
  [scope, ...shadowRootsIn(scope)].flatMap((root) => [...root.querySelectorAll(selector)]);

function elementAt(x, y) {
  let element = document.elementFromPoint(x, y);
  for (let inner; element && (inner = shadowOf(element)?.elementFromPoint(x, y)) && inner !== element;) {
    if (!within(inner, element)) break;
    element = inner;
  }
  return element;
}

function focused() {
  let element = document.activeElement;
  while (element && shadowOf(element)?.activeElement) element = shadowOf(element).activeElement;
  return element;
}

/** A box that clips its content away entirely, as a closed accordion does. */
function isCollapsed(element, style, box) {
  if ((box.width && box.height) || element === document.body || element === rootElement()) return false;
  return style.overflow !== "visible" && (box.height ? element.scrollWidth : element.scrollHeight) > 0;
}

/**
 * A layer that is closed by fading it out and letting the mouse through, or a message that waits to fade in.
 * Not so controls that show on hover, and content that fades in when it is scrolled to.
 */
function isFaded(element, style) {
  if (style.opacity !== "0" || holdsValue(element) || !/\S/.test(dom(element).textContent)) return false;
  if (style.pointerEvents === "none" && style.position !== "static") return true;
  if (closest(element, CONTROLS) || element.querySelector(CONTROLS) || looksClickable(element)) return false;
  if (element.getAnimations().some((each) => each.playState === "running")) return false;
  if (/absolute|fixed/.test(style.position)) return true;
  return style.transform === "none" && hasFewer(element, 3) && isInViewport(element);
}

const viewportBox = () => ({ left: 0, top: 0, right: innerWidth, bottom: innerHeight });
const isInViewport = (element) => overlaps(element.getBoundingClientRect(), viewportBox());

function isVisible(element) {
  if (tagOf(element) === "option") return isVisible(element.closest("select") ?? rootElement());
  if (tagOf(element) === "area") return Boolean(imageOf(element));
  if (!element.checkVisibility({ visibilityProperty: true })) {
    // A slot has no box of its own, and may hold nothing but text.
    const shows = (child) => (isElement(child) ? isVisible(child) : boxOf(child).width > 0);
    const style = getComputedStyle(element);
    if (style.display !== "contents" || style.visibility !== "visible") return false;
    return [...childrenOf(element)].some(shows);
  }
  return !lineage(element).some((each, up) => {
    const style = getComputedStyle(each);
    return isFaded(each, style) || (up && isCollapsed(each, style, each.getBoundingClientRect()));
  });
}

const isDisabled = (element) =>
  Boolean(closest(element, ":is(button, input, select, textarea, option):disabled, [aria-disabled=true]"));

/** A turn of the event loop. Timers would be clamped, and a hidden page draws no frames. */
const tick = () => scheduler.postTask(() => {});
const pause = (delay) => scheduler.postTask(() => {}, { delay });
/** When the page has no task left to run, or soon if it always has one. */
const idle = () => Promise.race([scheduler.postTask(() => {}, { priority: "background" }), pause(10)]);
const nextFrame = () => Promise.race([new Promise(requestAnimationFrame), pause(50)]);

/** Number nodes that DevTools found, and learn of any closed shadow roots around them. */
function adopt(...nodes) {
  return nodes.map((node) => {
    if (dom(node)?.ownerDocument !== document) return 0;
    for (let root = node.getRootNode(); root instanceof ShadowRoot; root = root.host.getRootNode()) {
      // Reading `mode` crashes the renderer if the root is the browser's own.
      if (!root.host.shadowRoot) closedRoots.set(root.host, root);
    }
    return idOf(node);
  });
}

Object.assign(api, {
  adopt,
  adoptListening: (...nodes) => (nodes.forEach((node) => node && listening.add(node)), adopt(...nodes)),
  adoptKeyed: (...nodes) => (nodes.forEach((node) => node && keyed.add(node)), adopt(...nodes)),
  nodes: (ids) => ids.map(nodeOf),
  tick,
  drawn: async () => void (await nextFrame(), await nextFrame()),
  title: () => document.title,
});
