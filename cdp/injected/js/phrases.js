// Finding a phrase in a text, and in the text nodes of an element.

import { AS_TYPED } from "./constants.js";
import { is, isElement, isText, known, tagOf } from "./dom.js";
import { UNDRAWN } from "./selectors.js";
import { isHidden } from "./text.js";
import { childrenOf } from "./tree.js";

/** @typedef {[from: number, to: number]} Span */

const MOST_FOUND = 1000;

/**
 * For a character as a keyboard gives it, or as typography has it.
 * @param {string} character
 */
function eitherForm(character) {
  const typed = AS_TYPED[character] || character;
  const forms = [typed, typed.normalize("NFD"), ...Object.keys(AS_TYPED).filter((each) => AS_TYPED[each] === typed)];
  return `(?:${[...new Set(forms)].map((each) => RegExp.escape(each)).join("|")})`;
}

/**
 * Where a phrase stands, overlaps included. Prose may differ from it in its spaces and its typography.
 * @param {string} text
 * @param {string} phrase
 * @param {boolean} isProse
 * @returns {Span[]}
 */
export function spansOf(text, phrase, isProse) {
  /** @type {Span[]} */
  const spans = [];
  for (let at = text.indexOf(phrase); at >= 0 && spans.length < MOST_FOUND; at = text.indexOf(phrase, at + 1))
    spans.push([at, at + phrase.length]);
  if (!isProse || phrase.length > 2000 || !/\S/.test(phrase)) return spans;
  const source = phrase.normalize().replace(/(\s+)|./gsu, (each, blank) => (blank ? "\\s+" : eitherForm(each)));
  const loose = text.matchAll(new RegExp(source, "g")).take(MOST_FOUND).toArray();
  return loose.length > spans.length ? loose.map((each) => [each.index, each.index + each[0].length]) : spans;
}

/** The visible text of an element, with a line break between blocks, and the way back to its nodes. */
export class FlatText {
  /** @param {Element} root */
  constructor(root) {
    this.text = "";
    /** @type {{ node: Text, start: number }[]} */
    this.pieces = [];
    childrenOf(root).forEach((child) => this.add(child));
  }

  /** @param {Node} node */
  add(node) {
    if (isText(node)) {
      this.pieces.push({ node, start: this.text.length });
      this.text += node.data;
    } else if (isElement(node) && !UNDRAWN.has(tagOf(node)) && !is(node, "textarea, select") && !isHidden(node)) {
      const isBlock = is(node, "br") || !/^(inline|contents|ruby)/.test(getComputedStyle(node).display);
      if (isBlock) this.breakLine();
      childrenOf(node).forEach((child) => this.add(child));
      if (isBlock) this.breakLine();
    }
  }

  breakLine() {
    const last = this.pieces.at(-1);
    if (last && last.start + last.node.length === this.text.length) this.text += "\n";
  }

  /** @param {Span} span */
  range([from, to]) {
    const [first, last] = [from + 1, to].map((end) => known(this.pieces.findLast(({ start }) => start < end)));
    const range = new Range();
    range.setStart(first.node, Math.min(from - first.start, first.node.length));
    range.setEnd(last.node, Math.min(to - last.start, last.node.length));
    return range;
  }
}
