// Finding a document's tables and its lists of like items, and how much each looks like the page's main one.

import { TABLE_ROLES } from "./constants.js";
import { dom, is, isElement, isFrame, isText, known, tagOf } from "./dom.js";
import { fallbackTable } from "./fallback.js";
import { Stretch } from "./numbers.js";
import { GRIDS, UNDRAWN } from "./selectors.js";
import { closest, lineage } from "./tree.js";

/**
 * What an element holds.
 * @typedef {object} Block
 * @property {Element} element
 * @property {string} tag
 * @property {string} kind Its tag and first class, without numbers.
 * @property {Block[]} parts Its children that show something.
 * @property {Set<string>} shape The kinds of all that is in it.
 * @property {number} letters
 * @property {number} linked Its letters in links and buttons.
 * @property {number} fields
 * @property {number} signs
 * @property {number} zone 1 in the content, and less around it.
 */
/**
 * @typedef {object} Listing
 * @property {Element | null} table
 * @property {Block[][]} items Each is one element, or a few that follow each other.
 * @property {string[]} path The kinds of its items, their parent and so on.
 * @property {Set<string>} shape What most of its items have.
 * @property {Block[]} strays What stands among its items and is unlike them.
 * @property {number} zone
 * @property {number} score
 */
/** @typedef {{ items: Block[][], path: string[], outer: Family | null, inner: Map<string, Family> }} Family */

const HAS_LINK = 1;
const HAS_HEADING = 2;
const HAS_PRICE = 4;
const HAS_IMAGE = 8;
const HAS_FIELD = 16;
const AMOUNT = /[$€£¥₹₽₩₺₪฿円元]|\d[.,]\d\d\b/;
const OUTSKIRTS = `nav, aside, [role=navigation], [role=complementary], [role=contentinfo], [role=banner], [role=menu],
  [role=tablist], :is(header, footer):not(main *, article *)`;
const OUTSKIRT_NAME =
  /(?:^|[\s_-])(?<!(?:has|with|no)[_-])(?:footer|foot|sidebar|nav|navbar|menu|breadcrumbs?|pagination|pager|facets?|filters|carousel|related|recommend\w*|references)(?:$|[\s_-])/i;
const OUTSKIRT_WEIGHT = 0.05;
const NO_ITEMS = /^(h[1-6]|td|th|thead|tbody|tfoot|option|b|i|em|strong|label|svg|img|body)$/;
const SMALL_TABLE = 60; // The rows of one that may only lay out cards.
/** @type {Set<string>} */
const NO_SHAPE = new Set();

/** @param {Element} element */
export const isTable = (element) => (element.hasAttribute("role") ? is(element, GRIDS) : tagOf(element) === "table");

/**
 * The share of two shapes that they have in common.
 * @param {Set<string>} a
 * @param {Set<string>} b
 */
export function likeness(a, b) {
  let shared = 0;
  for (const each of a) if (b.has(each)) shared++;
  return a.size + b.size ? (2 * shared) / (a.size + b.size) : 1;
}

/** @param {Element} element */
export const isOutskirt = (element) =>
  is(element, OUTSKIRTS) || OUTSKIRT_NAME.test(`${element.getAttribute("class")} ${element.getAttribute("id")}`);

/**
 * @param {Element} element
 * @param {string} tag
 */
function tagAndClass(element, tag) {
  const name = /\S+/.exec(element.getAttribute("class") ?? "")?.[0].replace(/\d+|odd|even|^(first|last|active)$/g, "");
  return name ? `${tag}.${name}` : tag;
}

export class Survey {
  /**
   * @param {Element} root
   * @param {Pick<Stretch, "childrenOf">} stretch
   */
  constructor(root, stretch = new Stretch(0, 0)) {
    this.stretch = stretch;
    /** @type {Block[]} */
    this.tables = [];
    /** @type {Element[]} */
    this.frames = [];
    this.top = this.block(closest(root, "canvas") ?? root, 0);
    if (this.top) this.zone(this.top, this.top.letters, 1);
  }

  /**
   * @param {Element} element
   * @param {number} depth
   * @returns {Block | null}
   */
  block(element, depth) {
    const own = dom(element);
    const tag = own.localName;
    if (UNDRAWN.has(tag) || depth > 200) return null;
    if (!own.checkVisibility({ visibilityProperty: true }) && getComputedStyle(element).display !== "contents")
      return null;
    const kind = tagAndClass(own, tag);
    /** @type {Block} */
    const block = {
      element,
      tag,
      kind,
      parts: [],
      shape: NO_SHAPE,
      letters: 0,
      linked: 0,
      fields: 0,
      signs: 0,
      zone: 1,
    };
    if (isFrame(element)) this.frames.push(element);
    if (tag === "img") return { ...block, signs: HAS_IMAGE };
    if (/^(input|select|textarea)$/.test(tag)) return { ...block, signs: HAS_FIELD };
    if (tag === "svg") return null;
    const role = own.getAttribute("role") ?? "";
    if (tag === "canvas") {
      const table = fallbackTable(element);
      if (table) block.parts.push({ ...block, element: table, parts: [], letters: table.textContent.length });
      this.tables.push(...block.parts);
      return { ...block, letters: block.parts[0]?.letters ?? 0 };
    }
    if ((tag === "table" || TABLE_ROLES.includes(role)) && isTable(own)) {
      this.tables.push(block);
      const rows = /** @type {HTMLTableElement} */ (element).rows?.length ?? own.querySelectorAll("[role=row]").length;
      const hasHeads = () => own.querySelector("th + th, [role=columnheader]") && !own.querySelector("table");
      if (rows > 10 * SMALL_TABLE || (rows > SMALL_TABLE && hasHeads()))
        return { ...block, letters: 50 * rows, fields: rows };
    }
    let ownLetters = 0;
    for (const node of this.stretch.childrenOf(element)) {
      if (isText(node)) {
        const text = node.data.trim();
        if (text.length > 3 || /[^\s|·•,()[\]-]/.test(text)) ownLetters += text.length;
        if (text.length < 30 && AMOUNT.test(text)) block.signs |= HAS_PRICE;
        continue;
      }
      const part = isElement(node) && this.block(node, depth + 1);
      if (!part) continue;
      block.signs |= part.signs;
      if (!part.letters && !(part.signs & HAS_IMAGE)) continue;
      if (!block.parts.length) block.shape = new Set();
      block.parts.push(part);
      block.letters += part.letters;
      block.linked += part.linked;
      block.fields += part.fields;
      block.shape.add(part.kind === part.tag ? `${tag}>${part.tag}` : part.kind);
      if (block.shape.size < 200) for (const each of part.shape) block.shape.add(each);
    }
    block.letters += ownLetters;
    // What is marked up within a sentence is no field of its own.
    if (ownLetters) block.fields = ownLetters > 40 || tag === "p" ? 1 : block.fields + 1;
    if (/^h[1-6]$/.test(tag) || role === "heading") block.signs |= HAS_HEADING;
    if (tag === "a" && own.hasAttribute("href")) block.signs |= HAS_LINK;
    if (tag === "button" || (tag === "a" && block.fields < 2)) block.linked = block.letters;
    return block;
  }

  /**
   * A name such as "sidebar" on what holds most of the page tells of the layout, and not of the content.
   * @param {Block} block
   * @param {number} total
   * @param {number} zone
   */
  zone(block, total, zone) {
    if (block !== this.top && block.parts.length && zone === 1 && isOutskirt(block.element))
      if (block.letters < 0.6 * total || is(block.element, OUTSKIRTS) || block.linked > 0.8 * block.letters)
        zone = OUTSKIRT_WEIGHT;
    if (block.tag === "main") zone = 1;
    block.zone = zone;
    for (const part of block.parts) this.zone(part, total, zone);
  }

  /**
   * The lists of cards.
   * @param {number} fewest
   * @param {Set<Element>} grids Tables that hold data, and so no cards.
   */
  cards(fewest, grids) {
    /** @type {Family[]} */
    const families = [];
    /** @type {(outer: Family, key: string, kind: string) => Family} */
    const familyIn = (outer, key, kind) =>
      outer.inner.getOrInsertComputed(key, () => {
        families.push({ items: [], path: [kind, ...outer.path.slice(0, 2)], outer, inner: new Map() });
        return known(families.at(-1));
      });
    /** @type {(block: Block, family: Family) => void} */
    const descend = (block, family) => {
      if (block.fields < 2 && block.parts.length < 2 && !block.parts[0]?.parts.length) return;
      if (grids.has(block.element)) return;
      const runs = runsOf(block.parts);
      const keys = new Set();
      const joined = joinedRun(block.parts, runs);
      if (joined) {
        const { items } = familyIn(family, `+${joined[0][0].kind}`, joined[0][0].kind);
        for (const item of joined) items.push(item);
      }
      for (const run of runs) {
        let key = run[0].kind;
        while (keys.has(key)) key += "'";
        keys.add(key);
        const inner = familyIn(family, key, run[0].kind);
        for (const part of run) inner.items.push([part]);
        for (const part of run) descend(part, inner);
      }
    };
    if (!this.top) return [];
    const path = lineage(this.top.element, 3).map((each) => tagAndClass(each, tagOf(each)));
    descend(this.top, { items: [[this.top]], path, outer: null, inner: new Map() });
    const lists = families.filter(
      ({ items, outer }) =>
        items.length >= fewest &&
        !NO_ITEMS.test(items[0][0].tag) &&
        (fewest < 2 || items.length > known(outer).items.length || NO_ITEMS.test(known(outer).items[0][0].tag)),
    );
    return [...lists.flatMap(sectionsOf), ...scattered(families)]
      .map(rated)
      .filter((each) => each.items.length >= fewest);
  }
}

/**
 * @param {Block} a
 * @param {Block} b
 */
function areAlike(a, b) {
  if (a.tag !== b.tag) return false;
  if (a.kind === b.kind && (a.kind !== a.tag || /^(li|article)$/.test(a.tag))) return true;
  return likeness(a.shape, b.shape) >= (a.kind === b.kind ? 0.5 : 0.7) && (a.kind === b.kind || a.shape.size > 1);
}

/**
 * Siblings, sorted into those that are alike.
 * @param {Block[]} parts
 */
function runsOf(parts) {
  /** @type {Block[][]} */
  const runs = [];
  for (const part of parts) {
    const run = runs.slice(0, 40).find((each) => areAlike(each[0], part) || areAlike(known(each.at(-1)), part));
    if (run) run.push(part);
    else runs.push([part]);
  }
  return runs;
}

/**
 * Items that are several siblings each, such as a term and its definition, or a title's row and the row below it.
 * @param {Block[]} parts
 * @param {Block[][]} runs
 */
function joinedRun(parts, runs) {
  const leaders = runs.find((run) => run.length > 2);
  if (!leaders || runs.length < 2) return null;
  const count = leaders.length;
  const following = runs.filter((run) => run !== leaders && run.length >= count / 2 && run.length <= 3 * count);
  if (!following.length) return null;
  const [starts, followers] = [new Set(leaders), new Set(following.flat())];
  /** @type {Block[][]} */
  const items = [];
  for (const part of parts) {
    const item = items.at(-1);
    if (starts.has(part)) items.push([part]);
    else if (followers.has(part) || (item?.length === 1 && items.length < count && part.tag === following[0][0].tag))
      item?.push(part);
  }
  return items.filter((item) => item.length > 1).length >= 0.7 * count ? items : null;
}

/**
 * Like items in like parents are one list, as in the rows of a grid. Not so two parts with a heading each.
 * @param {Family} family
 * @returns {Family[]}
 */
function sectionsOf(family) {
  if (known(family.outer).items.length !== 2) return [family];
  const halves = [...Map.groupBy(family.items, ([first]) => dom(first.element).parentNode).values()];
  const isTitled = (/** @type {Block[][]} */ [[{ element }]]) =>
    lineage(element, 3).some((each) => is(dom(each).previousElementSibling, "h1, h2, h3, h4, header"));
  return halves.length === 2 && isTitled(halves[1])
    ? halves.map((items) => ({ ...family, items, outer: null }))
    : [family];
}

/**
 * Cards of one kind that no parent has the most of, as on a front page.
 * @param {Family[]} families
 * @returns {Family[]}
 */
function scattered(families) {
  const isCard = (/** @type {Family} */ { items: [[first, second]] }) =>
    !second && first.zone === 1 && first.signs & HAS_LINK && (first.kind !== first.tag || first.tag === "article");
  return [...Map.groupBy(families.filter(isCard), (each) => each.path[0])].flatMap(([kind, own]) => {
    const all = own.flatMap((each) => each.items);
    if (own.length < 3 || own.some((each) => each.items.length > 0.6 * all.length)) return [];
    all.sort(([a], [b]) => (a.element.compareDocumentPosition(b.element) & Node.DOCUMENT_POSITION_FOLLOWING ? -1 : 1));
    const items = all.filter(([first], at) => !dom(first.element).contains(all[at + 1]?.[0].element ?? null));
    return [{ items, path: [kind], outer: null, inner: new Map() }];
  });
}

/** @param {Block[]} item */
const shapeOf = (item) => (item.length > 1 ? new Set(item.flatMap((each) => [...each.shape])) : item[0].shape);

/** @type {(item: Block[], key: "letters" | "linked" | "fields") => number} */
const totalOf = (item, key) => item.reduce((sum, each) => sum + each[key], 0);

/**
 * Whether an item is made like the others. It may lack fields, and an advertisement has other ones.
 * @param {Block[]} item
 * @param {Set<string>} usual
 */
export function fitsShape(item, usual) {
  const shape = shapeOf(item);
  const shared = shape.intersection(usual).size;
  return usual.size < 2 || shared >= 0.5 * usual.size || (shared > 0 && shared >= 0.6 * shape.size);
}

/**
 * How much an item looks like a record, and not like an entry of a menu or a paragraph.
 * @param {Block[]} item
 */
function worthOf(item) {
  const [letters, fields] = [totalOf(item, "letters"), totalOf(item, "fields")];
  const signs = item.reduce((all, each) => all | each.signs, 0);
  const has = (/** @type {number} */ sign) => Number(Boolean(signs & sign));
  const richness = 1 + has(HAS_LINK) + has(HAS_HEADING) + 1.5 * has(HAS_PRICE) + 0.5 * has(HAS_IMAGE);
  const isEntry = letters < 40 && (letters - totalOf(item, "linked") < 8 || has(HAS_FIELD)) && !has(HAS_PRICE);
  const form = item[0].tag === "p" && fields < 2 ? 0.02 : fields < 2 ? 0.2 : 1;
  return Math.sqrt(Math.min(letters, 200)) * richness * form * (isEntry ? 0.3 : 1) * Math.min(1, 1500 / letters);
}

/**
 * @param {Family} family
 * @returns {Listing}
 */
function rated({ items: all, path, outer }) {
  const sample = all.filter((_, at) => at % Math.ceil(all.length / 100) === 0);
  const kinds = Map.groupBy(
    sample.flatMap((item) => [...shapeOf(item)]),
    (kind) => kind,
  );
  const shape = new Set([...kinds].flatMap(([kind, each]) => (each.length > sample.length / 2 ? [kind] : [])));
  const { items = [], strays = [] } = Object.groupBy(all, (item) => (fitsShape(item, shape) ? "items" : "strays"));
  /** @type {(measure: (item: Block[]) => number) => number} */
  const mean = (measure) => sample.reduce((sum, item) => sum + measure(item), 0) / sample.length;
  const zone = mean(([first]) => first.zone);
  let score = items.length ** 0.8 * mean(worthOf) * mean((item) => likeness(shapeOf(item), shape)) * zone;
  // The details of cards outnumber the cards, and are only a part of each.
  const letters = mean((item) => totalOf(item, "letters")) * all.length;
  for (let around = outer; around && around.items.length > 2; around = around.outer) {
    const whole =
      (around.items.slice(0, 100).reduce((sum, item) => sum + totalOf(item, "letters"), 0) /
        Math.min(100, around.items.length)) *
      around.items.length;
    if (around.outer && around.outer.items.length < around.items.length)
      score *= Math.min(1, letters / whole / 0.8) ** 2;
  }
  const isOne = !outer || outer.items.length === 1;
  const between = isOne && outer && all.length > 1 ? partsBetween(outer.items[0][0].parts, all.flat()) : [];
  return {
    table: null,
    items,
    path,
    shape,
    strays: [...strays.map(([first]) => first), ...between],
    zone,
    score: score || 0,
  };
}

/**
 * @param {Block[]} parts
 * @param {Block[]} members
 */
function partsBetween(parts, members) {
  const own = new Set(members);
  const stretch = parts.slice(parts.indexOf(members[0]), parts.indexOf(known(members.at(-1))));
  return stretch.filter((part) => !own.has(part) && part.letters && !/^h[1-6]$/.test(part.tag));
}
