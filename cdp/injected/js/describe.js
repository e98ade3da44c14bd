// The facts that a ref remembers, by which its element is known again.

import { BLOCK, SPACED, TEXT } from "./constants.js";
import { dom, hasFewer, is, isTag, precedes, rootElement, rootOf, shownTag, tagOf, twinsOf } from "./dom.js";
import { editorMarks } from "./formats.js";
import { hintOf, labelOf } from "./labels.js";
import { looksClickable } from "./listeners.js";
import { elementOf, lastNumber, nodeOf } from "./numbers.js";
import { CONTROLS, ROWS } from "./selectors.js";
import { isEditor, surfaceOf } from "./surfaces.js";
import { perTask } from "./tasks.js";
import { drawnText, holdsValue, isWordy, textOf, textsOf } from "./text.js";
import { lineage, parentOf } from "./tree.js";
import { isSecret, statesOf, valueOf } from "./values.js";
import { Walk } from "./walk.js";
/** @import { Row } from "./rows.js" */

const heads = perTask((/** @type {Element} */ row) =>
  textsOf(row, 40, holdsValue).map((text) => text.split(/[:(]/)[0].trim() || text),
);

/**
 * What ties an element to its meaning when its own name does not: the text that tells its row from
 * the neighbouring rows, or the month around a day. Gives how far up that text is, and the text.
 * @param {Element} element
 * @returns {[number, string[]]}
 */
function anchorOf(element) {
  const own = textOf(element);
  const line = lineage(element, 8);
  if (/^\d\d?$/.test(own)) {
    for (const [up, ancestor] of line.entries()) {
      const texts = heads(ancestor).slice(0, 6);
      const at = texts.findIndex((text) => /\b\d{4}\b/.test(text));
      if (at >= 0) return [up, texts.slice(/\p{L}/u.test(texts[at]) ? at : Math.max(0, at - 1), at + 1)];
    }
  }
  for (const [up, row] of line.entries()) {
    const twins = twinsOf(row).filter((twin) => !up || twinHas(twin, element, own));
    if (!is(row, ROWS) && !(twins.length && (up || row.firstElementChild))) continue;
    if (up ? textOf(row) === own : is(row, CONTROLS)) continue;
    const others = twins.map(heads);
    const inner = up ? heads(element) : [];
    const telling = heads(row).filter((t) => !inner.includes(t) && !others.some((o) => o.includes(t)));
    const key = telling.find((text) => /\p{L}/u.test(text)) ?? telling[0];
    if (key) return [up, [key]];
  }
  return [0, []];
}

/**
 * @param {Element} element
 * @param {number} up
 * @param {string[]} anchor
 */
const isAnchored = (element, up, anchor) => anchor.every((key) => heads(lineage(element)[up] ?? element).includes(key));

/**
 * @param {Element} twin
 * @param {Element} element
 * @param {string} text
 */
const twinHas = (twin, element, text) =>
  dom(twin).textContent.includes(text.split(" ")[0]) &&
  hasFewer(twin, 200) &&
  [...twin.getElementsByTagName(tagOf(element))].some((each) => textOf(each) === text);

const headingsOf = perTask((/** @type {Document | ShadowRoot} */ root) => [
  ...root.querySelectorAll("h1, h2, h3, legend"),
]);

const plainTexts = perTask((/** @type {Element} */ element) =>
  textsOf(element, 2, (each) => is(each, CONTROLS) || holdsValue(each)),
);

/** @param {Element} element */
const isAnswer = (element) => is(element, CONTROLS) || (isTag(element, "label") && element.control);

const questionTexts = perTask((/** @type {Element} */ element) => textsOf(element, 2, isAnswer));

/** @param {Element} element */
function headingBefore(element) {
  const headings = headingsOf(rootOf(element));
  let [low, high] = [0, headings.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (precedes(headings[middle], element)) low = middle + 1;
    else high = middle;
  }
  return headings[low - 1];
}

/**
 * The heading and plain text around an element. A replacement must have the same.
 * @param {Element} element
 */
function placeOf(element) {
  const heading = headingBefore(element);
  const textsIn = is(element, "[type=radio]") ? questionTexts : plainTexts;
  const around = lineage(element, 6)
    .slice(1)
    .find((each) => each !== document.body && each !== rootElement() && textsIn(each).length);
  return [heading ? textOf(heading) : "", ...(around ? textsIn(around) : [])].join("|").slice(0, 200);
}

const walker = perTask(() => new Walk({}));

/**
 * @param {Row[]} rows
 * @returns {string}
 */
const textIn = (rows) =>
  rows
    .map(([, tag, flags, text, , children = []]) =>
      tag === TEXT ? text : flags & (BLOCK | SPACED) ? ` ${textIn(children)} ` : textIn(children),
    )
    .join("");

/**
 * The facts that a ref remembers, and whether its old anchor holds. Null for a node that is gone.
 * @param {[id: number, needsAnchor: boolean, needsDrawn: boolean, oldUp: number, oldAnchor: string[]][]} asked
 */
export function describe(asked) {
  return asked.map(([id, needsAnchor, needsDrawn, oldUp, oldAnchor]) => {
    const element = elementOf(id);
    if (!element || !nodeOf(id)) return null;
    const text = drawnText(element).slice(0, 300);
    const label = labelOf(element);
    // What stands beside code, such as a cell's number and output, changes when that is run.
    const [up, anchor] = needsAnchor && !surfaceOf(element) ? anchorOf(element) : [0, []];
    return {
      tag: shownTag(element),
      type: isTag(element, "input") ? element.type : "",
      role:
        (surfaceOf(element) && "textbox") ??
        element.getAttribute("role") ??
        (dom(element).isContentEditable && !dom(parentOf(element))?.isContentEditable ? "textbox" : ""),
      label,
      text,
      drawn:
        needsDrawn && /\d/.test(text) && dom(element).firstElementChild && hasFewer(element, 20)
          ? textIn(walker(document).read(element))
          : "",
      hint: label || isWordy(text) || isEditor(element) ? "" : hintOf(element),
      value: valueOf(element)?.slice(0, 2000),
      secret: isSecret(element),
      states: [...statesOf(element), ...editorMarks(element)],
      up,
      anchor,
      place: placeOf(element),
      anchored: isAnchored(element, oldUp, oldAnchor),
      // Only a newer element can replace this one. Editors of different files look alike, so none replaces another.
      newest: surfaceOf(element) ? Number.MAX_SAFE_INTEGER : lastNumber,
      clickable: looksClickable(element),
    };
  });
}
