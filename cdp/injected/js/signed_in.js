// The signs of a login in one document. A sign-out control counts even inside a closed menu.

/** @typedef {Element & Partial<HTMLInputElement>} Control */

export function loginSigns() {
  /** @type {Control[]} */
  const all = [];
  const collect = (/** @type {Document | ShadowRoot} */ root) => {
    for (const element of root.querySelectorAll("*")) {
      if (element.matches("a, button, input, [role=button], [role=menuitem], [role=link]")) all.push(element);
      if (element.shadowRoot) collect(element.shadowRoot);
    }
  };
  collect(document);
  const label = (/** @type {Control} */ element) => {
    const text = element.matches("input") ? (element.type === "submit" ? element.value : "") : element.textContent;
    return (text?.trim() || element.ariaLabel || "").replace(/\s+/g, " ");
  };
  /**
   * @param {Control} element
   * @param {RegExp} words
   * @param {RegExp} path
   */
  const says = (element, words, path) => {
    const address = element.getAttribute("href") ?? (element.type === "submit" && element.form?.getAttribute("action"));
    return label(element).length < 40 && (words.test(label(element)) || path.test(address || ""));
  };
  const visible = all.filter((element) => element.checkVisibility({ visibilityProperty: true }));
  const out = all.find((each) => says(each, /^(log|sign) ?(out|off)\b/i, /(^|\/)(log|sign)[-_]?(out|off)([/?.]|$)/i));
  const into = visible.find((each) => says(each, /^(log|sign) ?(in|on)\b/i, /(^|\/)(log|sign)[-_]?in([/?.]|$)/i));
  return {
    signOut: out ? label(out) : null,
    signOutShows: out !== undefined && visible.includes(out),
    signIn: into ? label(into) : null,
    password: visible.some((each) => each.type === "password" && each.autocomplete !== "new-password"),
  };
}
