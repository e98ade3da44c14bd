// The drawn structure of a document: text, geometry and cursors.

import { boxOf, intersect, overlaps, scrolls, viewportBox } from "./boxes.js";
import {
  BLOCK,
  EDITABLE,
  FOCUSABLE,
  IN_VIEW,
  LISTENER,
  MAX_DEPTH,
  MODAL,
  POINTER,
  PREFORMATTED,
  SCROLLER,
  SPACED,
  TABLE_ROLES,
  TEXT,
  TICKER,
  TRANSPARENT,
} from "./constants.js";
import { dom, hasFewer, is, isElement, isLoading, isText, known, rootElement, shownTag, tagOf } from "./dom.js";
import { noteClipping, noteDrawn } from "./drawn.js";
import { fallbackRows, fallbackTable } from "./fallback.js";
import { generatedBy } from "./generated.js";
import { labelOf } from "./labels.js";
import { listening, looksClickable } from "./listeners.js";
import { topDialog } from "./modal.js";
import { forgetChanges, ticksWhole, watch } from "./mutations.js";
import { commonAncestor, idOf, nodeOf, Stretch } from "./numbers.js";
import { areApart, isInStruck, isPartOfNumber, isStruck, keepsSpace, struckOut, unfoldedPart } from "./pieces.js";
import { detailsOf, flagsOf, gap, layoutOf, LEAVES, NATIVE, SIZED, spans } from "./rows.js";
import { CONTROLS, UNDRAWN } from "./selectors.js";
import { generating } from "./sheets.js";
import { isGutter, isSurfaceBox, surfaceOf, surfacesIn } from "./surfaces.js";
import { closest, lineage, parentOf, shadowOf } from "./tree.js";
import { roomForRows } from "./virtual.js";
import { areasOf, isCollapsed, isFaded, isTransparent, isVisible } from "./visibility.js";
/** @import { Edges } from "./boxes.js" */
/** @import { Row } from "./rows.js" */

/** @typedef {{ whole?: boolean, first?: number, last?: number, urls?: boolean, options?: boolean, baseline?: boolean }} WalkOptions */
/**
 * What a node takes over from the elements around it.
 * @typedef {object} Around
 * @property {Edges} clip
 * @property {CSSStyleDeclaration} style
 * @property {string} cursor
 * @property {boolean} inView
 * @property {number} depth
 * @property {boolean} ticker
 * @property {boolean} struck
 * @property {boolean} [invisible]
 * @property {boolean} [isMarked] Whether the parent has an attribute that matters.
 * @property {boolean} [transparent]
 * @property {boolean} [inHost] In a shadow host, where other style sheets apply.
 * @property {boolean} [hidden] From assistive technology.
 * @property {boolean} [tall] Taller than the viewport.
 * @property {DOMRect | false} [far] The box, if it lies far below the viewport.
 */

const RUN = 120; // Siblings read before the rest of a run is only counted.
const QUOTA = 5000; // Elements read before only the viewport, landmarks and headings are.
const SIGNPOSTS = "h1, h2, h3, main, nav, aside, footer, form, table, iframe, [role=main], [role=navigation]";
const HOSTS = new Set(
  "div span section article aside header footer main nav p body blockquote h1 h2 h3 h4 h5 h6".split(" "),
);
const HAND_CURSORS = new Set(["pointer", "grab", "move"]);
const TABBABLE = ":is(a[href], button, input, select, textarea):not([tabindex='-1'])";
const ROW_STATES = "tr:is([aria-level], [aria-expanded], [aria-selected])";
const MARKED = `body, [role], [aria-hidden], [aria-label], [inert], [onclick], [draggable], [tabindex],
  [contenteditable], [hidden], [colspan], [rowspan], [aria-rowcount], [aria-sort], ${ROW_STATES}`;
const FIRST_WORD = /\S+/;
/** @type {WeakSet<Node>} */
const probed = new WeakSet();
let showsHidden = false; // The page hides what it draws from assistive technology.

/** @param {number[]} ids */
export const noteProbed = (ids) => ids.forEach((id) => nodeOf(id) && probed.add(known(nodeOf(id))));

export class Walk {
  /** @param {WalkOptions} options */
  constructor({ whole = false, first = 0, last = 0, urls = false, options = false, baseline = false }) {
    this.baseline = baseline;
    this.whole = whole;
    this.wanted = { urls, options };
    this.stretch = new Stretch(first, last);
    this.height = innerHeight;
    this.dialog = topDialog();
    this.kept = new Set(lineage(this.dialog.element));
    this.small = hasFewer(document, 300);
    /** @type {number[]} */
    this.hosts = []; // Elements that may have a closed shadow root, which only DevTools can tell.
    /** @type {number[]} */
    this.otherHosts = []; // Those that hardly will.
    this.elements = 0;
    this.exposedText = 0;
    this.hiddenText = 0;
    this.keepsSignposts = false;
    /** @type {Text | null} */
    this.lastText = null; // If the next text would run on from it.
    /** @type {{ row: Row, data: string, style: CSSStyleDeclaration } | null} */
    this.blank = null; // White space whose style is only asked for if a text follows on its line.
    this.generating = generating(document).selector;
    this.surfaces = surfacesIn(document);
  }

  /** @param {Node} node */
  read(node) {
    const parent = parentOf(node);
    /** @type {Row[]} */
    const out = [];
    const canvas = closest(parent, "canvas");
    if (canvas) return isVisible(canvas) && fallbackTable(canvas)?.contains(node) ? fallbackRows(node, true) : out;
    if (parent && !isVisible(parent)) return out;
    this.lastText = this.blank = null;
    const style = getComputedStyle(parent ?? /** @type {Element} */ (node));
    const around = {
      clip: viewportBox(),
      style,
      cursor: style.cursor,
      inView: true,
      depth: 0,
      ticker: lineage(parent, 3).some(ticksWhole),
      struck: isInStruck(parent),
      inHost: lineage(parent).some(shadowOf),
    };
    if (isElement(node)) this.element(node, around, out);
    else this.text(node, around, out);
    return out;
  }

  /**
   * @param {Node} node
   * @param {Around} around
   * @param {Row[]} out
   */
  text(node, around, out) {
    if (!isText(node) || around.invisible) return;
    const data = node.data;
    if (!/\S/.test(data)) {
      if (!data) return;
      this.lastText = null;
      if ((out.at(-1)?.[2] ?? 0) & BLOCK) return;
      const row = space();
      this.keepBlank();
      this.blank = { row, data, style: around.style };
      out.push(row);
      return;
    }
    this.keepBlank();
    let inView = around.inView;
    if (inView && around.tall) inView = overlaps(boxOf(node), around.clip);
    this[around.hidden ? "hiddenText" : "exposedText"] += data.length;
    out.push(textRow(node, areApart(this.lastText, node) ? ` ${data}` : data, around, inView));
    this.lastText = node;
  }

  keepBlank() {
    const blank = this.blank;
    this.blank = null;
    if (blank && keepsSpace(blank.data, blank.style)) blank.row.splice(2, 2, PREFORMATTED, blank.data);
  }

  /**
   * Puts generated text around an element's content. Its rows have the element's number.
   * @param {Element} element
   * @param {Around} around
   * @param {Row[]} content
   */
  generated(element, around, content) {
    const [before, after] = generatedBy(element).map((each) => {
      if (!each) return [];
      const { text, style, isApart } = each;
      const row = textRow(element, text, { ...around, style, struck: around.struck || isStruck(style) }, around.inView);
      return isApart ? [space(), row, space()] : [row];
    });
    if (!this.stretch.startsIn(element)) content.unshift(...before);
    if (!this.stretch.endsIn(element)) content.push(...after);
  }

  /**
   * @param {Element} element
   * @param {Around} around
   * @param {Row[]} out
   */
  element(element, around, out) {
    const own = dom(element);
    const tag = shownTag(element, own.localName);
    if (UNDRAWN.has(tag) || tag === "area") return;
    if (this.baseline) noteDrawn(element);
    const style = getComputedStyle(element);
    const display = style.display;
    if (display === "none") return;
    const isMarked = own.matches(MARKED); // Few are, and one question costs less than one for each.
    if (isMarked && own.inert && !this.dialog.blocking) return;
    const isInline = display === "inline" || display === "contents";
    let transparent = around.transparent;
    if (isInline ? around.inView : !element.checkVisibility({ opacityProperty: true })) {
      if (isFaded(element, style) || !(isInline || element.checkVisibility())) return;
      transparent ||= isTransparent(element, style);
    }
    const clips = !isInline && style.overflow !== "visible";
    const position = isInline ? "static" : style.position;
    // What flows inside a box far below the viewport is down there too, and need not be measured.
    const isFar = around.far && !clips && position === "static" && !SIZED.has(tag) && own.firstChild;
    const box = (isFar && around.far) || element.getBoundingClientRect();
    if (clips && this.baseline) noteClipping(element, box);
    if (clips && !NATIVE.has(tag) && isCollapsed(element, style, box)) return;
    const ariaHidden = isMarked && element.getAttribute("aria-hidden") === "true";
    const role = isMarked && element.getAttribute("role");
    const invisible = style.visibility !== "visible";
    if (invisible && LEAVES.has(tag)) return;
    this.elements++;

    const clip = position === "fixed" ? viewportBox() : around.clip;
    const inView = display === "contents" ? around.inView : overlaps(box, clip);
    const cursor = style.cursor;
    const ticker = around.ticker || ticksWhole(element);
    let flags = (inView ? IN_VIEW : 0) | (ticker ? TICKER : 0) | layoutOf(tag, display, around.style);
    const isSurface =
      (around.inHost ? isSurfaceBox(element) : this.surfaces.has(element)) ||
      ((isMarked || own.editContext) && surfaceOf(element));
    const breaksLine = flags & (BLOCK | SPACED);
    if (!invisible) {
      if (transparent) flags |= TRANSPARENT;
      if (cursor !== around.cursor && HAND_CURSORS.has(cursor)) flags |= POINTER;
      if (listening.has(element)) flags |= LISTENER;
      if (isMarked) flags |= flagsOf(own, tag, box);
      if (isSurface) flags |= EDITABLE;
      if (element === this.dialog.element && this.dialog.blocking) flags |= MODAL;
    }
    if (ariaHidden && isGutter(element)) return;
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
      isMarked,
      transparent,
      inHost: around.inHost,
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
    this.noteHost(element, tag, box, inView);
    if (around.depth > MAX_DEPTH && !NATIVE.has(tag)) return this.children(element, tag, inner, out);

    /** @type {Row[]} */
    const children = [];
    if (breaksLine) this.lastText = this.blank = null;
    const fallback = tag === "canvas" && !invisible && fallbackTable(element);
    // All that an empty rich editor draws is the prompt that CSS writes into it.
    const isOpaque = flags & EDITABLE && (isSurface || /\S/.test(own.textContent) || !hasFewer(element, 20));
    if (fallback) children.push(...fallbackRows(fallback, inView));
    else if (!LEAVES.has(tag) && !isOpaque) {
      this.children(element, tag, inner, children);
      if (inner.inHost || tag === "q" || (this.generating && own.matches(this.generating)))
        this.generated(element, inner, children);
    } else if (isSurface) for (const control of controlsOver(element)) this.element(control, inner, children);
    if (breaksLine) this.lastText = this.blank = null;
    if (!(flags & BLOCK) && children.some((child) => child[2] & BLOCK)) flags |= BLOCK;
    const notable =
      !invisible &&
      ((NATIVE.has(tag) && tag !== "br") || role || flags & (POINTER | LISTENER | SCROLLER | FOCUSABLE | EDITABLE));
    const label = notable || (isMarked && element.hasAttribute("aria-label")) ? labelOf(element) : "";
    const firstClass = FIRST_WORD.exec(element.getAttribute("class") ?? "")?.[0] ?? ""; // classList is slower.
    /** @type {Row} */
    const row = [idOf(element), invisible ? "div" : tag, flags, label, firstClass, children];
    const hasCounts =
      isMarked &&
      (spans(own) ||
        own.ariaSort ||
        (tag === "tr" && own.matches(ROW_STATES)) ||
        (tag === "table" && own.hasAttribute("aria-rowcount")));
    const room = tag === "table" || (role && TABLE_ROLES.includes(role)) ? roomForRows(element) : 0;
    if (notable || hasCounts || room) row.push(detailsOf(element, tag, flags, label, this.wanted, box));
    if (room) known(row[6]).total ||= room;
    out.push(row);
    if (tag !== "img") return;
    const image = /** @type {HTMLImageElement} */ (element);
    if (!image.useMap) return;
    for (const area of areasOf(image)) {
      const name = labelOf(area);
      if (looksClickable(area))
        out.push([idOf(area), "area", flags, name, "", [], detailsOf(area, "area", 0, name, this.wanted)]);
    }
  }

  /**
   * @param {Element} element
   * @param {string} tag
   * @param {Around} around
   * @param {Row[]} out
   */
  children(element, tag, around, out) {
    const nodes = ((tag === "details" || around.isMarked) && unfoldedPart(element)) || this.stretch.childrenOf(element);
    const shadow = shadowOf(element);
    if (shadow) watch(shadow);
    if (shadow) around.inHost = true;
    /** @type {Node[]} */
    const skipped = [];
    let seen = 0;
    let below = false;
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
        /** @type {DOMRect | null} */
        const box = below && left > 20 && tagOf(node) === tagOf(skipped[0]) ? null : node.getBoundingClientRect();
        if (box && !dom(node).firstChild && !node.checkVisibility() && !shadowOf(node)) continue;
        below = !box || box.top > 2 * this.height;
        if (!box || (!overlaps(box, around.clip) && (box.height || !node.firstElementChild))) {
          if (box && !box.height && this.baseline) noteDrawn(node);
          skipped.push(node);
          continue;
        }
      }
      if (skipped.length) out.push(gap(skipped.splice(0)));
      this.element(node, around, out);
    }
    if (skipped.length) out.push(gap(skipped));
  }

  /** @param {Element} element */
  isKept(element) {
    if (!this.keepsSignposts) {
      this.keepsSignposts = true;
      const signposts = [...document.querySelectorAll(SIGNPOSTS)].slice(0, 200);
      for (const signpost of signposts) lineage(signpost).forEach((each) => this.kept.add(each));
    }
    return this.kept.has(element);
  }

  /**
   * @param {Element} element
   * @param {string} tag
   * @param {DOMRect} box
   * @param {boolean} inView
   */
  noteHost(element, tag, box, inView) {
    const custom = tag.includes("-") && is(element, ":defined");
    if (!(custom || HOSTS.has(tag)) || probed.has(element) || shadowOf(element)) return;
    const isLikely =
      custom || this.small || (box.height > 8 && (!dom(element).firstChild || (inView && tag === "div")));
    (isLikely && this.hosts.length < 300 ? this.hosts : this.otherHosts).push(idOf(element));
  }
}

/**
 * What lies over the text of a code editor, such as its bar for searching.
 * @param {Element} box
 */
function controlsOver(box) {
  const { input, sheet } = known(surfaceOf(box));
  const isOver = (/** @type {Element} */ each) =>
    each !== input &&
    (sheet === box || !sheet.contains(each)) &&
    !each.closest("[aria-hidden=true]") &&
    isVisible(each);
  const controls = box === input ? [] : [...box.querySelectorAll(CONTROLS)].filter(isOver);
  return controls.filter((each) => !controls.some((other) => other !== each && other.contains(each)));
}

/** @returns {Row} */
const space = () => [0, TEXT, 0, " "];

/**
 * @param {Node} node
 * @param {string} text
 * @param {Around} around
 * @param {boolean} inView
 * @returns {Row}
 */
function textRow(node, text, { style, struck, ticker, transparent }, inView) {
  const flags = (inView ? IN_VIEW : 0) | (ticker ? TICKER : 0) | (transparent ? TRANSPARENT : 0);
  return [idOf(node), TEXT, flags | (keepsSpace(text, style) ? PREFORMATTED : 0), struck ? struckOut(text) : text];
}

/**
 * Of what is hidden from screen readers, a tall box with text is content, such as the lines of a code editor.
 * @param {Element} element
 */
function isDecoration(element) {
  const text = dom(element).textContent;
  if (
    text.length >= 200 ||
    is(element, `thead, ${TABBABLE}`) ||
    element.querySelector(TABBABLE) ||
    isPartOfNumber(element)
  )
    return false;
  return !/\S/.test(text) || !(Number(dom(element).offsetHeight) >= 100) || Boolean(element.querySelector("img"));
}

/**
 * Read a subtree (0: the document), or the stretch from `first` to `last`. Null if it is gone.
 * @param {number} id
 * @param {WalkOptions} options
 */
export function walk(id, options) {
  const root = options.last ? commonAncestor(id, options.last) : id ? nodeOf(id) : rootElement();
  if (!root && id) return null;
  if (options.baseline) forgetChanges();
  const pass = new Walk(options);
  let nodes = root ? pass.read(root) : [];
  if (root && !id && showsHidden !== (!pass.dialog.blocking && pass.hiddenText > 4 * pass.exposedText)) {
    showsHidden = !showsHidden;
    nodes = new Walk(options).read(root);
  }
  noteProbed(pass.hosts);
  const page = document.scrollingElement;
  return {
    nodes,
    hosts: pass.hosts,
    otherHosts: pass.otherHosts,
    axHidden: showsHidden,
    title: document.title,
    loading: isLoading(),
    scroll: [scrollY, innerHeight, page?.scrollHeight ?? 0].map(Math.round),
  };
}
