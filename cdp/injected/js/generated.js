// The text that CSS draws before and after an element.

import { countsAt, numeral } from "./counters.js";
import { dom, is, rootOf, tagOf } from "./dom.js";
import { generating } from "./sheets.js";
import { perTask } from "./tasks.js";
import { parentOf, shadowOf } from "./tree.js";
/** @import { Pseudo } from "./counters.js" */

/** @typedef {{ text: string, style: CSSStyleDeclaration, isApart: boolean }} Generated */

const STRING = String.raw`"(?:[^"\\]|\\.)*"`;
// In a computed value, `attr()` and `var()` have become strings. What follows a slash is for screen readers.
const PART = new RegExp(
  String.raw`(${STRING})|counters?\(([^,)]+)(?:, (${STRING}))?(?:, ([^)]+))?\)|(?<!no-)(open|close)-quote|[\w-]+\((?:${STRING}|[^)])*\)|/.*`,
  "gs",
);
const NO_PSEUDOS = new Set("img input select textarea iframe video audio br svg canvas".split(" "));
/** @type {(Generated | null)[]} */
const NOTHING = [null, null];

/** @param {string} string With its quotes and escapes. */
const unquoted = (string) =>
  string
    .slice(1, -1)
    .replace(/\\(?:([\da-f]{1,6}) ?|(.))/gs, (_, code, char) => char ?? String.fromCodePoint(parseInt(code, 16)));

/** @param {CSSStyleDeclaration} style */
export const hasIconFont = (style) => /icon|symbols|awesome/i.test(style.fontFamily.split(",")[0]);

/**
 * An icon font draws pictures for private characters, for words, or for single letters.
 * @param {string} text
 * @param {CSSStyleDeclaration} style
 * @param {Element} element
 */
const isGlyph = (text, style, element) =>
  hasIconFont(style) ||
  (/^[a-z]$/i.test(text) &&
    !style.content.includes("counter") &&
    style.fontFamily !== getComputedStyle(parentOf(element) ?? element).fontFamily);

/**
 * @param {Element} element
 * @param {Pseudo} pseudo
 * @returns {Generated | null}
 */
function drawnAt(element, pseudo) {
  const style = getComputedStyle(element, pseudo);
  const content = style.content;
  if (content === "none" || content === '""' || style.display === "none") return null;
  if (style.visibility !== "visible" || style.opacity === "0" || style.fontSize === "0px") return null;
  if (style.overflow !== "visible" && (style.width === "0px" || style.height === "0px")) return null;
  if (/^rgba\(.*, 0\)$/.test(style.color) || style.transform.startsWith("matrix(0, 0, 0, 0,")) return null;
  const parts = [...content.matchAll(PART)].map(([, string, counter, joint, list = "", quote]) => {
    if (!counter) return string ? unquoted(string) : quote ? '"' : "";
    const numerals = countsAt(element, pseudo, counter).map((value) => numeral(value, list));
    return joint ? numerals.join(unquoted(joint)) : numerals.at(-1);
  });
  const text = parts.join("").replace(/\p{Co}/gu, "");
  if (!/[^\s\p{Cf}]/u.test(text) || isGlyph(text, style, element)) return null;
  const gaps = [style.marginLeft, style.marginRight, style.paddingLeft, style.paddingRight];
  // A script cannot measure a pseudo-element. A line's number never runs on into its line.
  const isCount = content.includes("counter") && /\d$/.test(text);
  return { text, style, isApart: style.display !== "inline" || isCount || gaps.some((gap) => parseFloat(gap) > 0) };
}

/** @param {Element | null} host */
function isStyledFromInside(host) {
  const shadow = host && shadowOf(host);
  return Boolean(shadow && generating(shadow).outward);
}

/**
 * What is drawn before and after an element's content.
 * @param {Element} element
 * @param {string} tag
 */
export function generatedBy(element, tag = tagOf(element)) {
  const { selector } = generating(rootOf(element));
  const isCandidate =
    (selector && is(element, selector)) ||
    tag === "q" ||
    isStyledFromInside(element) ||
    isStyledFromInside(dom(element).parentElement);
  return isCandidate && !NO_PSEUDOS.has(tag) ? [drawnAt(element, "::before"), drawnAt(element, "::after")] : NOTHING;
}

/** The same as two texts, which may be empty. */
export const generatedTexts = perTask((/** @type {Element} */ element) =>
  generatedBy(element).map((each) => each?.text ?? ""),
);

/**
 * The elements that may have generated text.
 * @param {Element} scope
 * @param {ShadowRoot[]} roots Those in the scope.
 */
export function generatorsIn(scope, roots) {
  /** @type {(parent: ParentNode, root: Document | ShadowRoot) => Element[]} */
  const query = (parent, root) => [...parent.querySelectorAll(generating(root).selector || "q")];
  return [scope, ...query(scope, rootOf(scope)), ...roots.flatMap((root) => [root.host, ...query(root, root)])];
}
