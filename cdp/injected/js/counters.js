// The values of CSS counters. A computed style names a counter, and no API gives its value.

import { dom, isTag, known, rootOf, tagOf } from "./dom.js";
import { counting, generating } from "./sheets.js";
import { perTask } from "./tasks.js";

/** @typedef {"::before" | "::after"} Pseudo */
/** @typedef {Map<string, number[]>} Counts The values of each counter, from the outermost in. */

const ROMAN = Object.entries({
  m: 1000,
  cm: 900,
  d: 500,
  cd: 400,
  c: 100,
  xc: 90,
  l: 50,
  xl: 40,
  x: 10,
  ix: 9,
  v: 5,
  iv: 4,
  i: 1,
});

/**
 * @param {string} list As in `counter-reset`, where the browser has filled in each number.
 * @returns {[string, number][]}
 */
const changesIn = (list) => [...list.matchAll(/(\S+) (-?\d+)/g)].map(([, name, number]) => [name, Number(number)]);

/** Goes through the elements that count, in order, and notes the counts at each pseudo-element that shows one. */
class Tally {
  constructor() {
    /** @type {Map<string, { scope: Node, value: number }[]>} */
    this.counters = new Map();
    /** @type {Record<Pseudo, Map<Element, Counts>>} */
    this.seen = { "::before": new Map(), "::after": new Map() };
  }

  /**
   * The counters of a name that reach the children of `parent`.
   * @param {string} name
   * @param {Node} parent
   */
  nested(name, parent) {
    const nested = this.counters.getOrInsert(name, []);
    while (nested.length && !dom(known(nested.at(-1)).scope).contains(parent)) nested.pop();
    return nested;
  }

  /**
   * @param {string} name
   * @param {Node} scope
   * @param {number} value
   */
  reset(name, scope, value) {
    const nested = this.nested(name, scope);
    if (nested.at(-1)?.scope === scope) nested.pop();
    nested.push({ scope, value });
  }

  /**
   * The counter that an element changes. If there is none, one starts there.
   * @param {string} name
   * @param {Element} element
   * @param {Node} parent
   */
  counterFor(name, element, parent) {
    if (!this.nested(name, element).length) this.reset(name, parent, 0);
    return known(this.nested(name, element).at(-1));
  }

  /**
   * @param {Element} element
   * @param {Pseudo} [pseudo]
   */
  visit(element, pseudo) {
    const style = getComputedStyle(element, pseudo);
    if (pseudo && (style.content === "none" || style.display === "none")) return;
    const parent = pseudo ? element : known(dom(element).parentNode);
    if (!pseudo && /^[ou]l$/.test(tagOf(element)))
      this.reset("list-item", element, isTag(element, "ol") ? element.start - 1 : 0);
    if (style.display === "list-item") this.counterFor("list-item", element, parent).value++;
    for (const [name, value] of changesIn(style.counterReset)) {
      // Inside another counter of its name, one ends with its element. Otherwise it reaches the later siblings too.
      const isInner = this.nested(name, parent).some(({ scope }) => scope !== parent);
      this.reset(name, isInner ? element : parent, value);
    }
    for (const [name, step] of changesIn(style.counterIncrement)) this.counterFor(name, element, parent).value += step;
    for (const [name, value] of changesIn(style.counterSet)) this.counterFor(name, element, parent).value = value;
    if (!pseudo || !style.content.includes("counter")) return;
    const values = (/** @type {string} */ name) => this.nested(name, element).map(({ value }) => value);
    this.seen[pseudo].set(element, new Map([...this.counters.keys()].map((name) => [name, values(name)])));
  }
}

const tallyOf = perTask((/** @type {Document | ShadowRoot} */ root) => {
  const tally = new Tally();
  const styled = [counting(root).selector, generating(root).selector, "[style*=counter-]"].filter(Boolean).join();
  /** @type {Element[]} */
  const open = [];
  const close = (/** @type {Element | null} */ next) => {
    while (open.length && !dom(known(open.at(-1))).contains(next)) tally.visit(known(open.pop()), "::after");
  };
  for (const element of root.querySelectorAll(`${styled}, ol, ul, li`)) {
    if (!element.checkVisibility() && getComputedStyle(element).display !== "contents") continue;
    close(element);
    tally.visit(element);
    if (!dom(element).matches(styled)) continue;
    tally.visit(element, "::before");
    open.push(element);
  }
  close(null);
  return tally.seen;
});

/**
 * @param {Element} element
 * @param {Pseudo} pseudo
 * @param {string} name
 */
export function countsAt(element, pseudo, name) {
  const values = tallyOf(rootOf(element))[pseudo].get(element)?.get(name);
  return values?.length ? values : [0];
}

/**
 * @param {number} value
 * @returns {string}
 */
const inLetters = (value) =>
  value > 0 ? inLetters(Math.floor((value - 1) / 26)) + (((value - 1) % 26) + 10).toString(36) : "";

/**
 * @param {number} value
 * @returns {string}
 */
function inRoman(value) {
  const [letters, worth] = ROMAN.find(([, each]) => each <= value) ?? ["", 0];
  return letters && letters + inRoman(value - worth);
}

/**
 * @param {number} value
 * @param {string} style A list style. Those of other scripts give digits.
 */
export function numeral(value, style) {
  if (style === "none") return "";
  if (style === "decimal-leading-zero") return String(value).padStart(2, "0");
  const [, size, system] = /^(lower|upper)-(alpha|latin|roman)$/.exec(style) ?? [];
  if (!system || value < 1 || value > 3999) return String(value);
  const text = system === "roman" ? inRoman(value) : inLetters(value);
  return size === "upper" ? text.toUpperCase() : text;
}
