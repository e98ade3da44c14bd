// The drawn structure of a document: text, geometry and cursors. See snapshot/nodes.py for the format.

const BLOCK = 1,
  SPACED = 2,
  IN_VIEW = 4,
  POINTER = 8,
  LISTENER = 16,
  SCROLLER = 32,
  MODAL = 64;
const FOCUSABLE = 128,
  EDITABLE = 256,
  TICKER = 512;

const RUN = 120; // Siblings read before the rest of a run is only counted.
const QUOTA = 5000; // Elements read before only the viewport, landmarks and headings are.
const MAX_DEPTH = 100; // Deeper nesting is flattened.
const SIGNPOSTS = "h1, h2, h3, main, nav, aside, footer, form, table, iframe, [role=main], [role=navigation]";
const LEAVES = new Set("img input select textarea iframe frame video audio progress meter br object".split(" "));
const NATIVE = new Set([...LEAVES, "a", "button", "summary", "canvas", "svg", "label"]);
const SIZED = new Set(["canvas", "iframe"]);
const HOSTS = new Set("div span section article aside header footer main nav p body".split(" "));
const HAND_CURSORS = new Set(["pointer", "grab", "move"]);
const TABBABLE = ":is(a[href], button, input, select, textarea):not([tabindex='-1'])";

const MARKED = `body, [role], [aria-hidden], [aria-label], [inert], [onclick], [draggable], [tabindex],
  [contenteditable], [colspan], [rowspan], [aria-rowcount]`;
const FIRST_WORD = /\S+/;

const probed = new WeakSet();
const noteProbed = (ids) => ids.forEach((id) => nodeOf(id) && probed.add(nodeOf(id)));
let showsHidden = false; // The page hides what it draws from assistive technology.

class Walk {
  constructor({ whole = false, first = 0, last = 0, urls = false }) {
    Object.assign(this, { whole, urls, stretch: new Stretch(first, last) });
    this.height = innerHeight;
    this.dialog = topDialog();
    this.kept = new Set(lineage(this.dialog.element));
    this.small = hasFewer(document, 300);
    this.hosts = []; // Elements that may have a closed shadow root, which only DevTools can tell.
    this.elements = this.exposedText = this.hiddenText = 0;
  }

  read(node) {
    const parent = parentOf(node);
    const out = [];
    if (parent && !isVisible(parent)) return out;
    const around = {
      clip: viewportBox(),
      style: getComputedStyle(parent ?? node),
      cursor: getComputedStyle(parent ?? node).cursor,
      inView: true,
      depth: 0,
      ticker: lineage(parent).some(isTicker),
      struck: lineage(parent).some((each) => isStruck(getComputedStyle(each))),
    };
    if (isElement(node)) this.element(node, around, out);
    else this.text(node, around, out);
    return out;
  }

  text(node, around, out) {
    if (node.nodeType !== Node.TEXT_NODE || around.invisible) return;
    const data = node.data;
    if (!/\S/.test(data)) {
      if (!(out.at(-1)?.[2] & BLOCK)) out.push([0, "#text", 0, " "]);
      return;
    }
    let inView = around.inView;
    if (inView && around.tall) inView = overlaps(boxOf(node), around.clip);
    this[around.hidden ? "hiddenText" : "exposedText"] += data.length;
    const text = around.struck ? data.replace(/\S(.*\S)?/s, "~~$&~~") : data;
    out.push([idOf(node), "#text", (inView && IN_VIEW) | (around.ticker && TICKER), text]);
  }

  element(element, around, out) {
    const own = dom(element);
    const tag = shownTag(element, own.localName);
    if (UNDRAWN.has(tag) || tag === "area") return;
    const style = getComputedStyle(element);
    const display = style.display;
    if (display === "none") return;
    const isMarked = own.matches(MARKED); // Few are, and one question costs less than one for each.
    if (isMarked && own.inert && !this.dialog.blocking) return;
    const isInline = display === "inline" || display === "contents";
    if (isInline ? around.inView : !element.checkVisibility({ opacityProperty: true })) {
      if (isFaded(element, style) || !(isInline || element.checkVisibility())) return;
    }
    const clips = !isInline && style.overflow !== "visible";
    const position = isInline ? "static" : style.position;
    // What flows inside a box far below the viewport is down there too, and need not be measured.
    const isFar = around.far && !clips && position === "static" && !SIZED.has(tag) && own.firstChild;
    const box = isFar ? around.far : element.getBoundingClientRect();
    if (clips && !NATIVE.has(tag) && isCollapsed(element, style, box)) return;
    const ariaHidden = isMarked && element.getAttribute("aria-hidden") === "true";
    const role = isMarked && element.getAttribute("role");
    const invisible = style.visibility !== "visible";
    if (invisible && LEAVES.has(tag)) return;
    this.elements++;

    const clip = position === "fixed" ? viewportBox() : around.clip;
    const inView = display === "contents" ? around.inView : overlaps(box, clip);
    const cursor = style.cursor;
    const ticker = around.ticker || isTicker(element);
    let flags = (inView && IN_VIEW) | (ticker && TICKER) | layoutOf(tag, display, around.style);
    if (!invisible) {
      if (cursor !== around.cursor && HAND_CURSORS.has(cursor)) flags |= POINTER;
      if (listening.has(element)) flags |= LISTENER;
      if (isMarked) flags |= flagsOf(own, tag, box);
      if (element === this.dialog.element && this.dialog.blocking) flags |= MODAL;
    }
    if (ariaHidden && !showsHidden && !(flags & POINTER) && isDecoration(element)) {
      this.hiddenText += own.textContent.trim().length;
      return;
    }
    const [tall, far] = [box.height > this.height, box.top > 2 * this.height && box];
    const inner = {
      clip,
      style,
      cursor,
      inView,
      invisible,
      ticker,
      tall,
      far,
      hidden: around.hidden || ariaHidden,
      struck: around.struck || isStruck(style),
      depth: around.depth + 1,
    };
    if (clips && !is(element, "html, body")) {
      if (position !== "static" || /auto|scroll/.test(style.overflow)) inner.clip = intersect(box, clip);
      if (!LEAVES.has(tag) && scrolls(element, style)) flags |= SCROLLER;
    }
    this.noteHost(element, tag, box);
    if (around.depth > MAX_DEPTH && !NATIVE.has(tag)) return this.children(element, tag, inner, out);

    const children = [];
    if (!LEAVES.has(tag) && !(flags & EDITABLE)) this.children(element, tag, inner, children);
    if (!(flags & BLOCK) && children.some((child) => child[2] & BLOCK)) flags |= BLOCK;
    const notable =
      !invisible &&
      ((NATIVE.has(tag) && tag !== "br") || role || flags & (POINTER | LISTENER | SCROLLER | FOCUSABLE | EDITABLE));
    const label = notable || (isMarked && element.hasAttribute("aria-label")) ? labelOf(element) : "";
    const firstClass = FIRST_WORD.exec(element.getAttribute("class") ?? "")?.[0] ?? ""; // classList is slower.
    const row = [idOf(element), invisible ? "div" : tag, flags, label, firstClass, children];
    const hasCounts = isMarked && (spans(own) || (tag === "table" && own.hasAttribute("aria-rowcount")));
    if (notable || hasCounts) row.push(this.details(element, tag, flags, label, box));
    out.push(row);
    if (tag !== "img" || !element.useMap) return;
    for (const area of areasOf(element)) {
      const name = labelOf(area);
      if (looksClickable(area))
        out.push([idOf(area), "area", flags, name, "", [], this.details(area, "area", 0, name)]);
    }
  }

  children(element, tag, around, out) {
    let nodes = this.stretch.childrenOf(element);
    if (shadowOf(element)) watch(shadowOf(element));
    if (tag === "details" && !element.open) nodes = element.querySelectorAll(":scope > summary");
    let seen = 0,
      skipped = [],
      below = false;
    let left = nodes.length;
    for (const node of nodes) {
      left--;
      if (!isElement(node)) {
        if (skipped.length) skipped.push(node);
        else this.text(node, around, out);
        continue;
      }
      if (!this.whole && (++seen > RUN || this.elements > QUOTA) && !this.isKept(node)) {
        // In a long run, everything after the first row far below the viewport is below it too.
        // Not so the last few: drawers and toasts are appended there.
        const box = below && left > 20 && tagOf(node) === tagOf(skipped[0]) ? null : node.getBoundingClientRect();
        if (box && !dom(node).firstChild && !node.checkVisibility() && !shadowOf(node)) continue;
        below = !box || box.top > 2 * this.height;
        if (!box || (!overlaps(box, around.clip) && (box.height || !node.firstElementChild))) {
          skipped.push(node);
          continue;
        }
      }
      if (skipped.length) out.push(gap(skipped.splice(0)));
      this.element(node, around, out);
    }
    if (skipped.length) out.push(gap(skipped));
  }

  isKept(element) {
    if (!this.signposts) {
      this.signposts = [...document.querySelectorAll(SIGNPOSTS)].slice(0, 200);
      for (const signpost of this.signposts) lineage(signpost).forEach((each) => this.kept.add(each));
    }
    return this.kept.has(element);
  }

  noteHost(element, tag, box) {
    const custom = tag.includes("-") && is(element, ":defined");
    if (!custom && !(HOSTS.has(tag) && (this.small || (!dom(element).firstChild && box.height > 8)))) return;
    if (shadowOf(element) || probed.has(element) || this.hosts.length >= 300) return;
    this.hosts.push(idOf(element));
  }

  details(element, tag, flags, label, box) {
    const details = {
      role: element.getAttribute("role")?.trim().split(" ")[0],
      value: valueOf(element)?.slice(0, 2000),
    };
    const states = statesOf(element);
    if (!states.length && /(^|[\s_-])(active|selected)(\s|$)/.test(element.getAttribute("class")))
      states.push("looks selected");
    if (states.length) details.states = states;
    if (!label && !/[\p{L}\d]/u.test(dom(element).textContent)) details.hint = hintOf(element);
    if (tag === "input") details.type = element.type;
    if ((tag === "a" || tag === "area") && element.hasAttribute("href"))
      details.url = this.urls ? String(element.href).slice(0, 500) : "#";
    if (tag === "label" && element.control) {
      const standsIn = /checkbox|radio|file/.test(element.control.type) && !element.control.checkVisibility();
      details.type = standsIn ? element.control.type : "for";
    }
    if (tag === "select") {
      details.options = [...element.options]
        .slice(0, this.urls ? 500 : element.options.length > 12 ? 8 : 12)
        .map((option) => option.label);
      details.total = element.options.length;
    }
    if (element.hasAttribute("aria-rowcount")) details.total = Math.max(0, element.getAttribute("aria-rowcount") | 0);
    if (SIZED.has(tag)) details.size = [Math.round(box.width), Math.round(box.height)];
    if (tag === "iframe")
      details.url = (element.getAttribute("src") ?? element.getAttribute("data") ?? "").slice(0, 200);
    if (flags & SCROLLER) details.scrolled = scrolledShare(element);
    if (/^t[dh]$/.test(tag) && spans(element)) details.span = [element.colSpan, element.rowSpan];
    return details;
  }
}

const overlaps = (a, b) => a.right > b.left && a.left < b.right && a.bottom > b.top && a.top < b.bottom;
const intersect = (a, b) => ({
  left: Math.max(a.left, b.left),
  top: Math.max(a.top, b.top),
  right: Math.min(a.right, b.right),
  bottom: Math.min(a.bottom, b.bottom),
});
const spans = (cell) => cell.colSpan > 1 || cell.rowSpan > 1;
const isStruck = (style) => style.textDecorationLine.includes("line-through");
/** What a dialog puts at its ends to catch the Tab key. */
const isFocusGuard = (element, box) => !dom(element).firstChild && Math.min(box.width, box.height) <= 1;

/** Of what is hidden from screen readers, a tall box with text is content, such as the lines of a code editor. */
function isDecoration(element) {
  const text = dom(element).textContent;
  if (text.length >= 200 || is(element, TABBABLE) || element.querySelector(TABBABLE)) return false;
  return !/\S/.test(text) || !(dom(element).offsetHeight >= 100) || Boolean(element.querySelector("img"));
}

/** The flags that attributes give. */
function flagsOf(element, tag, box) {
  const listens = element.hasAttribute("onclick") || (element.draggable && !NATIVE.has(tag));
  const isFocusable = element.hasAttribute("tabindex") && element.tabIndex >= 0 && !isFocusGuard(element, box);
  const isEditor = (tag === "body" || element.hasAttribute("contenteditable")) && element.isContentEditable;
  return (listens && LISTENER) | (isFocusable && FOCUSABLE) | (isEditor && EDITABLE);
}

function boxOf(node) {
  const range = new Range();
  range.selectNodeContents(node);
  return range.getBoundingClientRect();
}

function layoutOf(tag, display, parentStyle) {
  if (display === "inline" || display === "contents" || display.startsWith("ruby")) return tag === "br" ? BLOCK : 0;
  const inRow = INLINE.has(tag) && parentStyle.display.endsWith("flex") && parentStyle.flexDirection === "row";
  return display.startsWith("inline") || inRow ? SPACED : BLOCK;
}

function scrolls(element, style) {
  // The body's overflow is the viewport's, unless the root has one of its own.
  if (element === document.body && getComputedStyle(rootElement()).overflow === "visible") return false;
  return (
    (/auto|scroll/.test(style.overflowY) && element.scrollHeight > element.clientHeight + 4) ||
    (/auto|scroll/.test(style.overflowX) && element.scrollWidth > element.clientWidth + 4)
  );
}

function scrolledShare(element) {
  const room = element.scrollHeight - element.clientHeight;
  const share =
    room > 4 ? element.scrollTop / room : Math.abs(element.scrollLeft) / (element.scrollWidth - element.clientWidth);
  return Math.round(100 * share) || 0;
}

/** Stands for siblings that were not read. */
function gap(nodes) {
  const elements = nodes.filter((node) => isElement(node) && !UNDRAWN.has(tagOf(node)));
  const last = nodes.findLast((node) => isElement(node) || /\S/.test(node.data));
  return [idOf(nodes[0]), "#gap", BLOCK, "", "", [], { total: elements.length, last: idOf(last) }];
}

/** Read a subtree (0: the document), or the stretch from `first` to `last`. Null if it is gone. */
api.walk = (id, options) => {
  const root = options.last ? commonAncestor(id, options.last) : id ? nodeOf(id) : rootElement();
  if (!root && id) return null;
  if (options.baseline) forgetChanges();
  let walk = new Walk(options);
  let nodes = root ? walk.read(root) : [];
  if (!id && showsHidden !== (!walk.dialog.blocking && walk.hiddenText > 4 * walk.exposedText)) {
    showsHidden = !showsHidden;
    nodes = new Walk(options).read(root);
  }
  noteProbed(walk.hosts);
  const page = document.scrollingElement;
  return {
    nodes,
    hosts: walk.hosts,
    axHidden: showsHidden,
    title: document.title,
    loading: document.readyState === "loading",
    scroll: [scrollY, innerHeight, page?.scrollHeight ?? 0].map(Math.round),
  };
};
