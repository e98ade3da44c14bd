// Core Web Vitals, from the entries that the browser has kept since the page began.

import { known } from "./dom.js";
import { idOf } from "./numbers.js";
import { drawn } from "./tasks.js";
/** @import { Maybe } from "./dom.js" */

/**
 * @typedef {{
 *   "layout-shift": LayoutShift,
 *   "largest-contentful-paint": LargestContentfulPaint,
 *   event: PerformanceEventTiming,
 *   "first-input": PerformanceEventTiming,
 * }} Entries
 */

/**
 * @template {keyof Entries} T
 * @param {T} type
 */
function kept(type) {
  const observer = new PerformanceObserver(() => {});
  observer.observe({ type, buffered: true });
  const entries = observer.takeRecords();
  observer.disconnect();
  return /** @type {Entries[T][]} */ (entries);
}

/**
 * The worst burst of shifts: less than a second between two, and five seconds in all.
 * @returns {[number, Maybe<Node>]}
 */
function worstShifts() {
  const total = (/** @type {LayoutShift[]} */ shifts) => shifts.reduce((sum, shift) => sum + shift.value, 0);
  /** @type {LayoutShift[][]} */
  let [worst, burst] = [[], []];
  for (const shift of kept("layout-shift").filter((each) => !each.hadRecentInput)) {
    const continues =
      burst.length &&
      shift.startTime - known(burst.at(-1)).startTime < 1000 &&
      shift.startTime - burst[0].startTime < 5000;
    burst = continues ? [...burst, shift] : [shift];
    if (total(burst) > total(worst)) worst = burst;
  }
  return [total(worst), worst.toSorted((a, b) => b.value - a.value)[0]?.sources[0]?.node];
}

/** Name, value and the number of the element behind it, for each vital that has happened. */
export async function vitals() {
  await drawn();
  const paint = kept("largest-contentful-paint").at(-1);
  // Only interactions slower than 104 ms are kept, and the first.
  const inputs = [...kept("event"), ...kept("first-input")].filter((each) => each.interactionId);
  const slowest = inputs.toSorted((a, b) => b.duration - a.duration)[0];
  /** @type {[name: string, value: number | undefined, node?: Maybe<Node>][]} */
  const all = [
    ["LCP", paint?.startTime, paint?.element],
    ["CLS", ...worstShifts()],
    ["INP", slowest?.duration, slowest?.target],
    ["FCP", performance.getEntriesByName("first-contentful-paint")[0]?.startTime],
    [
      "TTFB",
      /** @type {PerformanceNavigationTiming[]} */ (performance.getEntriesByType("navigation"))[0]?.responseStart,
    ],
  ];
  return all.map(([name, value, node]) => [name, value ?? null, node?.isConnected ? idOf(node) : 0]);
}
