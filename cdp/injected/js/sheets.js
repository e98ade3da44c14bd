// Which elements the style sheets may give generated text or counters. Asking each element would triple a walk.

import { perTask } from "./tasks.js";

/** @typedef {Document | ShadowRoot} Root */
/**
 * Selectors for candidates. `outward`: a shadow root's rules reach its host or what is slotted into it.
 * @typedef {{ selector: string, outward: boolean }} Reach
 */
/** @typedef {(rule: Partial<CSSStyleRule>, selector: string) => boolean} Test */

const PSEUDO = /::(before|after)\b/g;
// Not an empty box, a picture, or a glyph of an icon font.
const SAYS_SOMETHING =
  /^(?!url\()(?:"[^"]*"\s*)*?(?:"[\s\p{Co}]*[^"\s\p{Co}]|[^"]*(?:attr|counters?|var)\(|[^"]*-quote)/u;
const CONDITION =
  /:(has|checked|indeterminate|hover|focus|target|(user-)?(in)?valid|placeholder-shown|(popover-)?open)|~/;
const OUTWARD = /:host(\(.*\))?$|::slotted/;
/** @type {Map<string, CSSStyleSheet | null>} */
const copies = new Map(); // Of sheets from other origins, whose rules a script may not read. Null: not to be had.

/**
 * @param {CSSStyleSheet} sheet
 * @returns {CSSRuleList | undefined}
 */
function rulesOf(sheet) {
  if (copies.has(sheet.href ?? "")) return copies.get(sheet.href ?? "")?.cssRules;
  try {
    return sheet.cssRules;
  } catch {
    return undefined;
  }
}

/**
 * A sheet and those that it imports.
 * @param {CSSStyleSheet} sheet
 * @returns {CSSStyleSheet[]}
 */
function withImports(sheet) {
  const sheets = [sheet];
  for (const rule of rulesOf(sheet) ?? []) {
    if (rule instanceof CSSImportRule) sheets.push(...(rule.styleSheet ? withImports(rule.styleSheet) : []));
    else if (!(rule instanceof CSSLayerStatementRule)) break;
  }
  return sheets;
}

/** @param {Root} root */
const sheetsOf = (root) => [...root.styleSheets, ...root.adoptedStyleSheets].flatMap(withImports);

/** The addresses of the sheets that only DevTools can read. */
export const foreignSheets = () =>
  sheetsOf(document).flatMap((sheet) => (sheet.href && !copies.has(sheet.href) && !rulesOf(sheet) ? sheet.href : []));

/** @param {[url: string, text: string | null][]} sheets */
export function adoptSheets(sheets) {
  for (const [url, text] of sheets) {
    const copy = text === null ? null : new CSSStyleSheet();
    copy?.replaceSync(text ?? "");
    copies.set(url, copy);
  }
}

/**
 * @param {CSSRuleList} rules
 * @param {Test} test
 * @param {string} outer The selector of the rule that these are nested in.
 * @param {string[]} found
 */
function collect(rules, test, outer, found) {
  for (let at = 0, count = rules.length; at < count; at++) {
    const rule = /** @type {Partial<CSSStyleRule>} */ (rules[at]);
    const own = rule.selectorText;
    const selector = own && outer ? own.replaceAll("&", () => `:is(${outer})`) : (own ?? outer);
    if (selector && test(rule, selector)) found.push(selector);
    const inner = rule.cssRules;
    if (inner?.length) collect(inner, test, selector, found);
  }
  return found;
}

/**
 * The elements that a rule's selector styles, itself or by a pseudo-element.
 * @param {string} selector
 */
const subjectsOf = (selector) =>
  selector
    .replace(/(^|[\s>+~(])(?=::)/g, "$1*")
    .replace(PSEUDO, "")
    .replace(/:scope\b|&/g, ":is(*)");

/**
 * Remembers what each sheet has, for as long as its number of rules stays the same.
 * @param {Test} test
 * @returns {(root: Root) => Reach}
 */
function reachOf(test) {
  /** @type {WeakMap<CSSRuleList, { count: number, subjects: string[] }>} */
  const scanned = new WeakMap();
  /** @param {CSSStyleSheet} sheet */
  const subjectsIn = (sheet) => {
    const rules = rulesOf(sheet);
    if (!rules) return ["*"];
    let scan = scanned.get(rules);
    if (scan?.count !== rules.length)
      scanned.set(rules, (scan = { count: rules.length, subjects: collect(rules, test, "", []).map(subjectsOf) }));
    return scan.subjects;
  };
  return perTask((/** @type {Root} */ root) => {
    const subjects = new Set(sheetsOf(root).flatMap(subjectsIn));
    if (root !== document) subjects.add("[part]");
    // `:is` forgives a selector that it cannot match.
    const selector = subjects.size ? `:is(${[...subjects].join()})` : "";
    return { selector, outward: root !== document && [...subjects].some((each) => OUTWARD.test(each)) };
  });
}

/** @type {Test} */
const generates = (rule, selector) =>
  (selector.includes("::before") || selector.includes("::after")) && SAYS_SOMETHING.test(rule.style?.content ?? "");

export const generating = reachOf(generates);

/** Of those, the ones whose text may change with no mutation at or above them. */
export const reacting = reachOf((rule, selector) => CONDITION.test(selector) && generates(rule, selector));

export const counting = reachOf(({ style }) =>
  Boolean(style && (style.counterReset || style.counterIncrement || style.counterSet)),
);
