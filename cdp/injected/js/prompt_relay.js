// Runs in our world at the start of each document, and passes on what prompts.js tells from the page's own.

import { bus } from "./announce.js";

/** @param {string} channel */
export function relayPrompts(channel) {
  bus().addEventListener(`${channel} prompt`, async (event) => {
    const [prompt, subject = ""] = String(/** @type {CustomEvent<unknown>} */ (event).detail).split(" ");
    const report = (/** @type {string} */ stage) =>
      globalThis.tabwireReport?.(JSON.stringify({ prompt, subject: subject.slice(0, 2000), stage }));
    if (prompt !== "permission") return report("refused");
    report("asked");
    const name = /** @type {PermissionName} */ (subject);
    const status = await navigator.permissions.query({ name }).catch(() => null);
    report(status?.state === "granted" ? "granted" : "refused");
  });
}
