// What the DOM says about an element: enough to search for it and to notice that it changed.
// The roles and names that replies show come from Chrome's accessibility tree.

const INLINE = new Set("a abbr b bdi code em font i mark s slot small span strong sub sup u".split(" "));
const BUTTON_INPUTS = new Set(["button", "submit", "reset"]);
const DRAWN_FIELDS = "[role=combobox], [role=textbox]"; // Their text is their value.
const tidy = (text) => text.replace(/\s+/g, " ").trim();

/** Up to `limit` pieces of the text drawn inside a node, leaving out what `skip` accepts. */
function textsOf(node, limit, skip = () => false, texts = []) {
  const type = dom(node).nodeType;
  if (type === Node.TEXT_NODE) {
    if (/\S/.test(node.data)) texts.push(tidy(node.data.slice(0, 300)));
  } else if (type === Node.ELEMENT_NODE && !UNDRAWN.has(tagOf(node)) && !skip(node)) {
    for (const child of childrenOf(node)) {
      if (texts.length >= limit) break;
      textsOf(child, limit, skip, texts);
    }
  }
  return texts;
}

const holdsValue = (element) =>
  is(element, "select, textarea, [contenteditable]") &&
  (element.isContentEditable || !element.hasAttribute("contenteditable"));
const textOf = briefly((element) => textsOf(element, 30, holdsValue).join(" "));

const isHidden = (element) => !element.checkVisibility() && getComputedStyle(element).display !== "contents";
const drawnText = (element) =>
  isHidden(element) ? textOf(element) : textsOf(element, 30, (each) => holdsValue(each) || isHidden(each)).join(" ");

// `field.labels` searches the whole document each time, which is quadratic on a long form.
const labelsByControl = briefly((root) => Map.groupBy(root.querySelectorAll("label"), (label) => label.control));
const labelElements = (field) => ("labels" in field && labelsByControl(field.getRootNode()).get(field)) || [];

const isHiddenToggle = (element) =>
  is(element, "input:is([type=checkbox], [type=radio])") && !element.checkVisibility();

/** The elements whose ids an attribute lists. */
const referredBy = (element, attribute) =>
  (element.getAttribute(attribute)?.split(/\s+/) ?? []).flatMap(
    (id) => element.getRootNode().getElementById?.(id) ?? [],
  );

/** Every text that labels an element from outside its content. */
function labelsOf(element) {
  const own = element.getAttribute("aria-label");
  const parts = referredBy(element, "aria-labelledby").map((each) => (each === element && own) || textOf(each));
  const labels = [parts.join(" "), own];
  labels.push(...labelElements(element).map(textOf));
  if (tagOf(element) === "input" && BUTTON_INPUTS.has(element.type)) labels.push(element.value);
  if (element instanceof SVGElement) labels.push(element.querySelector(":scope > title")?.textContent);
  for (const name of ["alt", "placeholder", "title"]) labels.push(element.getAttribute(name));
  return labels.filter(Boolean).map(tidy).filter(Boolean);
}

const labelOf = (element) => labelsOf(element)[0] ?? "";

/** The color of an empty box, which is all that tells one swatch from the next. */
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

/** The classes, ids and files of something that has no name, each as words. */
function hintsOf(element) {
  const parts = [element, ...[...element.querySelectorAll("i, span, svg, use, img")].slice(0, 3)];
  const words = parts.flatMap((part) => {
    const file = part.getAttribute("src") ?? (tagOf(part) === "use" ? part.href.baseVal : "");
    const names = ["data-icon", "name", "id", "class"].flatMap((name) => part.getAttribute(name)?.split(/\s+/) ?? []);
    return [file.startsWith("data:") ? "" : file.replace(/\?.*/, "").replace(/.*[/#]|\.\w+$/g, ""), ...names];
  });
  return [swatchOf(element), ...words].map((each) => each.replace(/([a-z])([A-Z])/g, "$1 $2").replace(/[-_]/g, " "));
}

const hintOf = (element) => tidy(hintsOf(element).join(" ")).slice(0, 200);

const isSecret = (element) => tagOf(element) === "input" && secretFields.isConcealed(element);

/** An editor's text. `innerText` would put an empty line between paragraphs. */
function linesOf(editor) {
  const children = childrenOf(editor);
  const blocks = children.every((each) => tagOf(each) === "p") ? children : [editor];
  return blocks
    .map((each) => each.innerText.replace(/\n+$/, ""))
    .join("\n")
    .replace(/\n+$/, "");
}

/** The value of a field; undefined for anything else. A password's is shown as dots. */
function valueOf(element) {
  if (/^(input|textarea)$/.test(tagOf(element)) || dom(element).isContentEditable) secretFields.note(element);
  if (isSecret(element)) return element.value && "••••";
  if (tagOf(element) === "select") return [...element.selectedOptions].map((o) => o.label).join(", ");
  if (tagOf(element) === "textarea") return element.value;
  if (tagOf(element) === "input") {
    if (element.type === "file") return [...element.files].map((file) => file.name).join(", ");
    return BUTTON_INPUTS.has(element.type) || /checkbox|radio|image/.test(element.type) ? undefined : element.value;
  }
  if (dom(element).isContentEditable) return linesOf(element);
  if (tagOf(element) === "progress" || tagOf(element) === "meter") return String(element.value);
  if (is(element, DRAWN_FIELDS) && !element.querySelector(`input, ${OPTIONS}`))
    return tidy(element.innerText?.replaceAll("\u200b", "") ?? "");
  return element.getAttribute("aria-valuetext") ?? element.getAttribute("aria-valuenow") ?? undefined;
}

const STATE_ATTRIBUTE = /^(?:aria-)?(checked|selected|pressed|expanded|disabled|readonly|required|invalid|current)$/;

/** A label has the states of its control. */
function statesOf(given) {
  const element = (tagOf(given) === "label" && given.control) || given;
  const states = dom(element).checked === true ? ["checked"] : [];
  for (const attribute of element.getAttributeNames()) {
    const name = STATE_ATTRIBUTE.exec(attribute)?.[1];
    if (!name || attribute === "checked" || states.includes(name)) continue;
    const value = attribute === name ? "true" : element.getAttribute(attribute);
    if (value === "mixed") states.push("mixed");
    else if (value && value !== "false") states.push(name);
    else if (name === "expanded") states.push("collapsed");
  }
  if (tagOf(element) === "summary") states.push(element.parentElement?.open ? "expanded" : "collapsed");
  if (dom(element).indeterminate === true) states.push("mixed");
  return states;
}

const ROWS = "tr, li, article, [role=row], [role=listitem]";
const heads = briefly((row) => textsOf(row, 40, holdsValue).map((text) => text.split(/[:(]/)[0].trim() || text));

/**
 * What ties an element to its meaning when its own name does not: the text that tells its row from
 * the neighbouring rows, or the month around a day. Gives how far up that text is, and the text.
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
    const twins = [row.previousElementSibling, row.nextElementSibling].filter(
      (twin) => tagOf(twin) === tagOf(row) && (!up || twinHas(twin, element, own)),
    );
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

const isAnchored = (element, up, anchor) => anchor.every((key) => heads(lineage(element)[up] ?? element).includes(key));

const twinHas = (twin, element, text) =>
  dom(twin).textContent.includes(text.split(" ")[0]) &&
  hasFewer(twin, 200) &&
  [...twin.getElementsByTagName(tagOf(element))].some((each) => textOf(each) === text);

const headingsOf = briefly((root) => [...root.querySelectorAll("h1, h2, h3, legend")]);
const plainTexts = briefly((element) => textsOf(element, 2, (each) => is(each, CONTROLS)));
const isAnswer = (element) => is(element, CONTROLS) || (tagOf(element) === "label" && element.control);
const questionTexts = briefly((element) => textsOf(element, 2, isAnswer));

function headingBefore(element) {
  const headings = headingsOf(element.getRootNode());
  let [low, high] = [0, headings.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (headings[middle].compareDocumentPosition(element) & Node.DOCUMENT_POSITION_FOLLOWING) low = middle + 1;
    else high = middle;
  }
  return headings[low - 1];
}

/** The heading and plain text around an element. A replacement must have the same. */
function placeOf(element) {
  const heading = headingBefore(element);
  const textsIn = is(element, "[type=radio]") ? questionTexts : plainTexts;
  const around = lineage(element, 6)
    .slice(1)
    .find((each) => each !== document.body && each !== rootElement() && textsIn(each).length);
  return [heading ? textOf(heading) : "", ...(around ? textsIn(around) : [])].join("|").slice(0, 200);
}

/** The facts that a ref remembers, and whether its old anchor holds. Null for a node that is gone. */
function describe(asked) {
  return asked.map(([id, needsAnchor, oldUp, oldAnchor]) => {
    const element = elementOf(id);
    if (!element || !nodeOf(id)) return null;
    const text = drawnText(element).slice(0, 300);
    const label = labelOf(element);
    const [up, anchor] = needsAnchor ? anchorOf(element) : [0, []];
    return {
      tag: shownTag(element),
      type: tagOf(element) === "input" ? element.type : "",
      role:
        element.getAttribute("role") ??
        (dom(element).isContentEditable && !parentOf(element)?.isContentEditable ? "textbox" : ""),
      label,
      text,
      hint: label || /[\p{L}\d]/u.test(text) ? "" : hintOf(element),
      value: valueOf(element)?.slice(0, 2000),
      secret: isSecret(element),
      states: statesOf(element),
      up,
      anchor,
      place: placeOf(element),
      anchored: isAnchored(element, oldUp, oldAnchor),
      newest: lastNumber,
      clickable: looksClickable(element),
    };
  });
}

api.describe = describe;

/** What the browser or CSS alone shows of an element under the mouse, and no walk does. */
api.tooltip = (id) => {
  const element = elementOf(id);
  const drawn = (element ? ["::before", "::after"] : [])
    .map((part) => getComputedStyle(element, part))
    .filter((style) => style.position === "absolute" && style.display !== "none" && style.visibility === "visible")
    .map((style) => /^"(.*[\p{L}\d].*)"$/su.exec(style.content)?.[1].replace(/\\a ?/g, " ").replace(/\\(.)/g, "$1"));
  return tidy(drawn.find(Boolean) ?? closest(element, "[title]")?.getAttribute("title") ?? "");
};
