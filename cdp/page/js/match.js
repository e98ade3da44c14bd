// Candidates for one step of a target. input/resolver.py ranks them.

const LABELLED =
  "[aria-label], [aria-labelledby], [alt], [title], [placeholder], input, select, textarea, button[id], svg, svg :has(> title)";

/** The innermost elements whose text holds `needle`, and those whose labels do, with those texts. */
function byText(scope, needle, labelsOnly) {
  const found = new Map();
  const has = (text) => text.toLowerCase().includes(needle);
  const add = (element, texts) => found.set(element, [...(found.get(element) ?? []), ...texts]);
  const longest = needle.length + 400;
  const shorten = (text) =>
    text.length > longest ? `${text.slice(0, longest / 2)} … ${text.slice(-longest / 2)}` : text;
  // textContent rules out most of a large page at once, but it knows nothing of labels or shadow roots.
  const words = needle.split(" ");
  const roots = shadowRootsIn(scope);
  const labelled = [scope, ...scope.querySelectorAll(LABELLED)].filter((each) =>
    labelsOf(each).some((text) => words.some((word) => text.toLowerCase().includes(word))),
  );
  const special = new Set([...labelled, ...roots.map((root) => root.host)].flatMap(lineage));
  // Gives the element's text, or null once something inside it has matched.
  const visit = (element) => {
    const tag = element.localName;
    if (UNDRAWN.has(tag)) return "";
    const spaced = (text) => (INLINE.has(tag) ? text : ` ${text} `);
    if (!special.has(element) && element.getRootNode() === document) {
      const all = element.textContent,
        lower = all.toLowerCase();
      if (!words.every((word) => lower.includes(word))) return spaced(shorten(all));
    }
    const labels = labelsOf(element);
    if (labels.some(has)) add(element, labels);
    if (tag === "select" || tag === "textarea") return "";
    let text = tag === "img" ? ` ${element.alt} ` : "",
      own = "",
      taken = false;
    for (const child of childrenOf(element)) {
      const piece = child.nodeType === Node.TEXT_NODE ? child.data : isElement(child) ? visit(child) : "";
      if (piece === null) taken = true;
      else text += piece;
      if (piece && !isElement(child)) own += piece;
    }
    const mine = tidy(taken ? own : text);
    if (!labelsOnly && mine && has(mine) && (needle || /\S/.test(own))) {
      add(element, [mine.length > 5000 ? `${mine.slice(0, 5000)}…` : mine]);
      if (needle) return null;
    }
    return taken ? null : spaced(shorten(text));
  };
  visit(scope);
  const promoted = new Map();
  for (const [element, texts] of found) {
    const control = controlFor(element, scope);
    if (control !== element && textOf(control)) texts.push(textOf(control));
    promoted.set(control, [...(promoted.get(control) ?? []), ...texts]);
  }
  return promoted;
}

/** The control that a piece of text belongs to, if it belongs to one. */
function controlFor(element, scope) {
  if (element.localName === "slot") return controlFor(parentOf(element), scope);
  const around = closest(element, `${CONTROLS}, label`);
  const control = around?.localName === "label" ? around.control : around;
  if (around?.localName === "label" && control && !control.checkVisibility() && control.type !== "file") return around;
  return control && (within(around, scope) || around === element) ? control : element;
}

const looksClickable = (element) =>
  element.matches(`${CONTROLS}, [onclick]`) || listening.has(element) || getComputedStyle(element).cursor === "pointer";

/** Nameless things whose class, id or file holds every word of `needle`. */
function byHint(scope, needle) {
  const words = needle.split(" ");
  const nameless = queryAll(scope, "*").filter(
    (each) => !/[\p{L}\d]/u.test(each.firstChild?.data ?? "") && hasFewer(each, 6),
  );
  const hinted = nameless.filter((each) => {
    if (/[\p{L}\d]/u.test(each.textContent) || !(looksClickable(each) || each.tabIndex >= 0)) return false;
    const hint = hintOf(each).toLowerCase().split(" ");
    return words.every((word) => hint.includes(word));
  });
  const around = new Set(hinted.flatMap((each) => lineage(each).slice(1, 6)));
  return [...new Set(hinted.filter((each) => !around.has(each)).map((each) => controlFor(each, scope)))];
}

/** The row, card or section that a piece of text heads: the nearest thing around it that repeats. */
function rowAround(element) {
  const repeats = (each) =>
    each.childElementCount > 1 &&
    !each.matches("td, th") &&
    [each.previousElementSibling, each.nextElementSibling].some(
      (twin) => twin?.localName === each.localName && twin.childElementCount > 1,
    );
  return lineage(element)
    .slice(0, 7)
    .find((each) => each.matches(`${ROWS}, section, fieldset`) || repeats(each));
}

function byXPath(scope, path) {
  const relative = scope !== rootElement() && path.startsWith("/") ? `.${path}` : path;
  const result = document.evaluate(relative, scope, null, XPathResult.ORDERED_NODE_SNAPSHOT_TYPE);
  const nodes = Array.from({ length: result.snapshotLength }, (_, index) => result.snapshotItem(index));
  return nodes.map((node) => (isElement(node) ? node : (node.ownerElement ?? node.parentElement))).filter(Boolean);
}

function search(scope, { kind, value, selector }) {
  if (kind === "text" || kind === "label") return byText(scope, value.toLowerCase(), kind === "label");
  const named = (each) =>
    [textOf(each), ...labelsOf(each)].some((text) => text.toLowerCase().includes(value.toLowerCase()));
  const elements = {
    css: () => queryAll(scope === rootElement() ? document : scope, value),
    xpath: () => byXPath(scope, value),
    hint: () => byHint(scope, value.toLowerCase()),
    role: () => queryAll(scope, selector || CONTROLS).filter((each) => !value || named(each)),
    dialog: () => [topDialog().element].filter(Boolean),
    focus: () => [focused()].filter((each) => each && (each !== document.body || each.isContentEditable)),
    self: () => [scope],
    row: () => [rowAround(scope)].filter(Boolean),
  }[kind]();
  return elements.map((element) => [
    element,
    kind === "role" && !selector ? [textOf(element), ...labelsOf(element)] : [],
  ]);
}

/** Rows for input/resolver.py's Match; a string if the selector is malformed. */
api.match = (scopeIds, step) => {
  let found;
  try {
    found = new Map(
      scopeIds
        .map(elementOf)
        .filter(Boolean)
        .flatMap((scope) => [...search(scope, step)]),
    );
  } catch (error) {
    if (error instanceof DOMException || step.kind === "xpath")
      return error.message.replace(/^Failed to execute.*?: /, "");
    throw error;
  }
  const dialog = found.size ? topDialog() : {};
  return [...found].map(([element, texts]) => {
    const visible = isVisible(element) || (element.matches("input") && labelElements(element).some(isVisible));
    const behind = Boolean(dialog.blocking) && !within(element, dialog.element);
    const isFrame = element.matches("iframe, frame");
    return [
      idOf(element),
      texts,
      visible,
      !isDisabled(element),
      behind,
      looksClickable(element),
      element.matches(FIELDS),
      isFrame,
    ];
  });
};
