// What the DOM calls an element: enough to search for it and to notice that it changed.
// The roles and names that replies show come from Chrome's accessibility tree.

import { BUTTON_INPUTS, LABEL_ATTRIBUTES } from "./constants.js";
import { dom, is, isTag, referredBy, rootOf, tagOf, twinsOf } from "./dom.js";
import { generatedBy } from "./generated.js";
import { elementOf } from "./numbers.js";
import { inputOf, isEditor, isSurfaceBox } from "./surfaces.js";
import { perTask } from "./tasks.js";
import { isWordy, textOf, tidy } from "./text.js";
import { closest, lineage, parentOf } from "./tree.js";
/** @import { Maybe } from "./dom.js" */

// `field.labels` searches the whole document each time, which is quadratic on a long form.
const labelsByControl = perTask((/** @type {Document | ShadowRoot} */ root) =>
  Map.groupBy(root.querySelectorAll("label"), (label) => /** @type {Element | null} */ (label.control)),
);

/**
 * @param {Element} field
 * @returns {HTMLLabelElement[]}
 */
export const labelElements = (field) => ("labels" in field && labelsByControl(rootOf(field)).get(field)) || [];

/**
 * The control of the label that a node is in.
 * @param {Maybe<Node>} node
 */
export const controlAround = (node) => /** @type {HTMLLabelElement | undefined} */ (closest(node, "label"))?.control;

/**
 * Every text that labels an element from outside its content.
 * @param {Element} element
 * @returns {string[]}
 */
export function labelsOf(element) {
  const own = element.getAttribute("aria-label");
  const parts = referredBy(element, "aria-labelledby").map((each) => (each === element && own) || textOf(each));
  /** @type {Maybe<string>[]} */
  const labels = [parts.join(" "), own];
  labels.push(...labelElements(element).map(textOf));
  if (isTag(element, "input") && BUTTON_INPUTS.includes(element.type)) labels.push(element.value);
  if (element instanceof SVGElement) labels.push(element.querySelector(":scope > title")?.textContent);
  for (const name of LABEL_ATTRIBUTES) labels.push(element.getAttribute(name));
  const texts = labels.filter(Boolean).map(tidy).filter(Boolean);
  return texts.length || !isEditor(element) ? texts : carriersLabels(element);
}

/**
 * Those of the hidden field that carries an editor's value.
 * @param {Element} editor
 * @returns {string[]}
 */
function carriersLabels(editor) {
  for (const around of lineage(editor, 8).slice(1)) {
    if (is(around, "form, body")) break;
    const fields = [...around.querySelectorAll("input, textarea, [contenteditable=true]")].filter(
      (each) => !editor.contains(each),
    );
    if (!fields.length) continue;
    if (fields.length > 1 || fields[0].checkVisibility()) break;
    const label = fields[0].id && rootOf(editor).querySelector(`label[for="${CSS.escape(fields[0].id)}"]`);
    return [...(label ? [textOf(label)] : []), ...(isTag(fields[0], "textarea") ? labelsOf(fields[0]) : [])].filter(
      Boolean,
    );
  }
  return [];
}

/** @param {Element} element */
export const labelOf = (element) =>
  labelsOf(inputOf(element))[0] ?? (isSurfaceBox(element) ? labelsOf(element)[0] : "") ?? "";

/**
 * The color of an empty box, which is all that tells one swatch from the next.
 * @param {Element} element
 */
function swatchOf(element) {
  const isEmpty = !dom(element).firstChild && /^(div|span|li|a|label)$/.test(tagOf(element));
  const channels = isEmpty && /^rgb\((\d+), (\d+), (\d+)\)$/.exec(getComputedStyle(element).backgroundColor);
  return channels
    ? `#${channels
        .slice(1)
        .map((each) => Number(each).toString(16).padStart(2, "0"))
        .join("")}`
    : "";
}

/**
 * @param {Element} element
 * @returns {string[]}
 */
const classesOf = (element) => element.getAttribute("class")?.match(/\S+/g) ?? [];

/**
 * "a" and "a-b" of "a-b-c".
 * @param {string} name
 */
const prefixesOf = (name) => [...name.matchAll(/(?<=[a-z])[-_]/gi)].map(({ index }) => name.slice(0, index));

const prefixesIn = perTask((/** @type {Element} */ element) => [
  ...new Set([...classesOf(element), element.getAttribute("id") ?? ""].flatMap(prefixesOf)),
]);

/** What the classes and ids of several elements around start with: the name of a library or of a widget. */
const namespacesAt = perTask((/** @type {Element | null} */ parent) => {
  const uses = Map.groupBy(lineage(parent, 8).flatMap(prefixesIn), (prefix) => prefix);
  return new Set(uses.keys().filter((prefix) => Number(uses.get(prefix)?.length) > 2));
});

/**
 * @param {string} name
 * @param {Element} element
 */
const withoutNamespace = (name, element) =>
  name.slice(prefixesOf(name).findLast((prefix) => namespacesAt(parentOf(element)).has(prefix))?.length);

/**
 * Without those that neighbours with a text have too. Its very own come first.
 * @param {Element} element
 */
function tellingClasses(element) {
  const own = classesOf(element);
  if (!own.length) return own;
  const twins = twinsOf(element).filter((twin) => classesOf(twin).some((name) => own.includes(name)));
  const worded = twins.filter((twin) => isWordy(dom(twin).textContent)).flatMap(classesOf);
  const shared = twins.flatMap(classesOf);
  const distinct = own.filter((name) => !shared.includes(name));
  return [...new Set([...distinct, ...own.filter((name) => !worded.includes(name))])];
}

/**
 * The classes, ids and files of something that has no name. Those of its icon come first.
 * @param {Element} element
 * @param {(part: Element) => string[]} classesIn
 */
function cluesOf(element, classesIn) {
  const icons = dom(element).firstElementChild
    ? [...element.querySelectorAll("i, span, svg, use, img")].slice(0, 3)
    : [];
  const clues = [swatchOf(element), (is(element, "input[type=radio]") && element.getAttribute("value")) || ""];
  for (const part of [...icons, element]) {
    const file =
      part.getAttribute("src") ?? (tagOf(part) === "use" ? /** @type {SVGUseElement} */ (part).href.baseVal : "");
    if (file && !file.startsWith("data:")) clues.push(file.replace(/\?.*/, "").replace(/.*[/#]|\.\w+$/g, ""));
    for (const name of ["data-icon", "name", "id"]) clues.push(part.getAttribute(name) ?? "");
    clues.push(...classesIn(part));
  }
  return clues.filter(Boolean);
}

/** @param {string} clue */
const asWords = (clue) => clue.replace(/([a-z])([A-Z])/g, "$1 $2").replace(/[-_]/g, " ");

/** @param {Element} element */
export const hintsOf = (element) => cluesOf(element, classesOf).map(asWords);

/** @param {Element} element */
export function hintOf(element) {
  const clues = cluesOf(element, (part) => (part === element ? tellingClasses : classesOf)(part));
  return tidy(asWords(clues.map((clue) => withoutNamespace(clue, element)).join(" "))).slice(0, 200);
}

/**
 * What the browser or CSS alone shows of an element under the mouse.
 * @param {number} id
 */
export function tooltip(id) {
  const element = elementOf(id);
  const drawn = (element ? generatedBy(element) : []).find(
    (each) => each?.style.position === "absolute" && isWordy(each.text),
  );
  return tidy(drawn?.text ?? closest(element, "[title]")?.getAttribute("title") ?? "");
}
