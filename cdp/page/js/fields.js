// Form fields: what kind one is, and the edits that no key or click can make.

const PICKED = new Set(["date", "time", "month", "week", "datetime-local", "range", "color"]);

function kindOf(element) {
  if (tagOf(element) === "select") return "select";
  if (tagOf(element) === "textarea") return "text";
  if (tagOf(element) === "input") {
    if (PICKED.has(element.type)) return "picked";
    if (BUTTON_INPUTS.has(element.type) || /image|hidden/.test(element.type)) return "other";
    return { checkbox: "toggle", radio: "radio", file: "file" }[element.type] ?? "text";
  }
  if (dom(element).isContentEditable || dom(element).editContext) return "editor";
  const kinds = {
    checkbox: "toggle",
    switch: "toggle",
    radio: "radio",
    combobox: "listbox",
    listbox: "listbox",
    slider: "slider",
  };
  if (segmentsOf(element)) return "segments";
  if (is(element, "[role=radiogroup], fieldset:has([type=radio])")) return "radios";
  return kinds[element.getAttribute("role")] ?? (is(element, "[aria-haspopup]") ? "listbox" : "other");
}

/** The year, month and day of a date that is typed in parts. Their labels are in any language; their limits are not. */
function segmentsOf(group) {
  const parts = is(group, "[role=group]") ? [...group.querySelectorAll("[role=spinbutton]")] : [];
  const limit = (part) => Number(part.getAttribute("aria-valuemax"));
  const [year, day, month] = parts.sort((a, b) => limit(b) - limit(a));
  return parts.length === 3 && limit(month) === 12 && limit(day) < 32 && limit(year) > 2000 ? [year, month, day] : null;
}

/** The field that an element stands for: itself, its label's control, its editor, or the only field inside it. */
function fieldFor(element) {
  if (dom(element).isContentEditable) return closest(element, "[contenteditable]") ?? document.body;
  if (tagOf(element) === "option") return element.closest("select") ?? element;
  if (tagOf(element) === "legend") return element.parentElement;
  const isNative = (each) => is(each, "input, textarea, select, [contenteditable]");
  if (is(element, "input[aria-hidden=true]") && segmentsOf(closest(element, "[role=group]")))
    return closest(element, "[role=group]");
  if (is(element, "textarea") && !element.checkVisibility()) return editorAfter(element) ?? element;
  if (isNative(element) || /radio|toggle|segments/.test(kindOf(element))) return element;
  const label = closest(element, "label");
  const control = label && (label.control ?? referredBy(label, "for").find((each) => is(each, FIELDS)));
  if (control && control !== element) return fieldFor(control);
  const inner = queryAll(element, FIELDS).filter((each) => each.type === "file" || isVisible(each));
  const native = inner.filter(isNative);
  if (native.length === 1) return native[0];
  if (kindOf(element) !== "other" || closest(element, CONTROLS)) return element;
  return (inner.length ? inner.length === 1 && inner[0] : fieldAfter(element)) || element;
}

/** A rich text editor hides the textarea that it stands in for, and follows it. */
function editorAfter(textarea) {
  const inside = textarea.nextElementSibling?.querySelectorAll("iframe, textarea, [contenteditable=true]") ?? [];
  const editors = [...inside].filter((each) => each.checkVisibility());
  return editors.length === 1 ? editors[0] : null;
}

/** The field with no label of its own that follows a text at once, as in `<td>Name<td><input>`. */
function fieldAfter(element) {
  const caption = lineage(element, 4).findLast(
    (each) => textOf(each) === textOf(element) && !each.querySelector(FIELDS),
  );
  let next = caption?.nextElementSibling;
  if (tagOf(next) === "br") next = next.nextElementSibling;
  const fields =
    next && !textOf(next)
      ? [next, ...next.querySelectorAll(FIELDS)].filter((each) => is(each, FIELDS) && isVisible(each))
      : [];
  return (
    fields.length === 1 &&
    !labelElements(fields[0]).length &&
    !is(fields[0], "[aria-label], [aria-labelledby]") &&
    fields[0]
  );
}

/** Focus the action's target and select its text, if it is a plain field that still is what `facts` describe. */
function focusForTyping(element, facts) {
  const { id, kind, type, disabled, readonly, maxlength } = api.field(idOf(element));
  const takesAnyLine = kind === "text" && type !== "number" && !maxlength && !disabled && !readonly;
  const isSame = labelOf(element) === facts.label && isAnchored(element, facts.up, facts.anchor);
  return element === action?.target && id === idOf(element) && takesAnyLine && isSame && api.focus(id, true);
}

const decimalMarks = new Map();
const decimalMark = (lang) =>
  decimalMarks.getOrInsertComputed(lang, () =>
    /^[a-z]{2,3}(-[a-z]{2})?$/i.test(lang ?? "") && (1.5).toLocaleString(lang).includes(",") ? "," : ".",
  );

function announce(element) {
  noteInput();
  element.dispatchEvent(new Event("input", { bubbles: true, composed: true }));
  element.dispatchEvent(new Event("change", { bubbles: true }));
}

Object.assign(api, {
  field(id) {
    const element = elementOf(id) && fieldFor(elementOf(id));
    if (!element) return null;
    const states = statesOf(element);
    const attribute = (name) => element.getAttribute(name) ?? element.getAttribute(`aria-value${name}`) ?? "";
    return {
      id: idOf(element),
      kind: kindOf(element),
      type: tagOf(element) === "input" ? element.type : tagOf(element),
      value:
        valueOf(element) ??
        segmentsOf(element)
          ?.map((part) => part.getAttribute("aria-valuenow")?.padStart(2, "0"))
          .join("-") ??
        "",
      length: [...String(dom(element).value ?? valueOf(element) ?? "")].length,
      decimalMark: decimalMark(closest(element, "[lang]")?.getAttribute("lang")),
      secret: isSecret(element),
      checked: states.includes("checked"),
      mixed: states.includes("mixed"),
      expanded: states.includes("expanded"),
      readonly: states.includes("readonly") || is(element, "[role=combobox][inputmode=none]"),
      disabled: isDisabled(element),
      multiple:
        dom(element).multiple === true || listsOf(element).some((each) => is(each, "[aria-multiselectable=true]")),
      keyed: keyed.has(element),
      chooses: is(element, "[role=combobox], [aria-autocomplete], [aria-haspopup]:not([aria-haspopup=dialog i])"),
      complaint: dom(element).validity?.valid === false ? element.validationMessage : "",
      ...Object.fromEntries(["now", "min", "max", "step", "maxlength"].map((name) => [name, attribute(name)])),
    };
  },

  typingSecret: (id, text) =>
    elementOf(id) && secretFields.startTyping(elementOf(id), queryAll(document, "input").slice(0, 500), text),

  takeFolders: (...inputs) => inputs.map((input) => Number(input?.webkitdirectory === true)),

  segments: (id) => segmentsOf(elementOf(id))?.map(idOf),

  async focus(id, selectAll) {
    const element = elementOf(id);
    if (!element) return false;
    const hadFocus = focused() === element && document.hasFocus();
    dom(element).focus({ preventScroll: true });
    if (!hadFocus) await tick(); // The page may rewrite the value in answer, move the caret or pass the focus on.
    if (!within(focused(), element)) return false;
    if (selectAll) (dom(element).select?.(), secretFields.forget(element));
    return true;
  },

  /** Login forms keep autofill away with fields that are readonly until they get the focus. True if it was one. */
  async unlock(id) {
    const element = elementOf(id);
    const isLogin = dom(element.form ?? document).querySelector("input[type=password]");
    const mayUnlock = element.readOnly && (isLogin || /readonly/i.test(element.getAttribute("onfocus")));
    return Boolean(mayUnlock) && (await api.focus(id)) && !element.readOnly;
  },

  /** Set a date, time, range or color input, unless it would not keep the value. */
  pick(id, value) {
    const element = elementOf(id);
    const trial = element.cloneNode();
    trial.value = value;
    const kept =
      element.type === "range" ? Number(trial.value) === Number(value) : Boolean(trial.value) === Boolean(value);
    if (!kept || trial.validity.rangeOverflow || trial.validity.rangeUnderflow) return false;
    if (element.type === "color" && trial.value === "#000000" && !/^(#0+|black)$/i.test(value)) return false;
    element.focus({ preventScroll: true });
    element.value = value;
    announce(element);
    return true;
  },

  /** Offer text to an editor as a paste. False if it leaves pasting to the browser. */
  async paste(id, text) {
    await tick(); // Editors learn of a new selection from an event.
    const clipboardData = new DataTransfer();
    const lines = text.split("\n").map((line) => Object.assign(document.createElement("p"), { textContent: line }));
    lines.forEach((line) => (line.style.whiteSpace = "pre-wrap"));
    clipboardData.setData("text/plain", text);
    clipboardData.setData("text/html", lines.map((line) => line.outerHTML).join(""));
    noteInput();
    return !elementOf(id).dispatchEvent(
      new ClipboardEvent("paste", { clipboardData, bubbles: true, cancelable: true, composed: true }),
    );
  },

  /** The submit buttons of a field's form that differ. The first wins if it alone is declared as one. */
  submitters(id) {
    const controls = [...(dom(dom(elementOf(id))?.form)?.elements ?? [])];
    const all = controls.filter((each) => each.type === "submit" && isVisible(each));
    const isDefault = all.every((each, at) => each.hasAttribute("type") === (at === 0));
    const meaning = (each) => [textOf(each), each.name, each.value, each.formAction].join();
    return [...Map.groupBy(isDefault ? all.slice(0, 1) : all, meaning).values()].map(([first]) => idOf(first));
  },

  /** Leave the field that we typed into, unless that would close the list that `id` is in. */
  endEdit(id) {
    if (lastEdited && lastEdited === focused() && !isSuggestion(elementOf(id))) api.leave(idOf(lastEdited));
    lastEdited = null;
  },

  leave(id) {
    noteInput();
    elementOf(id)?.blur();
  },
});
