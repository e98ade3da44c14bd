// The options of selects, listboxes, comboboxes and radio groups. See input/options.py for the format.

let shownBefore = new WeakSet();

const listsOf = (element) => [element, ...referredBy(element, "aria-controls"), ...referredBy(element, "aria-owns")];

function choiceOf(option) {
  const value = option.getAttribute("data-value") ?? option.getAttribute("value") ?? "";
  const chosen = statesOf(option).some((state) => state === "selected" || state === "checked");
  const tells = is(option, "input, [aria-selected], [aria-checked]");
  const total = Math.trunc(option.getAttribute("aria-setsize")) || 0;
  return [labelsOf(option)[0] ?? textOf(option), value, isDisabled(option), idOf(option), tells ? chosen : null, total];
}

/** The texts in and around a combobox, as far as they cannot be another field's. */
function textsAround(element) {
  const isOther = (each) => is(each, "[role=combobox], select") && !within(each, element) && !within(element, each);
  const line = lineage(element, 4)
    .filter((each) => each !== document.body && hasFewer(each, 2000))
    .filter((each) => ![...each.querySelectorAll(FIELDS)].some((field) => isOther(field) && isVisible(field)));
  const isSkipped = (each) => is(each, SUGGESTIONS) || !isVisible(each);
  return line.flatMap((each) => textsOf(each, 100, isSkipped));
}

Object.assign(api, {
  options: (id) => [...elementOf(id).options].map((each) => [each.label, each.value, is(each, ":disabled")]),

  select(id, indexes) {
    const element = elementOf(id);
    element.focus({ preventScroll: true });
    [...element.options].forEach((option, index) => (option.selected = indexes.includes(index)));
    announce(element);
  },

  /** The visible choices of an ARIA listbox, combobox or radio group. `opening`: this is the first look. */
  choices(id, opening) {
    const element = elementOf(id);
    if (!element) return [];
    const selector = kindOf(element) === "radios" ? "[role=radio], [type=radio]" : OPTIONS;
    const inside = (scopes) => scopes.flatMap((scope) => queryAll(scope, selector));
    const own = inside(listsOf(element));
    // A list with no tie to its field is known by having opened with it.
    const isOpen = element.getAttribute("aria-expanded") !== "false";
    const loose = own.length ? [] : inside([document]).filter(isVisible);
    if (opening) shownBefore = new WeakSet(loose);
    const fresh = loose.filter((each) => !shownBefore.has(each));
    const all = own.length ? own : fresh.length || !isOpen ? fresh : loose;
    return all.filter((each) => isVisible(each) || each.type === "radio").map(choiceOf);
  },

  /** False if that moved nothing. */
  async scrollToChoice(id, block) {
    const scroller = lineage(elementOf(id)).find(canScroll);
    const before = scroller?.scrollTop;
    if (scroller) elementOf(id).scrollIntoView({ block, behavior: "instant" });
    return before !== scroller?.scrollTop && (await api.drawn(), true);
  },

  activeChoice: (id) => (elementOf(id) ? referredBy(elementOf(id), "aria-activedescendant").map(choiceOf) : []),

  hasTag: (id, label) => textsAround(elementOf(id)).some((text) => comparable(text) === comparable(label)),

  notShown(id, labels) {
    const element = elementOf(id);
    const shown = element && comparable([valueOf(element), ...textsAround(element)].join(" "));
    return element ? labels.filter((label) => !shown.includes(comparable(label))) : [];
  },
});
