// @ts-check
// Enter commits a field and submits its form in one go, and the page may rewrite the value in between.

/** @type {{ isRewritten: () => boolean, held: boolean } | null} */
let enterGuard = null;

/**
 * Until the action ends, keep from the page what Enter sets off once a `change` handler has rewritten the field.
 * @param {number} id
 */
function guardEnter(id) {
  /** @type {HTMLInputElement | null} */
  const field = elementOf(id);
  if (!field || !action) return;
  const { value } = field;
  let committed = false;
  // An emptied field has been taken by the page.
  const guard = { isRewritten: () => committed && field.value !== value && field.value !== "", held: false };
  enterGuard = guard;
  /** @param {Event} event */
  const hold = (event) => {
    if (enterGuard !== guard || !guard.isRewritten()) return;
    guard.held ||= event.type !== "keyup";
    event.preventDefault();
    event.stopImmediatePropagation();
  };
  const options = { capture: true, signal: action.listeners.signal };
  for (const root of [window, field.getRootNode()]) {
    root.addEventListener("change", () => (committed = true), options);
    for (const type of ["click", "submit", "keyup"]) root.addEventListener(type, hold, options);
  }
}

/**
 * What the key's going down has led to.
 * @returns {"" | "rewritten" | "held"}
 */
const enterVerdict = () => (enterGuard?.held ? "held" : enterGuard?.isRewritten() ? "rewritten" : "");

const releaseEnter = () => void (enterGuard = null);

Object.assign(api, { guardEnter, enterVerdict, releaseEnter });
