// Events between the page's own world and ours, by means that no variable of the page can hide.

/** Unlike the window and the document, it keeps its listeners through `document.open`. */
export const bus = () => document.fonts;

/**
 * @param {string} type
 * @param {string} [detail]
 */
export function announce(type, detail) {
  const event = document.createEvent("CustomEvent");
  event.initCustomEvent(type, false, false, detail);
  return bus().dispatchEvent(event);
}
