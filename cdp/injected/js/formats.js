// How the text in a rich editor is formatted, by how it is drawn: editors agree on no markup.

import { CODE_EDITOR, TERMINAL } from "./constants.js";
import { dom, is, known, tagOf } from "./dom.js";
import { surfaceOf } from "./surfaces.js";
import { tidy } from "./text.js";
import { lineage, parentOf } from "./tree.js";

const LISTED = 6;
const TEXTS_READ = 2000;
/** @type {Record<string, string>} */
const BY_TAG = {
  a: "link",
  code: "code",
  pre: "code",
  blockquote: "quote",
  ul: "bullets",
  ol: "numbered",
  sub: "subscript",
  sup: "superscript",
  mark: "highlight",
};

/**
 * What sets the text in an element apart from the plain text of `host`.
 * @param {Element} element
 * @param {Element} host
 */
export function formatsOf(element, host) {
  const line = lineage(element);
  const inside = line.slice(0, Math.max(0, line.indexOf(host)));
  const formats = inside.flatMap((each) =>
    is(each, "h1, h2, h3, h4, h5, h6") ? tagOf(each) : (BY_TAG[tagOf(each)] ?? []),
  );
  const [own, plain] = [element, host].map((each) => getComputedStyle(each));
  const lines = inside.map((each) => getComputedStyle(each).textDecorationLine).join();
  const isHeading = formats.some((each) => /^h\d/.test(each));
  if (!isHeading && Number(own.fontWeight) >= Math.max(600, Number(plain.fontWeight) + 1)) formats.push("bold");
  if (own.fontStyle !== plain.fontStyle) formats.push("italic");
  if (lines.includes("underline") && !formats.includes("link")) formats.push("underline");
  if (lines.includes("line-through")) formats.push("struck");
  return [...new Set(formats)];
}

/**
 * The formatted phrases of a rich editor, as `bold: the phrase`. Of many, those around the caret.
 * @param {Element} host
 */
function formattedPhrases(host) {
  /** @type {{ formats: string, text: string, first: Node }[]} */
  const runs = [];
  const walker = document.createTreeWalker(host, NodeFilter.SHOW_TEXT);
  for (let node = walker.nextNode(), left = TEXTS_READ; node && left; node = walker.nextNode(), left--) {
    const [parent, last] = [known(node.parentElement), runs.at(-1)];
    if (!parent.checkVisibility()) continue;
    const formats = formatsOf(parent, host).join(", ");
    if (last?.formats === formats) last.text += ` ${node.nodeValue}`;
    else runs.push({ formats, text: known(node.nodeValue), first: node });
  }
  const formatted = runs.filter(({ formats, text }) => formats && /\S/.test(text));
  const caret = getSelection()?.anchorNode;
  const isBeforeCaret = (/** @type {Node} */ node) =>
    caret && host.contains(caret) && caret.compareDocumentPosition(node) & Node.DOCUMENT_POSITION_PRECEDING;
  const passed = formatted.filter(({ first }) => isBeforeCaret(first)).length;
  const start = Math.max(0, Math.min(passed - LISTED / 2, formatted.length - LISTED));
  const marks = formatted
    .slice(start, start + LISTED)
    .map(({ formats, text }) => `${formats}: ${tidy(text).slice(0, 500)}`);
  return formatted.length > LISTED ? [...marks, `${formatted.length - LISTED} more formatted:`] : marks;
}

/**
 * What an outline says of an editor, among its states. Nothing for any other element.
 * @param {Element} element
 */
export function editorMarks(element) {
  const surface = surfaceOf(element);
  if (surface) return [surface.kind === "code" ? CODE_EDITOR : TERMINAL];
  return dom(element).isContentEditable && !dom(parentOf(element))?.isContentEditable ? formattedPhrases(element) : [];
}
