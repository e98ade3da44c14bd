// The live page as HTML, with its shadow roots flattened in, for reading.

import { BLOCK, STAND_INS, STRUCK } from "./constants.js";
import { dom, is, isElement, isFrame, isTag, isText, known, rootElement, tagOf } from "./dom.js";
import { fallbackTable } from "./fallback.js";
import { generatedBy } from "./generated.js";
import { labelOf } from "./labels.js";
import { commonAncestor, elementOf, idOf, Stretch } from "./numbers.js";
import { areApart, isInStruck, isStruck, keepsSpace, struckOut, unfoldedPart } from "./pieces.js";
import { layoutOf, LEAVES, NATIVE } from "./rows.js";
import { CONTROLS, TOGGLES, UNDRAWN } from "./selectors.js";
import { isGutter, surfaceOf } from "./surfaces.js";
import { isHidden, tidy } from "./text.js";
import { parentOf, queryAll, shadowOf } from "./tree.js";
import { isSecret, valueOf } from "./values.js";
import { isCollapsed, isFaded } from "./visibility.js";
/** @import { Generated } from "./generated.js" */

const VOID = new Set("area br col hr img input source track wbr".split(" "));
const STRUCTURE = new Set("html body table caption thead tbody tfoot tr th td ul ol li dl dt dd p pre br".split(" "));
const LABELLED_PICTURES = "img[alt]:not([alt='']), svg[aria-label]";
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
 * What a node takes over from the elements around it.
 * @typedef {{ style: CSSStyleDeclaration, struck: boolean, inPre: boolean }} Setting
 */

/** Strings of markup. A frame leaves its node number among them, and an editor minus that, for the caller to fill in. */
class Markup {
  /** @param {Stretch} stretch */
  constructor(stretch) {
    this.stretch = stretch;
    /** @type {(string | number)[]} */
    this.parts = [""];
    /** @type {Text | null} */
    this.lastText = null; // If the next text would run on from it.
  }

  /** @param {string} markup */
  write(markup) {
    this.parts[this.parts.length - 1] += markup;
  }

  /**
   * @param {Element} element
   * @param {string} name
   * @param {string[][]} attributes
   * @param {() => void} writeContent
   */
  tag(element, name, attributes, writeContent) {
    this.write(`<${name}${attributes.map(([key, value]) => ` ${key}="${escapeHtml(value)}"`).join("")}>`);
    if (isFrame(element)) this.parts.push(idOf(element), "");
    else writeContent();
    if (!VOID.has(name)) this.write(`</${name}>`);
  }

  /**
   * With hidden elements and all attributes.
   * @param {Node} node
   */
  source(node) {
    if (isText(node)) this.write(escapeHtml(node.data));
    if (!isElement(node) || is(node, "script, style")) return;
    const attributes = attributesOf(node, node.getAttributeNames());
    this.tag(node, tagOf(node), attributes, () => this.stretch.childrenOf(node).forEach((each) => this.source(each)));
  }

  /**
   * @param {string} text
   * @param {Setting} setting
   */
  words(text, { style, struck, inPre }) {
    const escaped = escapeHtml(struck ? struckOut(text, STAND_INS[STRUCK]) : text);
    if (inPre || !keepsSpace(text, style)) return this.write(escaped);
    const kept = escaped.replace(/^[ \xa0]+|[ \xa0]{2,}|\t/gm, (run) =>
      run.replace(/./g, (each) => STAND_INS[each] ?? STAND_INS[" "]),
    );
    this.write(kept.replaceAll("\n", "<br>"));
  }

  /**
   * @param {Generated | null} generated
   * @param {Setting} setting
   */
  generated(generated, setting) {
    if (!generated) return;
    const { text, style, isApart } = generated;
    if (isApart) this.write(" ");
    this.words(text, { ...setting, style, struck: setting.struck || isStruck(style) });
    if (isApart) this.write(" ");
    this.lastText = null;
  }

  /**
   * As a person sees it.
   * @param {Node} node
   * @param {Setting} setting
   */
  drawn(node, setting) {
    if (isElement(node)) return this.element(node, setting);
    if (!isText(node) || !node.data || setting.style.visibility !== "visible") return;
    if (areApart(this.lastText, node)) this.write(" ");
    this.words(node.data, setting);
    this.lastText = node;
  }

  /**
   * @param {Element} element
   * @param {Setting} setting
   */
  element(element, setting) {
    const tag = tagOf(element);
    if (UNDRAWN.has(tag) || isHidden(element)) return;
    const style = getComputedStyle(element);
    if (isFaded(element, style) || (LEAVES.has(tag) && style.visibility !== "visible")) return;
    if (
      style.overflow !== "visible" &&
      !NATIVE.has(tag) &&
      isCollapsed(element, style, element.getBoundingClientRect())
    )
      return;
    if (element.ariaHidden === "true" && isGutter(element)) return;
    if (style.visibility === "visible" && (surfaceOf(element) || hasLines(element)))
      return void this.parts.push(-idOf(element), "");
    const fallback = tag === "canvas" && style.visibility === "visible" && fallbackTable(element);
    if (fallback) return this.source(fallback);
    if (is(element, TOGGLES)) return this.write(dom(element).checked ? " ☑ " : " ☐ ");
    if (is(element, "input, select, textarea"))
      return this.write(escapeHtml(` ${valueOf(element) ?? labelOf(element)} `));
    const attributes = attributesOf(
      element,
      SHOWN_ATTRIBUTES.filter((name) => element.hasAttribute(name)),
    );
    if (isTag(element, "a") && /^(https?|mailto):/.test(element.href)) attributes.push(["href", element.href]);
    if (isTag(element, "img")) attributes.push(["src", element.src.startsWith("data:") ? "" : element.src]);
    const layout = layoutOf(tag, style.display, setting.style);
    const name = nameFor(element, tag, layout);
    const gap = layout && !STRUCTURE.has(name) && !setting.inPre ? " " : "";
    const inner = { style, struck: setting.struck || isStruck(style), inPre: setting.inPre || tag === "pre" };
    if (layout) this.lastText = null;
    this.write(gap);
    this.tag(element, name, attributes, () => {
      const [before, after] = generatedBy(element, tag);
      this.write(escapeHtml(captionOf(element, tag)));
      if (!this.stretch.startsIn(element)) this.generated(before, inner);
      for (const child of /^(video|audio|progress|meter)$/.test(tag)
        ? []
        : (unfoldedPart(element) ?? this.stretch.childrenOf(element)))
        this.drawn(child, inner);
      if (!this.stretch.endsIn(element)) this.generated(after, inner);
    });
    this.write(gap);
    if (layout) this.lastText = null;
  }
}

/**
 * A table's cell has no room for them.
 * @param {Element} element
 */
const hasLines = (element) => isTag(element, "textarea") && element.value.includes("\n") && !element.closest("td");

/**
 * @param {Element} element
 * @param {string[]} names
 */
const attributesOf = (element, names) =>
  names.map((name) => [name, name === "value" && isSecret(element) ? "••••" : known(element.getAttribute(name))]);

/**
 * A converter goes by tags, so one that says nothing of its content is named for how it is drawn.
 * @param {Element} element
 * @param {string} tag
 * @param {number} layout
 */
function nameFor(element, tag, layout) {
  if (isFrame(element) || tag === "frameset" || tag === "form") return "div";
  const isPlain = /^(span|s|del|strike|q)$|-/.test(tag) || element instanceof SVGElement;
  return !isPlain
    ? tag
    : layout === BLOCK && !is(element, "a *, button *, :is(h1, h2, h3, h4, h5, h6) *")
      ? "div"
      : "span";
}

/**
 * The label of a drawing or of a shape in one, or of a link that shows nothing but an icon.
 * @param {Element} element
 * @param {string} tag
 */
function captionOf(element, tag) {
  const isIcon = tag === "a" && !/\S/.test(element.textContent) && !element.querySelector(LABELLED_PICTURES);
  const label = isIcon || element instanceof SVGElement ? labelOf(element) : "";
  return label && ` ${label} `;
}

/**
 * Strings of HTML between the node numbers of frames. `source` keeps hidden elements and all attributes.
 * @param {number} id
 * @param {number} last
 * @param {boolean} source
 */
export function html(id, last, source) {
  const root = last ? commonAncestor(id, last) : id || source ? elementOf(id) : (document.body ?? rootElement());
  const markup = new Markup(new Stretch(last && id, last));
  if (root && source) markup.source(root);
  else if (root) {
    const parent = parentOf(root);
    markup.drawn(root, { style: getComputedStyle(parent ?? root), struck: isInStruck(parent), inPre: false });
  }
  return markup.parts;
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
