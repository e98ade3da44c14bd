// Fields that hold a password or a secret. This file also runs alone at the start of each document, so that it hears
// whoever types. Each value is reported before any of our scripts hands it out, and so is masked from the start.

/**
 * @typedef {Element & Partial<HTMLInputElement>} Field
 * @typedef {ReturnType<typeof watchSecretFields>} SecretFields
 * @typedef {{ essence: string, shownAs: string }} Typed A text with secrets, and how it was given.
 */

function watchSecretFields() {
  /** @type {WeakSet<Element>} A button that shows a password does not make it public. */
  const passwords = new WeakSet();
  /** @type {Map<Field, { number: number, reported?: string, typed?: Typed }>} */
  const followed = new Map();
  /** @type {{ typed: Typed, before: Map<Field, string> } | null} While a text with secrets is being typed. */
  let typing = null;
  let count = 0;

  const essenceOf = (/** @type {string} */ text) => text.toLowerCase().replace(/[^\p{L}\p{N}]/gu, "");
  const textIn = (/** @type {Field} */ field) => String(field.value ?? field.innerText);
  const follow = (/** @type {Field} */ field) => followed.getOrInsertComputed(field, () => ({ number: ++count }));

  /** @param {Field} field */
  function isPassword(field) {
    if (!(field instanceof HTMLInputElement)) return false;
    const style = getComputedStyle(field).getPropertyValue("-webkit-text-security");
    const hasDots = field.type === "password" || /disc|circle|square/.test(style);
    // Comboboxes ask for a new password to keep autofill away.
    if (hasDots || (/password/.test(field.autocomplete) && field.role !== "combobox")) passwords.add(field);
    return passwords.has(field);
  }

  /**
   * Whether at least half of a text's letters and digits are from the other.
   * @param {string} text
   * @param {string} other
   */
  function resembles(text, other) {
    let rest = other;
    for (const character of text) rest = rest.replace(character, "");
    return other.length > rest.length && 2 * (other.length - rest.length) >= Math.max(text.length, other.length);
  }

  /**
   * The text with secrets that went into a field. One that is typed into the first of several boxes runs on into the rest.
   * @param {Field} field
   */
  function typedInto(field) {
    const before = typing?.before.get(field);
    if (typing && before !== undefined && before !== textIn(field)) {
      const essence = essenceOf(textIn(field));
      if (essence && typing.typed.essence.includes(essence)) follow(field).typed = typing.typed;
    }
    return followed.get(field)?.typed;
  }

  /**
   * Whether a field holds a piece of a secret, which no mask could tell from other data.
   * @param {Field} field
   */
  function holdsPiece(field) {
    const typed = typedInto(field);
    const essence = typed ? essenceOf(textIn(field)) : "";
    return Boolean(typed && essence && essence !== typed.essence && typed.essence.includes(essence));
  }

  /**
   * Report what a field holds, if that is secret and new.
   * @param {Field} field
   */
  function note(field) {
    const typed = isPassword(field) ? undefined : typedInto(field);
    if (!typed && !passwords.has(field)) return;
    const [state, password] = [follow(field), textIn(field)];
    if (password === state.reported || !password) return;
    state.reported = password;
    if (typed && (holdsPiece(field) || !resembles(essenceOf(password), typed.essence))) return;
    const names = [field.name ?? "", field.id];
    globalThis.tabwireReport?.(JSON.stringify({ password, field: state.number, names, shownAs: typed?.shownAs ?? "" }));
  }

  /** @param {Event} event */
  function noteAll(event) {
    const [target] = event.composedPath();
    if (target instanceof HTMLInputElement) note(target);
    if (target instanceof HTMLFormElement)
      Element.prototype.querySelectorAll.call(target, "input").forEach((each) => note(each));
    for (const field of followed.keys()) {
      note(field);
      if (!field.isConnected) followed.delete(field);
    }
  }

  for (const type of ["input", "change", "focusout", "click", "submit", "formdata", "pagehide"])
    addEventListener(type, noteAll, true);

  return {
    note,
    /** Whether its value must not leave the page. */
    isConcealed: (/** @type {Field} */ field) => isPassword(field) || holdsPiece(field),
    /** The fields whose secret a picture would show. */
    legible: () =>
      [...followed]
        .filter(
          ([field, { typed }]) =>
            field.isConnected && field.type !== "password" && textIn(field) && (typed || passwords.has(field)),
        )
        .map(([field]) => field),
    /**
     * @param {Field} field
     * @param {Field[]} others
     * @param {{ password: string, shownAs: string }} text
     */
    startTyping(field, others, { password, shownAs }) {
      const typed = { essence: essenceOf(password), shownAs };
      typing = { typed, before: new Map(others.map((each) => [each, textIn(each)])) };
      Object.assign(follow(field), { typed, reported: textIn(field) });
    },
    endTyping() {
      for (const field of typing?.before.keys() ?? []) typedInto(field);
      typing = null;
    },
    /** Its text is about to be replaced. */
    forget(/** @type {Field} */ field) {
      if (!typing && !passwords.has(field)) followed.delete(field);
    },
  };
}

// The script that ran at the start of the document has made one already.
export const secretFields = (globalThis.secretFields ??= watchSecretFields());
