// What stands around a list and might turn its pages. Python decides which does.

import { addressOf } from "./cells.js";
import { dom, is, isElement, isText, tagOf } from "./dom.js";
import { hintsOf, labelsOf } from "./labels.js";
import { looksClickable } from "./listeners.js";
import { idOf } from "./numbers.js";
import { UNDRAWN } from "./selectors.js";
import { isTable } from "./survey.js";
import { drawnText, isHidden } from "./text.js";
import { childrenOf, closest, lineage, parentOf, shadowOf, within } from "./tree.js";
import { isDisabled } from "./values.js";

const PRESSABLE =
  "a, button, [role=button], [role=link], [onclick], input:is([type=button], [type=submit], [type=image])";
const PAGER_REACH = 1500; // Characters of other text between a list and its pager.

/**
 * @param {Element} element
 * @param {boolean} forward
 * @returns {Generator<Node>} All that follows or precedes it, outermost nodes only, the nearest first.
 */
function* beyond(element, forward) {
  for (const each of lineage(element)) {
    if (dom(each).assignedSlot) {
      const siblings = childrenOf(/** @type {Element} */ (parentOf(each)));
      yield* forward ? siblings.slice(siblings.indexOf(each) + 1) : siblings.slice(0, siblings.indexOf(each)).reverse();
      continue;
    }
    const step = forward ? "nextSibling" : "previousSibling";
    for (let node = dom(each)[step]; node; node = dom(node)[step]) yield node;
  }
}

/**
 * @param {Element} element
 * @param {Element} list
 */
function controlFacts(element, list) {
  const own = dom(element);
  const wrappers = lineage(element, 3).filter((each) => each === element || dom(each).childElementCount === 1);
  const classes = wrappers.map((each) => dom(each).getAttribute("class") ?? "").join(" ");
  const form = /** @type {HTMLButtonElement} */ (element).form;
  const apart = lineage(element, 12).filter((each) => !within(list, each));
  return {
    id: idOf(element),
    text: drawnText(element).slice(0, 100),
    labels: [
      ...labelsOf(element),
      ...[...own.querySelectorAll("img, svg, [aria-label]")].slice(0, 2).flatMap(labelsOf),
      ...wrappers.slice(1).flatMap(labelsOf),
    ],
    clues: [
      ...hintsOf(element),
      classes,
      ...[element, ...own.children].map((each) => dom(each).getAttribute("data-testid") ?? ""),
    ].join(" "),
    around: apart
      .map(
        (each) =>
          ["class", "id", "aria-label", "role", "aria-roledescription"]
            .map((name) => dom(each).getAttribute(name) ?? "")
            .join(" ") + ` ${tagOf(each)}`,
      )
      .join(" "),
    url: addressOf(element) ?? "",
    rel: own.getAttribute("rel") ?? "",
    current:
      wrappers.some((each) => is(each, "[aria-current]:not([aria-current=false])")) ||
      /active|current|selected/i.test(classes),
    disabled: isDisabled(element) || /disabled(?!:)/i.test(classes.replace(/\S*disabled\S*:\S+/g, "")),
    posts: Boolean(
      form && /submit|image/.test(own.type ?? "") && dom(form).getAttribute("method")?.toLowerCase() === "post",
    ),
    opens:
      is(element, "[aria-haspopup]:not([aria-haspopup=false]), [role=tab], [role=combobox]") ||
      Boolean(closest(element, "summary, select")),
  };
}

/**
 * In the order of the page. Numbers that are no controls come too, since one may be the current page's.
 * @param {Element} first
 * @param {Element} last
 * @param {Element} list
 */
export function controlsAround(first, last, list) {
  return [false, true].flatMap((forward) => {
    /** @type {object[]} */
    const found = [];
    let distance = 0;
    let headings = 0;
    let visits = 0;
    /** @param {Node} node */
    const visit = (node) => {
      if (distance > PAGER_REACH || ++visits > 3000) return;
      const place = { after: forward, distance, headings };
      if (isText(node)) {
        const text = node.data.trim();
        if (/^\[?\p{Nd}{1,6}\]?$/u.test(text))
          found.push({
            ...controlFacts(/** @type {Element} */ (parentOf(node)), list),
            ...place,
            text,
            pressable: false,
          });
        else distance += text.length;
      }
      if (!isElement(node) || UNDRAWN.has(tagOf(node)) || tagOf(node) === "select" || isHidden(node)) return;
      if (isTable(node) && node.querySelectorAll("tr, [role=row]").length > 2) return void (distance = Infinity);
      if (is(node, "h1, h2, h3, h4, [role=heading]")) headings++;
      const isSmall = dom(node).textContent.length < 200 && !node.querySelector(PRESSABLE) && !shadowOf(node);
      if (is(node, PRESSABLE) || (isSmall && looksClickable(node))) {
        const facts = controlFacts(node, list);
        if (node.checkVisibility({ visibilityProperty: true })) found.push({ ...facts, ...place, pressable: true });
        if (facts.text.length > 20) distance += facts.text.length;
      } else (forward ? childrenOf(node) : childrenOf(node).reverse()).forEach(visit);
    };
    for (const node of beyond(forward ? last : first, forward)) {
      if (distance > PAGER_REACH || visits > 3000) break;
      visit(node);
    }
    return forward ? found : found.reverse();
  });
}
