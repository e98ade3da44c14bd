// Runs in the oracle's own world. Reports each text that enters the document, since some leave again between readings.

/** @type {(json: string) => void} */
const report = /** @type {any} */ (globalThis).reportPassing;

/**
 * @param {Node} root
 * @param {Set<Node>} found
 */
function collectTexts(root, found) {
  if (root.nodeType === Node.TEXT_NODE) found.add(root);
  for (const child of root.childNodes) collectTexts(child, found);
}

/** @param {Node} text */
function isAlert({ parentElement }) {
  const box = parentElement?.closest("[role=alert]")?.getBoundingClientRect();
  return box !== undefined && box.width > 1 && box.height > 1 && parentElement?.checkVisibility();
}

new MutationObserver((records) => {
  /** @type {Set<Node>} */
  const found = new Set();
  const labels = [];
  for (const { type, target, addedNodes, oldValue } of records) {
    if (type === "attributes") labels.push(oldValue ?? "");
    else for (const node of type === "characterData" ? [target] : addedNodes) collectTexts(node, found);
    for (const node of addedNodes) if (node instanceof Element) labels.push(...labelsIn(node));
  }
  const texts = [...found];
  const alerts = document.readyState === "loading" ? [] : texts.filter(isAlert);
  report(JSON.stringify([[...labels, ...texts.map((text) => text.nodeValue)], alerts.map((text) => text.nodeValue)]));
}).observe(document, {
  subtree: true,
  childList: true,
  characterData: true,
  attributeFilter: ["aria-label", "title", "alt", "placeholder"],
  attributeOldValue: true,
});

/** @param {Element} root */
function labelsIn(root) {
  if (document.readyState === "loading") return [];
  return [root, ...root.querySelectorAll("[aria-label]")].map((element) => element.ariaLabel ?? "");
}
